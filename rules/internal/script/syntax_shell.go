package script

import (
	"errors"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
)

// ShellFault returns the first error at which Bash would stop reading a script.
func ShellFault(text string) *analyzer.Report {
	start := bodyStart(text)
	_, err := sh.NewParser().Parse(lexed.ShallowReader(text[start:]), "")
	cause, failed := errors.AsType[sh.ParseError](err)
	if !failed || substring.Any(cause.Text, notRefused...) {
		return nil
	}
	at := start + int(cause.Pos.Offset())
	line := syntax.LineAt(text, at)
	before := strings.ReplaceAll(text[:line.Start], "\r", "")
	hasEnded := substring.Any(before, "\nexit\n", "\nexit 0\n", "\nexit $?\n") // a payload may follow the code
	if hasEnded || substring.Any(text[line.Start:max(at, line.Start)], "((", "eval ") {
		return nil
	}
	return fault(tokenAt(text, at), "the shell cannot read this: "+cause.Text)
}

// notRefused marks the parser's errors for code that Bash may run. It reads arithmetic, subscripts
// and expansions only when it comes to them, and knows by then what kind of array or command it has.
var notRefused = []string{
	"((", "))", "arithmetic", "ternary", "parameter", "an expression", "matching `[`", "must follow a name",
	"invalid var name", "inline variables", "heredoc words", "cannot negate",
}

// FirstCRLF returns the first line whose carriage return the shell would take for code.
// One in a string or after a comment does no harm.
func FirstCRLF(text string, tokens []syntax.Token) (line syntax.Span, found bool) {
	for at := 0; ; at += len("\r\n") {
		n := strings.Index(text[at:], "\r\n")
		if n < 0 {
			return line, false
		}
		at += n
		for len(tokens) > 0 && tokens[0].End < at {
			tokens = tokens[1:]
		}
		line = syntax.LineAt(text, at)
		isCovered := len(tokens) > 0 && tokens[0].Start <= at && (tokens[0].End > at || tokens[0].Kind == syntax.Comment)
		if !isCovered || line.Start == 0 && Interpreter(text) != nil {
			return line, true
		}
	}
}
