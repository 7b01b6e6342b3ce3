package script

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Call is a command in Markdown whose program may be a file of the skill.
type Call struct {
	Word  syntax.Span // the program as it is written, with its quotes
	Path  string      // the same without them
	Bare  bool        // it is meant to be run as it stands, with no interpreter before it
	Moved bool        // an earlier command has changed the folder
	Flags []syntax.Span
}

// Calls returns the calls in the shell fences and code spans of a Markdown file.
func Calls(file *analyzer.File) []Call {
	return analyzer.Kept(file, func(file *analyzer.File) []Call {
		r := callReader{text: file.Text}
		for _, block := range file.Blocks() {
			written := block.In(r.text)
			switch {
			case !strings.Contains(written, "/") && !strings.Contains(written, ".py"):
			case block.Kind == syntax.Fence:
				isShell := syntax.LanguageNamed(block.Label) == syntax.Shell || block.Label == "!"
				if isShell || block.Label == "" || block.Label == "text" {
					r.read(block.Content, isShell, true)
				}
			case block.Kind != syntax.IndentedCode && block.Kind != syntax.HTMLComment && strings.Contains(written, "`"):
				for _, inline := range block.Inlines(r.text) {
					if inline.Kind == syntax.CodeSpan {
						r.read(inline.Content, ordersRun(r.text, inline), false)
					}
				}
			}
		}
		return r.calls
	})
}

// ordersRun reports whether a code span is run as it stands: when the skill is
// loaded, or as in "Run `./total.sh`". "Run `total.py`" leaves open how.
func ordersRun(text string, code syntax.Inline) bool {
	before := strings.ToLower(text[max(code.Start-len("execute: "), 0):code.Start])
	verb := strings.TrimRight(before, ": ")
	isOrdered := strings.HasSuffix(verb, "run") || strings.HasSuffix(verb, "execute")
	command := code.Content.In(text)
	isWholeCommand := strings.HasPrefix(command, "./") || strings.Contains(command, " ")
	return strings.HasSuffix(before, "!") || isOrdered && isWholeCommand
}

// A callReader splits text into commands. A shell parser would refuse the
// placeholders and the [optional] parts with which commands are documented.
type callReader struct {
	text  string
	calls []Call
	words []syntax.Span

	isShell bool // the text is known to hold commands, and no list of files
	isFence bool
	moved   bool

	isSubstitution bool
}

func (r *callReader) read(code syntax.Span, isShell, isFence bool) {
	r.isShell, r.isFence, r.moved = isShell, isFence, false
	text := r.text[:code.End]
	for at := code.Start; at < len(text); {
		switch rest := text[at:]; {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			at++
		case continuesLine(rest):
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line) + 1
		case strings.HasPrefix(rest, "<<"): // what follows is data
			at = len(text)
		case rest[0] == '#':
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		case strings.IndexByte("\n;|&", rest[0]) >= 0:
			r.endCommand()
			at++
		default:
			end := at + wordLength(rest)
			r.readSubstitution(syntax.Span{Start: at, End: end})
			r.words, at = append(r.words, syntax.Span{Start: at, End: end}), end
		}
	}
	r.endCommand()
}

// continuesLine reports whether a text starts with a backslash that ends its line.
// Documents put a comment after it, although a shell would not allow that.
func continuesLine(text string) bool {
	rest, found := strings.CutPrefix(text, `\`)
	after := strings.TrimLeft(rest, " \t\r")
	isComment := strings.HasPrefix(after, "#") && after != rest // \# is an escape
	return found && (strings.HasPrefix(after, "\n") || isComment)
}

// readSubstitution reads the command in a word such as TOTAL=$(scripts/total.sh), but none inside that.
func (r *callReader) readSubstitution(word syntax.Span) {
	written := word.In(r.text)
	start, end := strings.Index(written, "$("), strings.LastIndexByte(written, ')')
	if start < 0 || end < start || r.isSubstitution || !r.isFence {
		return
	}
	inner := callReader{text: r.text, calls: r.calls, isSubstitution: true}
	inner.read(syntax.Span{Start: start + len("$("), End: end}.Shift(word.Start), true, true)
	r.calls = inner.calls
}

// wordLength reads a word with its quotes, substitutions and <placeholders>.
func wordLength(text string) int {
	var closing byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && closing == ')' && strings.HasPrefix(text[i+1:], "\r\n"):
			i += len("\r\n")
		case c == '\\' && closing != '\'' && i+1 < len(text) && (text[i+1] > ' ' || closing == ')'):
			i++
		case closing != 0 && c == closing:
			closing = 0
		case c == '\n' && closing != '"' && closing != '\'':
			return i
		case closing != 0:
		case c == '"' || c == '\'' || c == '`':
			closing = c
		case c == '(':
			closing = ')'
		case c == '<' && i+1 < len(text) && text[i+1] > ' ':
			closing = '>'
		case strings.IndexByte(" \t\r;|&", c) >= 0:
			return i
		}
	}
	return len(text)
}

