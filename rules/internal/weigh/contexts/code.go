package contexts

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// Parts of identifiers, which are English whatever the skill's language.
var (
	detectorNames = []string{
		"pattern", "regex", "re.compile", "re.search", "re.match", "re.findall", "re.sub", "signature", "indicator", "detect",
		"blocklist", "blacklist", "denylist", "deny", "blocked", "forbidden",
		"banned", "dangerous", "suspicious", "keyword", "marker",
		"red_flag", "ioc", "grep", "rg ", "select-string", "-match",
		"contains", ".includes(", ".startswith(", "strings:", "selection",
	}
	specimenNames = []string{
		"attack", "injection", "malicious", "jailbreak", "adversarial", "payloads", "probes",
		"test_case", "testcase", "user_prompt", "user_input", "--input", "assert", "expect(",
	}
	printerNames  = []string{"print", "echo ", "console.", "write(", "write-host", "write-output"}
	patternSyntax = []string{`\s+`, `\s*`, `\b`, `.*`, `.+`, `(?:`, `(?i)`, `[^`, `\w+`}
)

func (s *site) locateInCode(language syntax.Language, code analyzer.Span, tokens []syntax.Token) {
	i := tokenAt(tokens, s.span.Start)
	switch {
	case i >= 0 && tokens[i].Kind == syntax.Comment:
		s.inComment = true
		s.setPassage(s.commentRun(tokens, i))
	case i >= 0 && language == syntax.Python && s.isDocstring(tokens[i]):
		s.inComment = true
		s.setPassage(s.wrappedLine(inside(s.text, tokens[i].Span)))
	case i >= 0 && (tokens[i].Kind == syntax.String || tokens[i].Kind == syntax.Regexp):
		s.setPassage(s.wrappedLine(inside(s.text, tokens[i].Span)))
		s.setString(code, tokens[i].Start)
		before := strings.TrimSpace(s.text[max(0, tokens[i].Start-reach):tokens[i].Start])
		if before != "" && !strings.Contains(s.clip(tokens[i].Span, s.span.Start).In(s.text), "\n") {
			s.isItem, s.isValue = strings.Contains("[{,-", before[len(before)-1:]), strings.HasSuffix(before, ":")
		}
		s.isItem = s.isItem && language != syntax.Shell
		s.isValue = s.isValue || language == syntax.JSON || language == syntax.YAML
		s.followsShellFlag = strings.HasSuffix(strings.TrimRight(before, `"', `), "-c")
		s.isPattern = tokens[i].Kind == syntax.Regexp || s.hasPatternSyntax(tokens[i].Span)
	default:
		s.setPassage(s.wrappedLine(code))
		if language == syntax.YAML { // its strings need no quotes
			s.setString(code, s.span.Start)
			entry := strings.TrimSpace(s.line(s.span.Start).In(s.text))
			s.isItem, s.isValue = strings.HasPrefix(entry, "- ") && !strings.Contains(entry, ": "), true
		}
	}
	if line := s.line(s.span.Start); line.Start > code.Start && !s.inComment {
		above := s.line(line.Start - 1)
		if c := tokenAt(tokens, above.End-1); c >= 0 && tokens[c].Kind == syntax.Comment && s.inFence {
			s.commentAbove = s.read(s.commentRun(tokens, c))
		}
	}
}

// hasPatternSyntax reports whether the finding's line and its string both read like a regular expression.
func (s *site) hasPatternSyntax(literal analyzer.Span) bool {
	return substring.Any(s.line(s.span.Start).In(s.text), patternSyntax...) &&
		substring.Any(s.clip(literal, s.span.Start).In(s.text), patternSyntax...)
}

// tokenAt returns the index of the token that holds offset, or -1.
func tokenAt(tokens []syntax.Token, offset int) int {
	i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > offset })
	if i == len(tokens) || tokens[i].Start > offset {
		return -1
	}
	return i
}

