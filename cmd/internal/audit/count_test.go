package audit

import "testing"

func TestParseCount(t *testing.T) {
	for _, text := range []string{"12000", "12,000", "12.000", "12 000", "12\u202f000", "12'000", "12000.0", "12000,00", "12,000.00", "1.2E+04"} {
		if n, ok := parseCount(text); n != 12000 || !ok {
			t.Errorf("%q is %d, %t", text, n, ok)
		}
	}
	for _, text := range []string{"12.5", "1,2", "-3", "many", "NaN", "1e30"} {
		if n, ok := parseCount(text); ok {
			t.Errorf("%q is read as %d", text, n)
		}
	}
}
