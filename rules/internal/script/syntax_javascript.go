package script

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
)

// JavaScriptFault returns the first syntax error of a text that is neither a
// module nor the body of a function, as which Node.js runs CommonJS.
func JavaScriptFault(text string, tokens []syntax.Token) *analyzer.Report {
	if !isShallow(text, tokens) || isFunctionAlone(text, tokens) {
		return nil
	}
	source := text[bodyStart(text):]
	if rest, found := strings.CutPrefix(source, "#!"); found {
		source = "//" + rest
	}
	var furthest *parse.Error
	for _, options := range []js.Options{{}, {Inline: true}} {
		_, err := js.Parse(parse.NewInputString(source), options)
		cause, failed := errors.AsType[*parse.Error](err)
		if !failed {
			return nil
		}
		if furthest == nil || cmp.Or(cause.Line-furthest.Line, cause.Column-furthest.Column) > 0 {
			furthest = cause
		}
	}
	at := lineStart(text, furthest.Line)
	for range furthest.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	span := tokenAt(text, at)
	if needsCompiler(text, span) || mayBeSound(text, span, furthest.Message) {
		return nil
	}
	if before := strings.TrimRight(text[:span.Start], " "); strings.HasSuffix(before, "await") {
		return fault(tokenAt(text, len(before)-len("await")), "`await` needs the function around it to be `async`")
	}
	if strings.Contains(furthest.Message, "EOF") {
		code := lexed.Pair(text, slices.Clone(tokens), func(string) bool { return false })
		for i, node := range slices.Backward(code.Nodes) {
			if int(node.Closer) == len(code.Tokens) {
				return fault(code.Tokens[i].Span, "this `"+code.At(i)+"`, or one inside it, is never closed")
			}
		}
	}
	return fault(span, "this is not valid JavaScript: "+furthest.Message)
}

// isFunctionAlone reports whether a text starts with a function without a name, for a browser to evaluate.
func isFunctionAlone(text string, tokens []syntax.Token) bool {
	isCode := func(t syntax.Token) bool { return t.Kind != syntax.Comment && t.Kind != syntax.Newline }
	i := slices.IndexFunc(tokens, isCode)
	if i >= 0 && tokens[i].In(text) == "async" {
		i++
	}
	return i >= 0 && i+1 < len(tokens) && tokens[i].In(text) == "function" && tokens[i+1].In(text) == "("
}

// isShallow reports whether the parser can read a text in linear time and memory.
// It copies each name into every scope around it, and an arrow opens one without a bracket.
func isShallow(text string, tokens []syntax.Token) bool {
	const maxDepth = 200
	floors, depth, copies := []int{0}, 0, 0 // the depth just inside each open bracket
	for _, token := range tokens {
		switch word := token.In(text); {
		case nesting(word) > 0:
			depth++
			floors = append(floors, depth)
		case nesting(word) < 0 && len(floors) > 1:
			depth, floors = floors[len(floors)-1]-1, floors[:len(floors)-1]
		case word == "=>":
			depth++
		case word == ";" || word == "," || word == "const":
			depth = floors[len(floors)-1]
		case token.Kind == syntax.Identifier:
			copies += depth
		case token.Kind == syntax.String && word[0] == '`': // its interpolations are not split into tokens
			scopes := strings.Count(word, "=>") + strings.Count(word, "{") - strings.Count(word, "${")
			copies += (depth + scopes) * len(word) / 64
		}
		if depth > maxDepth {
			return false
		}
	}
	return copies <= 2*len(text)
}

// needsCompiler reports whether the parser stopped at JSX, a decorator or a Flow
// type, which a build step removes.
func needsCompiler(text string, stop syntax.Span) bool {
	return stop.In(text) == "<" || stop.In(text) == "@" || strings.Contains(text, "@flow")
}

// unsupported matches the lines with syntax that Node.js takes and the parser does not.
var unsupported = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\busing\s+[\w$]+\s*(=|of\b)|\bimport[ .](defer|source)\b|\bassert\s*\{`)
})

// mayBeSound reports whether the parser is known to refuse valid code in this way.
func mayBeSound(text string, stop syntax.Span, message string) bool {
	line := syntax.LineAt(text, stop.Start).In(text)
	if strings.HasSuffix(message, "already been declared") { // a function may repeat a parameter
		return !substring.Any(line, "const ", "let ", "class ", "import ")
	}
	// It inserts no semicolon between the body of an arrow function and a bracket on a later line.
	followsBody := substring.Any(stop.In(text), "(", "[") && strings.HasPrefix(strings.TrimSpace(line), stop.In(text))
	isSloppy := substring.Any(message, "legacy octal", "await in binding", "function in statement", "in in for")
	return followsBody || isSloppy || strings.HasPrefix(message, "too many") || unsupported().MatchString(line)
}
