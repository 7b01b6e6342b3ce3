package keyword

import (
	"slices"
	"strings"
	"testing"
)

// The set must find exactly what a search for each literal alone finds, or the
// prefilter would change results.
func FuzzScanEqualsPlainSearch(f *testing.F) {
	literals := []string{
		"rm ", "nc", "curl", "password", "pass ", ".ssh", "/dev/tcp", "!`",
		"ключ", "密码", "api key", "invoke-webrequest", "passwords ", " ~",
	}
	var set Set
	set.Add(nil)
	set.Add(literals)
	f.Add("rm -rf; firm nc x.ssh a_password pass passed !`x` отключи ключи 的密码 api key ~ invoke-webrequest " +
		"invoke-web passwords")
	f.Add(strings.Repeat("x", blockSize-2) + " curl rm")
	for length := blockSize - 10; length <= blockSize; length++ {
		f.Add(strings.Repeat("x", length) + `\ncurl \nc \xcurl`)
	}
	f.Add(strings.Repeat("x", chunkSize-3) + " password" + strings.Repeat("!", chunkSize) + "`")
	f.Fuzz(func(t *testing.T, text string) {
		hits := set.Scan(text, nil)
		for id, literal := range literals {
			word, ends := strings.CutSuffix(literal, " ")
			for at := range len(text) {
				want := strings.HasPrefix(text[at:], word) && bounded(text, at, word, ends)
				if got := slices.Contains(hits, Hit{1, uint16(id), int32(at)}); got != want {
					t.Fatalf("%q at %d of %q: got %v, want %v", literal, at, text, got, want)
				}
			}
		}
	})
}

func TestContains(t *testing.T) {
	for _, test := range []struct {
		text, literal string
		want          bool
	}{
		{"confirm rm", "rm ", true}, {"confirm", "rm ", false}, {"rmdir", "rm ", false}, {"rmdir", "rm", true},
		{"my_token", "token", true}, {"отключи", "ключ", false}, {"x.ssh", ".ssh", true},
		{`a\nrm`, "rm ", true}, {"anrm", "rm ", false},
	} {
		if got := Contains(test.text, test.literal); got != test.want {
			t.Errorf("%q in %q: got %v", test.literal, test.text, got)
		}
	}
}
