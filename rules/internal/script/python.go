package script

import (
	"iter"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A statement is one logical line of Python, without comments and line ends.
type statement struct {
	text   string
	tokens []syntax.Token
}

// statements yields the logical lines of a Python text. Each is valid until the next.
func statements(text string, tokens []syntax.Token) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		s, depth := statement{text: text}, 0
		for _, token := range tokens {
			switch {
			case token.Kind == syntax.Comment:
			case token.Kind != syntax.Newline:
				s.tokens = append(s.tokens, token)
				depth += nesting(token.In(text))
			case depth <= 0 && len(s.tokens) > 0:
				if !yield(s) {
					return
				}
				s.tokens, depth = s.tokens[:0], 0
			}
		}
		if len(s.tokens) > 0 {
			yield(s)
		}
	}
}

// nesting is 1 for an opening bracket, -1 for a closing one, and else 0.
func nesting(word string) int {
	switch word {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// at returns the text of a token, or "" outside the statement.
func (s *statement) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].In(s.text)
}

// keyword returns the first word, or the one after async.
func (s *statement) keyword() string {
	if s.at(0) == "async" {
		return s.at(1)
	}
	return s.at(0)
}

func (s *statement) opensBlock() bool { return s.at(len(s.tokens)-1) == ":" }

// indent returns the white space before the statement. A form feed starts it anew.
func (s *statement) indent() syntax.Span {
	end := s.tokens[0].Start
	return syntax.Span{Start: len(strings.TrimRight(s.text[:end], " \t")), End: end}
}
