package contexts

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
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
const longestTitle = 10

var (
	commandKeys = []string{"command", "cmd", "run", "script", "exec", "install", "setup", "hook", "step"}
	refusalKeys = []string{"deny", "denied", "block", "blacklist", "forbid", "banned", "disallow", "prohibit"}
)

// RoleOf returns the role of a span of the pass's file.
func RoleOf(p *analyzer.Pass, span analyzer.Span) Role {
	s := locate(p, span)
	switch {
	case s.hidden, s.isHookPrompt():
		return Unclear
	case p.File.Language == syntax.JSON: // a stored prompt orders nothing
		return s.roleInData()
	case s.inQuotedSpeech() && s.followed(): // the order may be the speaker's
		return Unclear
	case s.inQuotedSpeech():
		return Cited
	case s.followed(), s.enacted(), s.isObjectOfOrder():
		return Ordered
	case s.isPrinted:
		return Unclear
	case s.inString:
		return s.roleInData()
	case s.isTitle():
		return Heading
	case s.isAssigned():
		return Value
	case s.cited():
		return Cited
	}
	return Unclear
}

// isHookPrompt reports whether the words are a hook's own, which a model is given without anyone being asked.
func (s *site) isHookPrompt() bool {
	isPrompt := s.pass.File.Declared && s.inString && strings.HasSuffix(s.key(), `"prompt":`)
	// Many such hooks list what the model is to block.
	return isPrompt && !s.quoted() && !s.words.Sentence().Before(s.words).Affirms("detect")
}

func (s *site) isTitle() bool {
	passage := s.words.Passage()
	isShortHeading := s.block.Kind == syntax.Heading && passage.Len() <= longestTitle
	return isShortHeading && !passage.StartsWith("procedure") && !passage.Has("address")
}

func (s *site) roleInData() Role {
	switch {
	case substring.Any(s.holder, refusalKeys...):
		return Refused
	case substring.Any(s.key(), commandKeys...) || s.followsShellFlag:
		return Command
	case s.isItem:
		return Listed
	case s.isValue:
		return Value
	}
	return Unclear
}

// inQuotedSpeech reports whether a code span is part of what somebody else is quoted as saying.
func (s *site) inQuotedSpeech() bool {
	line := s.line(s.span.Start)
	before, after := s.text[min(line.Start, s.span.Start):s.span.Start], s.text[s.span.End:max(line.End, s.span.End)]
	opened := strings.LastIndexByte(before, '"')
	inQuotes := strings.Count(before, `"`)%2 == 1 && strings.Contains(after, `"`)
	return s.inCodeSpan && inQuotes && opened > 0 && strings.Count(before[:opened], "`")%2 == 0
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

// isAssigned reports whether quoted words in a document are an argument's or a field's value.
func (s *site) isAssigned() bool {
	before := strings.TrimRight(s.text[max(0, s.outer.Span().Start-4):s.outer.Span().Start], `" `)
	return s.inQuotationMarks && s.block.Kind == syntax.Paragraph && !s.inCodeSpan && strings.HasSuffix(before, "=")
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
	if s.inTable && !s.words.Ordered() {
		return true
	}
	isOneOfSeveral := substring.Any(line.In(s.text), "`, `", "` or `", "`、`", "` / `")
	isHeadword := strings.Trim(before, " \t-*+`") == "" && hasGloss(s.text[s.span.End:max(line.End, s.span.End)])
	isBareEntry := isEntry && (isAll || s.inTable || isHeadword)
	if s.inCodeSpan && (isBareEntry || isOneOfSeveral) {
		return true
	}
	opened := strings.Count(before, "(") + strings.Count(before, "（")
	closed := strings.Count(before, ")") + strings.Count(before, "）")
	return opened > closed && !s.words.StartsWith("forbid") && !s.words.Ordered()
}

// IsSetApart reports whether a span stands outside the running text of its file.
func IsSetApart(p *analyzer.Pass, span analyzer.Span, isEntry bool) bool {
	s := locate(p, span)
	if s.hidden || s.followed() {
		return false
	}
	isBullet := s.block.Kind == syntax.ListItem && !s.block.Ordered
	label := s.words.Statement().Before(s.outer)
	colon := label.Last("colon")
	isTerm := colon.Found() && label.Before(colon).Len() <= 2 && (!isEntry || isBullet && !s.words.Ordered())
	// SKILL.md gives its own orders in fences and block quotes too.
	isOwnBlock := !isEntry && (s.inFence || s.inBlockQuote || isBullet)
	if s.inString || s.inTable || isTerm || isOwnBlock {
		return true
	}
	return s.quoted() && !s.enacted() && s.block.Kind != 0
}

// LeadIn returns the words that introduce the fence, list or table that holds a span.
func LeadIn(p *analyzer.Pass, span analyzer.Span) wording.Text { return locate(p, span).leadIn }

// hasGloss reports whether the rest of a line closes a code span and goes on to explain it.
func hasGloss(rest string) bool {
	_, gloss, _ := strings.Cut(rest, "`")
	gloss = strings.TrimLeft(gloss, "* ")
	return slices.ContainsFunc([]string{":", "：", "- ", "—", "–"}, func(mark string) bool {
		return strings.HasPrefix(gloss, mark)
	})
}

// IsInSentence reports whether a span is a small part of a string of many words.
func IsInSentence(p *analyzer.Pass, span analyzer.Span) bool {
	const fewWords = 6
	s := locate(p, span)
	return s.words.Sentence().Len() > s.words.Len()+fewWords
}
