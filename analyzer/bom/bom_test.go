package bom

import "testing"

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                   "",
		"a":                  "a",
		"\ufeffяa":           "яa",
		"\xff\xfeO\x04a\x00": "яa",
		"\xfe\xff\x04O\x00a": "яa",
		"\xff\xfea\x00b":     "a\ufffd",
		"\x83\x7c sh":        "\x83| sh",
		"a\x00b\x00":         "a\x00b\x00",
	} {
		if got := string(Decode([]byte(data))); got != want {
			t.Errorf("%q gave %q, want %q", data, got, want)
		}
	}
}
