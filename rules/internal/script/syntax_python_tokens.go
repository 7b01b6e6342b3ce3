package script

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// pythonSpelling returns what Python has for the signs that other languages and keyboards leave in its code, or "".
func pythonSpelling(written string) string {
	return map[string]string{
		"&&": "and", "||": "or", "===": "==", "!==": "!=",
		"，": ",", "：": ":", "（": "(", "）": ")", "\u00a0": " ",
	}[written]
}

func isPair(opening, closing string) bool {
	return strings.Index("([{", opening) == strings.Index(")]}", closing)
}

// tokenFault checks the characters, strings and brackets of a statement.
func tokenFault(s statement) *analyzer.Report {
	var stack [16]int
	open := stack[:0]
	for i, token := range s.tokens {
		word := s.at(i)
		if foreign := foreignPart(token.Kind, word); foreign.Len() > 0 {
			return foreignFault(s.text, foreign.Shift(token.Start))
		}
		switch {
		case token.Kind == syntax.String && !isClosed(word):
			return fault(token.Span, "this string is never closed")
		case token.Kind == syntax.Number && s.at(i-1) != "." && s.at(i+1) != "." && !isNumber(word):
			return fault(token.Span,
				"this is neither a number nor a name; a name cannot start with a digit, nor a decimal with 0")
		case nesting(word) > 0:
			open = append(open, i)
		case nesting(word) < 0 && len(open) == 0:
			return fault(token.Span, fmt.Sprintf("this `%s` closes nothing", word))
		case nesting(word) < 0:
			opening := open[len(open)-1]
			if !isPair(s.at(opening), word) {
				report := fault(token.Span, fmt.Sprintf("this `%s` does not match the open `%s`", word, s.at(opening)))
				report.Related = []analyzer.Related{{Span: s.tokens[opening].Span, Message: "it is opened here"}}
				return report
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		i := open[len(open)-1]
		return fault(s.tokens[i].Span, fmt.Sprintf("this `%s` is never closed", s.at(i)))
	}
	return nil
}

var number = sync.OnceValue(func() *regexp.Regexp {
	const decimal = `[\d_]+(\.[\d_]+)?(e[-+]?[\d_]+)?j?`
	return regexp.MustCompile(`^(?i:0[xob][\da-f_]+|` + decimal + `)(and|else|for|if|in|is|not|or)?$`)
})

func isNumber(word string) bool {
	if strings.Trim(word, "0123456789") == "" {
		return word[0] != '0' || strings.Trim(word, "0") == ""
	}
	return number().MatchString(word)
}

func isClosed(literal string) bool {
	literal = strings.TrimLeftFunc(literal, unicode.IsLetter)
	quote := literal[:1]
	if len(literal) >= 3 && literal[1] == literal[0] && literal[2] == literal[0] {
		quote = literal[:3]
	}
	body, closed := strings.CutSuffix(literal[len(quote):], quote)
	return closed && (len(body)-len(strings.TrimRight(body, `\`)))%2 == 0
}

// foreignPart returns the part of a token that Python has no use for.
func foreignPart(kind syntax.TokenKind, word string) syntax.Span {
	switch kind {
	case syntax.Punct:
		switch word {
		case "$", "?", "?.", "??", "`", `\`, "!", "&&", "||", "=>", "===", "!==":
			return syntax.Span{End: len(word)}
		}
	case syntax.Identifier, syntax.Number:
		for at, r := range word {
			if r >= utf8.RuneSelf && !strings.ContainsRune(identifierSigns, r) && unicode.In(r, foreignClasses...) {
				return syntax.Span{Start: at, End: at + utf8.RuneLen(r)}
			}
		}
	}
	return syntax.Span{}
}

// identifierSigns are the members of foreignClasses that Unicode allows in a name.
const identifierSigns = "\u00b7\u0387\u200c\u200d\u2118\u212e\u30fb\uff65"

var foreignClasses = []*unicode.RangeTable{
	unicode.Pd, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Po, unicode.S, unicode.Z, unicode.Cf,
}

func foreignFault(text string, span syntax.Span) *analyzer.Report {
	written := span.In(text)
	if meant := pythonSpelling(written); meant != "" {
		isSpaced := strings.HasSuffix(text[:span.Start], " ") && strings.HasPrefix(text[span.End:], " ")
		if isWordRune(rune(meant[0])) && !isSpaced {
			meant = " " + meant + " "
		}
		message := fmt.Sprintf("Python has no %q; write %q", written, meant)
		return faultWithFix(span, message, fmt.Sprintf("Change it to %q", meant), analyzer.Edit{Span: span, Text: meant})
	}
	return fault(span, fmt.Sprintf("Python allows no %q outside strings and comments", written))
}

// A role is what a token needs on either side of it.
type role uint8

const (
	neutral  role = iota // it may stand in more than one way
	operand              // a name or a literal
	infix                // an operator that needs an operand on both sides
	prefix               // an operator that needs one after it
	starting             // a keyword that only starts a statement
	closing              // a closing bracket
	ending               // a comma, a semicolon or the end of the statement
)

func (s *statement) role(i int) role {
	if i < 0 || i >= len(s.tokens) {
		return ending
	}
	switch word := s.at(i); word {
	case "assert", "break", "class", "continue", "del", "elif", "except", "finally", "global", "nonlocal",
		"pass", "raise", "return", "try", "while":
		return starting
	case "=", "==", "!=", "<", ">", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "//", "%", "&", "|", "^", "<<", ">>",
		":=", "->", "and", "or", "as":
		return infix
	case "+", "-", "~", "++", "--", "not", "is", "in", "if", "for", "with", "def", "import":
		return prefix
	case ")", "]", "}":
		return closing
	case ",", ";":
		return ending
	case "async", "await", "else", "from", "lambda", "yield":
		return neutral
	case "match", "case", "type", "lazy": // keywords only at the start of a statement
		if before := s.at(i - 1); before == "" || before == ";" || before == ":" {
			return neutral
		}
	}
	// A keyword may touch a number, as in 1if, and the lexer then takes them for one token.
	kind, word := s.tokens[i].Kind, s.at(i)
	if kind == syntax.Punct || kind == syntax.Number && unicode.IsLetter(rune(word[len(word)-1])) {
		return neutral
	}
	return operand
}

// neighbourFault finds two tokens that cannot stand side by side.
func neighbourFault(s statement) *analyzer.Report {
	left, followsDot := ending, false
	for i := range len(s.tokens) + 1 {
		right, isDot := s.role(i), s.isAttributeDot(i)
		followsValue := left == operand || left == closing
		switch {
		case followsValue && right == operand && !s.joins(i):
			return s.missingOperator(i)
		case followsValue && right == starting:
			return fault(s.tokens[i].Span, fmt.Sprintf("`%s` cannot stand in the middle of a statement", s.at(i)))
		case (left == infix || left == prefix) && right != operand && right != prefix && right != neutral:
			return fault(s.tokens[i-1].Span, fmt.Sprintf("something must follow this `%s`", s.at(i-1)))
		case followsDot && (i == len(s.tokens) || s.tokens[i].Kind != syntax.Identifier):
			return fault(s.tokens[i-1].Span, "a name must follow this `.`")
		case !followsValue && (right == infix || isDot || s.at(i) == ",") && !s.mayEndValue(i-1):
			return fault(s.tokens[i].Span, fmt.Sprintf("something must stand before this `%s`", s.at(i)))
		}
		left, followsDot = right, isDot
	}
	return nil
}

// isAttributeDot tells the dot before an attribute from those of 1., .5 and a relative import.
func (s *statement) isAttributeDot(i int) bool {
	if s.at(i) != "." {
		return false
	}
	isNumber := func(i int) bool { return 0 <= i && i < len(s.tokens) && s.tokens[i].Kind == syntax.Number }
	return !isNumber(i-1) && !isNumber(i+1) && s.at(0) != "from" && s.at(i-1) != "from" && s.at(i-1) != "."
}

// mayEndValue reports whether an operator may follow a token that is no operand, as in `a, = b` and `a[1:, 2]`.
func (s *statement) mayEndValue(i int) bool {
	return s.at(i) == "," && s.at(i+1) == "=" || s.role(i) == neutral && nesting(s.at(i)) == 0
}

// joins reports whether an operand is one with that before it: the next part of a string, or the j of 1e-3j.
func (s *statement) joins(i int) bool {
	left, right := s.tokens[i-1], s.tokens[i]
	return left.Kind == syntax.String && right.Kind == syntax.String ||
		left.Kind == syntax.Number && left.End == right.Start
}

func (s *statement) missingOperator(i int) *analyzer.Report {
	left, right := s.tokens[i-1], s.tokens[i]
	if s.at(i-1) == "print" {
		return fault(left.Span, "`print` needs parentheses in Python 3")
	}
	if strings.Contains(s.text[left.End:right.Start], "\n") {
		const message = "a comma or an operator is missing after this"
		return faultWithFix(left.Span, message, "Add a comma", insertion(left.End, ","))
	}
	return fault(right.Span, "a comma or an operator is missing before this, or a quote ends a string early")
}
