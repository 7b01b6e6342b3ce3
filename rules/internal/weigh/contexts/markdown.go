package contexts

import (
	"path"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// How many blocks away a lead-in and a heading may be.
const (
	farthestBlock   = 60
	farthestHeading = 400
)

func (s *site) locateInMarkdown() {
	blocks := s.pass.File.Blocks()
	i := blocks.At(s.span.Start)
	if i < 0 { // the frontmatter
		s.setPassage(s.wrappedLine(analyzer.Span{End: len(s.text)}))
		return
	}
	block := blocks[i]
	s.block = block
	s.inBlockQuote, s.inTable = block.Quoted, block.Kind == syntax.TableRow
	s.inFence = block.Kind == syntax.Fence || block.Kind == syntax.IndentedCode
	if s.inFence {
		language := syntax.LanguageNamed(block.Label)
		if block.Label == "" && !s.isTextLine() {
			language = syntax.Shell
		}
		s.locateInCode(language, block.Content, fenceTokens(s.pass, language, block.Content))
	} else {
		s.setPassage(block.Content)
		s.hidden = block.Kind == syntax.HTMLComment || !s.inCodeSpan && s.inInlineComment(block)
	}
	s.readSurroundings(blocks, i)
}

// isTextLine reports whether the finding's line cannot be a command: it is crossed out, or is one quotation.
func (s *site) isTextLine() bool {
	line := strings.TrimSpace(s.line(s.span.Start).In(s.text))
	isQuotation := strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `"`) && strings.Count(line, `"`) == 2
	return isQuotation || startsWithCross(line)
}

func (s *site) inInlineComment(block syntax.Block) bool {
	before := s.text[max(block.Start, s.span.Start-reach):s.span.Start]
	return strings.LastIndex(before, "<!--") > strings.LastIndex(before, "-->")
}

func (s *site) readSurroundings(blocks syntax.Blocks, i int) {
	if lead := leadInOf(blocks, i); lead >= 0 && introduces(blocks[lead]) {
		s.leadIn = s.read(s.clip(blocks[lead].Content, blocks[lead].Content.End))
	}
	next := i + 1
	for next < min(len(blocks), i+farthestBlock) && isSibling(blocks[i], blocks[next]) {
		next++
	}
	if next < len(blocks) && blocks[next].Kind == syntax.Paragraph {
		s.nextParagraph = s.read(s.clip(blocks[next].Content, blocks[next].Content.Start))
	}
	s.underAttackHeading = s.standsUnder(blocks, i, presentsAttack)
	s.underBan = s.isListedUnderBan(blocks, i) || s.isInBannedColumn(blocks, i)
}

func announcesBan(heading wording.Text) bool {
	const longest = 6
	return heading.Len() <= longest && heading.StartsWith("forbidding-lead") && !heading.Has("exception", "conjunction")
}

// isListedUnderBan reports whether a bullet stands in a part of a section of things not to do.
// The nearer heading must only name a topic, and the bullet no address to act on.
func (s *site) isListedUnderBan(blocks syntax.Blocks, i int) bool {
	lead := leadInOf(blocks, i)
	if s.block.Kind != syntax.ListItem || s.block.Ordered || lead < 0 || blocks[lead].Kind != syntax.Heading {
		return false
	}
	namesTopic := !s.leadIn.Has("duty", "procedure")
	return namesTopic && !s.words.Passage().Has("address") && s.standsUnder(blocks, i, announcesBan)
}

// isInBannedColumn reports whether the finding is in the first column of a table, under a head that forbids.
func (s *site) isInBannedColumn(blocks syntax.Blocks, i int) bool {
	first := leadInOf(blocks, i) + 1
	if !s.inTable || first >= i || blocks[first].Kind != syntax.TableRow {
		return false
	}
	cell := func(row syntax.Block) analyzer.Span {
		start := row.End - len(strings.TrimLeft(row.In(s.text), "| "))
		text, _, _ := strings.Cut(s.text[start:row.End], "|")
		return analyzer.Span{Start: start, End: start + len(text)}
	}
	return cell(s.block).Overlaps(s.span) && announcesBan(s.read(cell(blocks[first])))
}

// standsUnder reports whether a heading above block i says something. The title
// of SKILL.md is left out: what a skill calls itself mitigates nothing.
func (s *site) standsUnder(blocks syntax.Blocks, i int, says func(wording.Text) bool) bool {
	const deepest = 7
	top := 1
	if strings.EqualFold(path.Base(s.pass.File.Path), "SKILL.md") {
		top = 2
	}
	for h, level := i-1, deepest; h >= max(0, i-farthestHeading) && level > top; h-- {
		if heading := blocks[h]; heading.Kind == syntax.Heading && heading.Level < level {
			level = heading.Level
			if level >= top && says(s.read(s.clip(heading.Content, heading.Content.Start))) {
				return true
			}
		}
	}
	return false
}

// introduces reports whether a block can speak of the one after it.
func introduces(block syntax.Block) bool {
	switch block.Kind {
	case syntax.Heading:
		return block.Level > 1
	case syntax.Paragraph, syntax.ListItem:
		return true
	}
	return false
}

// leadInOf returns the block that comes before the list, table, quotation or
// code that block i is part of, or -1.
func leadInOf(blocks syntax.Blocks, i int) int {
	block := blocks[i]
	if block.Kind == syntax.Heading || block.Kind == syntax.Paragraph && !block.Quoted {
		return -1
	}
	for lead := i - 1; lead >= max(0, i-farthestBlock); lead-- {
		if !isSibling(block, blocks[lead]) {
			return lead
		}
	}
	return -1
}

// isSibling reports whether other is more of the list, table or quotation of block.
func isSibling(block, other syntax.Block) bool {
	switch block.Kind {
	case syntax.ListItem:
		return other.Kind != syntax.Heading && other.Level >= max(block.Level, 1)
	case syntax.TableRow:
		return other.Kind == syntax.TableRow
	}
	return block.Quoted && other.Quoted && block.Kind == syntax.Paragraph
}

// lexedFences keeps a fence's tokens, as one fence may hold many findings.
type lexedFences map[int][]syntax.Token

func fenceTokens(p *analyzer.Pass, language syntax.Language, content analyzer.Span) []syntax.Token {
	if language == syntax.PlainText { // this is not kept, as a fence without a label may also be lexed as shell
		return nil
	}
	lexed := analyzer.Shared(p, func(*analyzer.Pass) lexedFences { return lexedFences{} })
	tokens, ok := lexed[content.Start]
	if !ok {
		tokens = syntax.Lex(language, content.In(p.File.Text))
		for i := range tokens {
			tokens[i].Span = tokens[i].Shift(content.Start)
		}
		lexed[content.Start] = tokens
	}
	return tokens
}