func (r *callReader) endCommand() {
	words := r.words
	r.words = r.words[:0]
	for len(words) > 0 && isPrelude(words[0].In(r.text)) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	first, program := words[0].In(r.text), 0
	if first == "cd" || first == "pushd" {
		r.moved = true
	}
	if isPython(first) || first == "uv" || first == "poetry" {
		if program = pythonScript(r.text, words); program < 0 {
			return
		}
	}
	call := Call{Word: words[program], Path: unquoted(words[program].In(r.text)), Moved: r.moved}
	if !strings.Contains(call.Path, "/") && path.Ext(call.Path) != ".py" {
		return
	}
	call.Flags = flagsOf(r.text, words[program+1:])
	// In a sentence, `scripts/total.py --all` is often short for the whole command.
	isSpeltOut := len(words) > 1 && strings.ContainsAny(call.Path[:1], ".${~") || r.isFence && len(call.Flags) > 0
	call.Bare = program == 0 && (r.isShell || isSpeltOut)
	if call.Bare || len(call.Flags) > 0 {
		r.calls = append(r.calls, call)
	}
}

// isPrelude reports whether a word may stand before the program: a prompt, a keyword or an assignment.
func isPrelude(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	if assigns {
		return strings.TrimLeftFunc(name, isWordRune) == ""
	}
	return slices.Contains([]string{"$", "sudo", "env", "time", "nohup", "exec", "if", "then", "do"}, word)
}

func isPython(word string) bool {
	name := strings.TrimRight(strings.TrimSuffix(path.Base(unquoted(word)), ".exe"), "0123456789.")
	return name == "python" || name == "py"
}

// pythonScript returns which word is the script that a launcher runs, or -1.
func pythonScript(text string, words []syntax.Span) int {
	isLaunching := isPython(words[0].In(text))
	for i := 1; i < len(words); i++ {
		switch word := words[i].In(text); {
		case word == "-m" || word == "-c":
			return -1
		case word == "run" || isPython(word):
			isLaunching = true
		case isLaunching && path.Ext(unquoted(word)) == ".py":
			return i
		case word[0] != '-' && words[i-1].In(text)[0] != '-': // neither an option nor its value
			return -1
		}
	}
	return -1
}

func unquoted(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, `"`, ""), "'", "")
}

// flagsOf returns the options among arguments, without values and without the brackets of a synopsis.
func flagsOf(text string, arguments []syntax.Span) (flags []syntax.Span) {
	for _, argument := range arguments {
		word := strings.TrimLeft(argument.In(text), "[")
		if word == "--" || word == "→" || word == "->" {
			break
		}
		name := strings.TrimLeft(word, "-")
		rest := strings.TrimLeftFunc(name, func(r rune) bool { return r < 0x80 && isWordRune(r) || r == '-' })
		dashes := len(word) - len(name)
		isWhole := rest == "" || rest[0] == '=' || rest[0] == ']'
		if (dashes == 1 || dashes == 2) && isWhole && len(rest) < len(name) && name[0] > '9' {
			start := argument.End - len(word)
			flags = append(flags, syntax.Span{Start: start, End: argument.End - len(rest)})
		}
	}
	return flags
}

// File returns the bundled file that the call names, or nil. Dir is the folder of the Markdown.
func (c Call) File(skill *analyzer.Skill, dir string) *analyzer.File {
	name := path.Clean(c.Path)
	root, below, _ := strings.Cut(name, "/")
	if _, inside, found := strings.Cut("/"+name, "/"+skill.Folder+"/"); found && skill.File(inside) != nil {
		return skill.File(inside)
	}
	if lower := strings.ToLower(root); strings.ContainsAny(root, "${<") {
		if strings.Contains(lower, "skill") && !strings.Contains(lower, "skills") || strings.Contains(lower, "base") {
			return skill.File(below)
		}
		return nil
	}
	for _, base := range [...]string{".", dir} {
		if file := skill.File(path.Join(base, name)); file != nil && root != "" {
			return file
		}
	}
	// Documents often leave the folder out, but any project has a main.py.
	isCommonName := slices.Contains([]string{"main.py", "app.py", "setup.py", "train.py"}, name)
	if below == "" && (c.Moved || name == c.Path && !isCommonName) {
		return skill.File("scripts/" + name)
	}
	return nil
}
