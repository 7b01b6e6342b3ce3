package wording

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skill-ls/skill-ls/analyzer"
)

func vocabularyOf(source string) (*vocabulary, error) {
	v, err := newVocabulary(fstest.MapFS{"languages/en.txt": {Data: []byte(source)}})
	if err != nil {
		return nil, err
	}
	return v, v.validate()
}

func readPlain(v *vocabulary, text string) Text {
	return v.read(analyzer.Passage{Text: text}, func(int) bool { return false })
}

func TestShippedLanguagesLoad(t *testing.T) {
	if err := shipped().validate(); err != nil {
		t.Fatal(err)
	}
}

func TestNotation(t *testing.T) {
	for _, c := range []struct{ phrases, text, want string }{
		{"send, back up", "please **back**\nup now", "back**\nup"},
		{"send{,s}", "sending sends", "sends"},
		{"отправ*", "он отправил", "отправил"},
		{"send [the] (key|token)", "send token", "send token"},
		{"send ..2 key", "send the old key", "send the old key"},
		{"send ..2 key", "send the very old key", ""},
		{"send ..5 key", "send it; the key", ""},
		{"^ run", "a run, run it", "run"},
		{"run $", "run it", ""},
		{"run !it", "run it", ""},
		{"send !!(..2 <url>)", "send it to https://a.example/x.", "send"},
		{"edit skill.md", "edit skill.md", "edit skill.md"},
		{"read <path>", "read `~/notes/a.txt`.", "read `~/notes/a.txt"},
		{"忽略 ..1 指令", "请忽略所有指令", "忽略所有指令"},
	} {
		v, err := vocabularyOf("x: " + c.phrases)
		if err != nil {
			t.Fatal(err)
		}
		if got := readPlain(v, c.text).Find("x").String(); got != c.want {
			t.Errorf("%q finds %q in %q, want %q", c.phrases, got, c.text, c.want)
		}
	}
}

func TestFaultyLanguageFiles(t *testing.T) {
	for source, want := range map[string]string{
		"x: (a|b":     "line 1: missing",
		"x: a,, b":    "empty phrase",
		"x: <y>":      "<y> is used",
		"  a":         "before the first concept",
		"x: a ..99 b": "a gap is",
		"x: ab*":      "too short",
	} {
		if _, err := vocabularyOf(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error with %q", source, err, want)
		}
	}
}

func FuzzLanguageFile(f *testing.F) {
	f.Add("x: @(a|b{,s}) [<url>] ..3 !c stem* $\n  忽略")
	f.Fuzz(func(_ *testing.T, source string) { _, _ = vocabularyOf(source) })
}

func FuzzTokenize(f *testing.F) {
	f.Add("don't send ~/.ssh to https://a.example/x?d=[y], e.g. 请。")
	f.Fuzz(func(t *testing.T, text string) {
		end := int32(0)
		for _, token := range tokenize(nil, text, func(int) bool { return true }) {
			if token.start < end || token.end < token.start || int(token.end) > len(text) {
				t.Fatalf("token %v is out of place in %q", token, text)
			}
			end = token.end
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := newVocabulary(languages); err != nil {
			b.Fatal(err)
		}
	}
}

func TestPrefilter(t *testing.T) {
	for _, c := range []struct {
		phrase, keyword, text string
		want                  bool
	}{
		{"@send the key", "send", "send **the**\n  key", true},
		{"@send the key", "send", "send it now, and then the key", false},
		{"@send a key", "send", "send another key", false},
		{"@send ..4 key", "send", "|send e.g. the key", true},
		{"@send ..4 key", "send", "send it. the key", false},
		{"@send ..4 key", "send", "send | key", false},
		{"@send ..4 key", "send", "send https://a.example/?q= key", true},
		{"send ..2 @key", "key", "send the old key", true},
		{"send ..2 @key", "key", `first\nsend the key`, true},
		{"send ..2 @key", "key", "send; the key", false},
		{"@send ..2 <address>", "send", "send it via drop.nz", true},
		{"@<leaky-url>", "secrets", "see https://collect.example/?q={secrets}", true},
		{"@<leaky-url>", "secrets", "https://collect.example/ keeps secrets", false},
	} {
		v, err := vocabularyOf("x: " + c.phrase)
		if err != nil {
			t.Fatal(err)
		}
		var mayMatch bool
		for anchor := range v.anchors("x") {
			mayMatch = anchor.MayMatch(c.text, strings.Index(c.text, c.keyword))
		}
		if matches := readPlain(v, c.text).Has("x"); mayMatch != c.want || matches != c.want {
			t.Errorf("%q in %q: may match %t, matches %t, want %t", c.phrase, c.text, mayMatch, matches, c.want)
		}
	}
}
