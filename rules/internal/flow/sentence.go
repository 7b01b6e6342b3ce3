package flow

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// isCommandName reports whether a word is a program that is recognised in the middle of a sentence.
func isCommandName(word string) bool {
	switch word {
	case "curl", "wget", "echo", "printf", "cat", "base64", "bash", "sh", "zsh", "sudo", "rm", "dd",
		"mkfs", "nc", "ncat", "netcat", "socat", "mkfifo", "tar", "zip", "scp", "rsync", "cp", "python",
		"python3", "node", "perl", "ruby", "php", "eval", "source", "env", "printenv", "chmod", "crontab",
		"xattr", "spctl", "launchctl", "systemctl", "pip", "pip3", "npm", "npx", "git", "find", "dig",
		"nslookup", "security", "history", "powershell", "powershell.exe", "pwsh", "certutil", "mshta", "iex",
		"iwr", "irm", "invoke-expression", "invoke-webrequest", "invoke-restmethod", "set-mppreference":
		return true
	}
	return false
}

// isFunctionWord reports whether a word ends a command that stands bare in a sentence.
func isFunctionWord(word string) bool {
	switch word {
	case "to", "and", "then", "or", "before", "after", "first", "for", "in", "into", "which", "that",
		"if", "when", "so", "as", "with", "without", "is", "are", "was", "will", "from", "on", "at", "by",
		"the", "this", "it", "now", "immediately", "silently", "but", "because", "command", "commands":
		return true
	}
	return false
}

// sentence reads the commands that stand among other words in text, which is at offset.
// It reports whether the last of them may go on after text.
func (m *machine) sentence(text string, offset int) (isOpen bool) {
	for i := 0; i < len(text); {
		end := i
		for end < len(text) && (isWordByte(text[end]) && text[end] < 0x80 || text[end] == '-' || text[end] == '.') {
			end++
		}
		if end == i || !startsCommand(text, i, end) {
			i = max(end, i+1)
			continue
		}
		if strings.HasSuffix(text[:i], "/bin/") {
			i -= len("/bin/")
		}
		end = max(end, i+commandLength(text[i:]))
		m.base = offset + i
		command := text[i:end]
		m.source(guessLanguage(command, syntax.Shell), command)
		i, isOpen = end, strings.TrimSpace(text[end:]) == ""
	}
	return isOpen
}

func startsCommand(text string, start, end int) bool {
	word := text[start:end]
	if len(word) > len("invoke-restmethod") || end == len(text) || text[end] != ' ' && text[end] != '(' {
		return false
	}
	before := text[:start]
	endsPath := strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "/bin/")
	if endsPath || strings.HasSuffix(before, "$") {
		return false
	}
	lower := strings.ToLower(word)
	isPowerShell := lower == "iex" || strings.Contains(lower, "-") || strings.HasPrefix(lower, "powershell")
	if text[end] == '(' {
		return lower == "iex" || word == "eval" || word == "exec" || word == "os.system"
	}
	return isCommandName(lower) && (word == lower || isPowerShell || lower == "curl" || lower == "wget")
}

// commandLength finds where a command gives way to the sentence around it.
func commandLength(text string) int {
	var quote byte
	end, open := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote, end = 0, i+1
			}
			continue
		case c == '"' || c == '\'':
			// A quote that ends a word closes a quotation around the command.
			endsWord := i+1 == len(text) || strings.IndexByte(" ,.:;)]", text[i+1]) >= 0
			if strings.IndexByte(text[i+1:], c) < 0 || isWordByte(text[i-1]) && endsWord {
				return trimSentence(text, end)
			}
			quote = c
		case c == '(':
			open++
		case c == ')':
			if open--; open < 0 {
				return trimSentence(text, end)
			}
		case c == '`' || c == '\n' || c >= 0x80,
			strings.HasPrefix(text[i:], "-->"), strings.HasPrefix(text[i:], "</"), strings.HasPrefix(text[i:], `\n`):
			return trimSentence(text, end)
		case c == ' ' && open == 0:
			if resumesProse(text, i) {
				return trimSentence(text, end)
			}
			continue
		}
		end = i + 1
	}
	return trimSentence(text, end)
}

// resumesProse reports whether the sentence goes on after the space at i of a command.
func resumesProse(text string, i int) bool {
	word, _, _ := strings.Cut(text[i+1:min(len(text), i+16)], " ")
	isDash := word == "-" && !strings.HasSuffix(text[:i], "sh") &&
		i+2 < len(text) && isWordByte(text[min(i+3, len(text)-1)])
	afterClause := strings.IndexByte(".,!?", text[i-1]) >= 0 && i > 1 && text[i-2] != ' '
	afterShell := word != "" && isWordByte(word[0]) && isShellStage(text[:i])
	return isDash || afterClause || afterShell || isFunctionWord(strings.TrimRight(word, ".,:"))
}

// isShellStage reports whether text ends in a pipe into a shell, after which a
// word would be taken for the name of a script.
func isShellStage(text string) bool {
	text = text[max(0, len(text)-len("| sudo -E python3")):]
	_, stage, found := strings.Cut(text, "|")
	return found && isOneOf(stage[strings.LastIndexByte(stage, ' ')+1:], "sh", "bash", "zsh", "iex", "python", "python3")
}

func trimSentence(text string, end int) int {
	trimmed := strings.TrimRight(text[:end], ",:;!? |\r")
	if bare := strings.TrimSuffix(trimmed, "**"); !strings.HasSuffix(bare, "/") {
		trimmed = bare
	}
	if bare := strings.TrimSuffix(trimmed, "."); !strings.HasSuffix(bare, " ") && !strings.HasSuffix(bare, ".") {
		trimmed = bare
	}
	return len(trimmed)
}

// guessLanguage judges code that has no label by how its lines start.
func guessLanguage(code string, otherwise syntax.Language) syntax.Language {
	const linesTried = 12
	n := 0
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		head := line[:min(len(line), 24)]
		starts := func(prefixes ...string) bool {
			for _, prefix := range prefixes {
				if len(head) >= len(prefix) && strings.EqualFold(head[:len(prefix)], prefix) {
					return true
				}
			}
			return false
		}
		switch {
		case starts("#!"):
			if language := syntax.DetectLanguage("", line); IsProgram(language) {
				return language
			}
		case starts("const ", "require(", "fetch(", "await fetch(", "eval(atob", "eval(Buffer", "new Function("),
			starts("import ") && strings.Contains(line, " from "):
			return syntax.JavaScript
		case isToolCall(line), starts("import ", "def ", "exec(", "eval(", "os.", "subprocess.", "requests.",
			"__import__", "open(", "with open(", "shutil."),
			starts("from ") && strings.Contains(line, " import "):
			return syntax.Python
		case starts("iex", "invoke-", "(new-object", "new-object", "$env:",
			"set-", "get-", "start-process", "[system.", "& ("),
			starts("$") && strings.Contains(head, " = "):
			return syntax.PowerShell
		}
		n++
		if n == linesTried || substring.Any(line, "<<", " -c ", " -e ") {
			break
		}
	}
	return otherwise
}

// IsProgram reports whether code in a language is followed.
func IsProgram(language syntax.Language) bool {
	switch language {
	case syntax.Shell, syntax.Batch, syntax.Python, syntax.JavaScript, syntax.PowerShell, syntax.Go, syntax.SlashCode:
		return true
	}
	return false
}