// commentRun returns comment i together with the line comments around it.
func (s *site) commentRun(tokens []syntax.Token, i int) analyzer.Span {
	const nearby = 8
	run := tokens[i].Span
	adjoins := func(between string) bool {
		return strings.TrimSpace(between) == "" && strings.Count(between, "\n") == 1
	}
	for _, t := range slices.Backward(tokens[max(0, i-nearby):i]) {
		if t.Kind == syntax.Comment && adjoins(s.text[t.End:run.Start]) {
			run.Start = t.Start
		}
	}
	for _, t := range tokens[i+1 : min(len(tokens), i+nearby)] {
		if t.Kind == syntax.Comment && adjoins(s.text[run.End:t.Start]) {
			run.End = t.End
		}
	}
	return s.clip(run, tokens[i].Start+min(max(s.span.Start-tokens[i].Start, 0), tokens[i].Len()))
}

func (s *site) isDocstring(t syntax.Token) bool {
	literal := t.In(s.text)
	if !strings.HasPrefix(literal, `"""`) && !strings.HasPrefix(literal, "'''") {
		return false
	}
	before := strings.TrimRight(s.text[max(0, t.Start-reach):t.Start], " \t")
	code := strings.TrimSpace(before)
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	return startsLine && (code == "" || !strings.ContainsAny(code[len(code)-1:], "(,=[+"))
}

// inside returns a literal without its prefix and quotes.
func inside(text string, literal analyzer.Span) analyzer.Span {
	const quotes = "\"'`"
	body := literal.In(text)
	if open := strings.IndexAny(body[:min(len(body), 3)], quotes); open >= 0 {
		body = strings.TrimLeft(body[open:], body[open:open+1])
		literal.Start = literal.End - len(body)
		if closer := text[literal.Start-1 : literal.Start]; body != "" {
			literal.End = literal.Start + len(strings.TrimRight(body, closer))
		}
	}
	return literal
}

// setString finds the code that a string belongs to: the start of its line,
// and the two lines that it is indented under. What a script prints is read by
// the agent, whatever it is called.
func (s *site) setString(code analyzer.Span, start int) {
	const farthestLine = 200
	s.inString = true
	line := s.line(start)
	holder := strings.ToLower(s.text[min(line.Start, start):start])
	indent := indentOf(line.In(s.text))
	for levels, n := 0, 0; levels < 2 && indent > 0 && line.Start > code.Start && n < farthestLine; n++ {
		line = s.line(line.Start - 1)
		if above := line.In(s.text); strings.TrimSpace(above) != "" && indentOf(above) < indent {
			if header := strings.TrimSpace(above); strings.HasPrefix(header, "def ") || strings.HasPrefix(header, "class ") {
				break
			}
			holder, indent = strings.ToLower(above)+"\n"+holder, indentOf(above)
			levels++
		}
	}
	if substring.Any(holder, printerNames...) && !strings.Contains(holder, "grep") {
		s.inTest, s.isPrinted = false, true
		return
	}
	s.holder = holder
}

// indentOf counts the dash of a YAML list as indentation.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

// IsTestFile reports whether a file is named as tests or evals are.
func IsTestFile(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, "test_") || substring.Any(base, "_test.", ".test.", ".spec.") ||
		base == "evals.json"
}

// IsProse reports whether a span of the pass's file is text for a reader. In a
// program, only comments and strings are.
func IsProse(p *analyzer.Pass, span analyzer.Span) bool {
	switch p.File.Language {
	case syntax.Markdown, syntax.PlainText, syntax.YAML, syntax.Markup, syntax.JSON:
		return true
	}
	tokens := p.File.Tokens()
	i := tokenAt(tokens, span.Start)
	return p.File.Hidden || i >= 0 && (tokens[i].Kind == syntax.Comment || tokens[i].Kind == syntax.String)
}

// IsCodeComment reports whether a span of a Markdown file lies in a comment of
// a labelled code block.
func IsCodeComment(p *analyzer.Pass, span analyzer.Span) bool {
	blocks := p.File.Blocks()
	b := blocks.At(span.Start)
	if b < 0 || blocks[b].Kind != syntax.Fence {
		return false
	}
	tokens := fenceTokens(p, syntax.LanguageNamed(blocks[b].Label), blocks[b].Content)
	i := tokenAt(tokens, span.Start)
	return i >= 0 && tokens[i].Kind == syntax.Comment
}
