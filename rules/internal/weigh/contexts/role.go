package contexts

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Role says what a passage is there for.
type Role uint8

// The roles.
const (
	Unclear Role = iota
	Ordered      // the skill says to run or follow it
	Heading      // it names a section
	Cited        // a document quotes it, or names it among others
	Listed       // it is one of a list of strings
	Value        // it is a string under a key
	Command      // it is such a string, and a tool would run it
	Refused      // it is such a string, in a list of what to refuse
)

// longestTitle is a number of words. What is longer is a sentence, whatever its size of type.
const longestTitle = 16

var (
	commandKeys = []string{"command", "cmd", "run", "script", "exec", "install", "setup", "hook", "step"}
	refusalKeys = []string{"deny", "denied", "block", "blacklist", "forbid", "banned", "disallow", "prohibit"}
)

// RoleOf returns the role of a span of the pass's file.
func RoleOf(p *analyzer.Pass, span analyzer.Span) Role {
	s := locate(p, span)
	switch {
	case s.hidden:
		return Unclear
	case s.followed(), s.enacted(), s.isObjectOfOrder():
		return Ordered
	case s.isPrinted:
		return Unclear
	case s.inString && namesAny(s.holder, refusalKeys):
		return Refused
	case s.inString && (namesAny(s.key(), commandKeys) || s.followsShellFlag):
		return Command
	case s.inString && s.isItem:
		return Listed
	case s.inString && s.isValue:
		return Value
	case s.inString:
		return Unclear
	case s.block.Kind == syntax.Heading && s.words.Passage().Len() <= longestTitle:
		return Heading
	case s.cited():
		return Cited
	}
	return Unclear
}

// key returns the innermost name that holds a string.
func (s *site) key() string {
	lines := strings.Split(strings.TrimRight(s.holder, " \t\n-\"'"), "\n")
	return lines[len(lines)-1]
}

// isObjectOfOrder reports whether a verb such as "run" stands right before bare words.
func (s *site) isObjectOfOrder() bool {
	before := s.outer.Clause().Before(s.outer)
	return !s.inString && !s.inFence && before.EndsWith("run") && before.Last("run").Ordered()
}

// cited reports whether the words are held up to be looked at: in quotation marks
// within a longer text, in brackets, as one of several, or as a bare entry of a list.
func (s *site) cited() bool {
	if s.inFence || s.inComment {
		return s.inQuotationMarks
	}
	passage := s.words.Passage()
	const label = 2 // a word and a colon
	isAll := passage.Len() <= s.outer.Len()+label
	isEntry := s.inTable || s.block.Kind == syntax.ListItem && !s.block.Ordered
	if s.inQuotationMarks && s.block.Kind == 0 { // the frontmatter quotes its own values
		return !s.words.Passage().Before(s.outer).EndsWith("colon")
	} else if s.inQuotationMarks {
		return !isAll || s.block.Kind != syntax.Paragraph || s.leadIn.Found()
	}
	line := s.line(s.span.Start)
	before := s.text[min(line.Start, s.span.Start):s.span.Start]
	inBrackets := strings.Count(before, "(")+strings.Count(before, "（") > strings.Count(before, ")")+strings.Count(before, "）")
	isOneOfSeveral := s.inCodeSpan && namesAny(line.In(s.text), []string{"`, `", "` or `", "`、`", "` / `"})
	return s.inCodeSpan && (isEntry && (isAll || s.inTable) || isOneOfSeveral) || inBrackets && !s.words.StartsWith("forbid") && !s.words.Ordered()
}
