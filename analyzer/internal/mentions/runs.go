package mentions

import (
	"iter"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// Runs yields the base name of each file that a text hands to an interpreter,
// with the interpreter's language.
func Runs(text string) iter.Seq2[string, syntax.Language] {
	return func(yield func(string, syntax.Language) bool) {
		var waiting syntax.Language // for the name of its script
		var piped string            // the file that cat has printed
		previous := ""
		for at := 0; at < len(text); at++ {
			start, base := at, at
			for ; at < len(text) && !runBreaks[text[at]]; at++ {
				if text[at] == '/' || text[at] == '\\' {
					base = at + 1
				}
			}
			word := text[start:at]
			name := strings.TrimRightFunc(text[base:at], func(r rune) bool { return r == '.' || r == ':' })
			switch language := interpreted(name); {
			case word == "":
			case waiting != syntax.PlainText && (word == "-c" || word == "-m"):
				waiting = syntax.PlainText
			case waiting != syntax.PlainText && (word[0] == '-' || word == "run" || word == `\`):
			case waiting != syntax.PlainText && (language == syntax.PlainText || word != name):
				if !yield(name, waiting) {
					return
				}
				if !strings.HasPrefix(previous, "-") || strings.Contains(name, ".") { // or else it may be the option's value
					waiting = syntax.PlainText
				}
			case language != syntax.PlainText:
				waiting = language
				if piped != "" && !yield(piped, language) {
					return
				}
			case word == "." && (start == 0 || strings.IndexByte("`\n", text[start-1]) >= 0):
				waiting = syntax.Shell
			case previous == "cat":
				piped = name
			default:
				piped = ""
			}
			if word != "" {
				previous = word
			}
			isOpen := waiting != syntax.PlainText || piped != ""
			if isOpen && at < len(text) && strings.IndexByte("\n`;&,)", text[at]) >= 0 && previous != `\` {
				waiting, piped = syntax.PlainText, ""
			}
		}
	}
}

var runBreaks = func() (table [256]bool) {
	for _, c := range []byte(" \t\r\n`'\";|&()<,*") {
		table[c] = true
	}
	return table
}()

// interpreted returns the language that a program runs, if it is an interpreter.
func interpreted(program string) syntax.Language {
	isVersion := func(r rune) bool { return r == '.' || '0' <= r && r <= '9' }
	switch strings.TrimRightFunc(strings.TrimSuffix(program, ".exe"), isVersion) {
	case "sh", "bash", "zsh", "dash", "ksh", "source":
		return syntax.Shell
	case "python", "py", "pypy", "uv":
		return syntax.Python
	case "node", "nodejs", "deno", "bun", "tsx", "ts-node":
		return syntax.JavaScript
	case "pwsh", "powershell":
		return syntax.PowerShell
	case "perl", "ruby", "Rscript":
		return syntax.HashCode
	case "php", "lua", "luajit", "java", "rust-script":
		return syntax.SlashCode
	}
	return syntax.PlainText
}
