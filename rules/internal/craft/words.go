// Package craft reads how well a skill is written, in English, Russian and
// Chinese. It looks for literals and block structure only, so that it stays
// cheap on long bodies.
package craft

import (
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer/substring"
)

// Words is text in lower case, with one space around each word and no
// punctuation but a full stop, as a word, where a clause ends.
type Words string

// WordsOf returns the words of a short text.
func WordsOf(text string) Words {
	var out strings.Builder
	out.Grow(len(text) + 8)
	out.WriteByte(' ')
	spaced := true
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			out.WriteByte(byte(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			out.WriteRune(unicode.ToLower(r))
		default:
			if !spaced {
				out.WriteByte(' ')
			}
			spaced = true
			if isClauseEnd(r) {
				out.WriteString(". ")
			}
			continue
		}
		spaced = false
	}
	if !spaced {
		out.WriteByte(' ')
	}
	return Words(out.String())
}

func isClauseEnd(r rune) bool {
	switch r {
	case '.', ';', '!', '?', ':', '—', '。', '；', '！', '？', '：':
		return true
	}
	return false
}

// Has reports whether the words hold one of the phrases. A space at either end
// of a phrase marks the end of a word.
func (w Words) Has(phrases ...string) bool {
	return substring.Any(string(w), phrases...)
}

// Starts reports whether the words begin with one of the phrases.
func (w Words) Starts(phrases ...string) bool {
	return hasPrefix(string(w), phrases...)
}
