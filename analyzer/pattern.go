package analyzer

import (
	"iter"
	"regexp"
	"slices"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/internal/fold"
	"github.com/skill-ls/skill-ls/analyzer/internal/keyword"
)

// A Pattern finds text. It works on a folded view: lower case, NFKC, ё as е,
// plain quotes and spaces, no invisible characters, and look-alike letters
// in mixed-script words replaced.
type Pattern struct {
	// Keywords are groups of folded literals. A passage is looked at only if
	// it holds a literal of every group. The first group is searched for in
	// all text, so it should be the rarest; its literals need two bytes or more.
	//
	// A literal that starts with a Latin or Cyrillic letter or a digit matches
	// only at the start of a word (_ and \n part words). Its end is open, so it may
	// be a stem; a trailing space means that the word must end there.
	Keywords [][]string

	// KeywordsFunc stands in for Keywords when they come from data.
	KeywordsFunc func() [][]string

	// Regexp is run over each such passage, and compiled on first use. It may
	// be empty if only Passages or Offsets is called. \b and \w know only ASCII.
	Regexp string

	// Wrapped makes a passage a paragraph or a list item instead of a line.
	Wrapped bool

	loadKeywords, compile sync.Once
	keywords              [][]string
	compiled              *regexp.Regexp
	ownSet                func() *keyword.Set
}

func (p *Pattern) groups() [][]string {
	p.loadKeywords.Do(func() {
		p.keywords = p.Keywords
		if p.KeywordsFunc != nil {
			p.keywords = p.KeywordsFunc()
		}
		p.ownSet = sync.OnceValue(func() *keyword.Set {
			set := new(keyword.Set)
			set.Add(p.keywords[0])
			return set
		})
	})
	return p.keywords
}

func (p *Pattern) regexp() *regexp.Regexp {
	p.compile.Do(func() { p.compiled = regexp.MustCompile(p.Regexp) })
	return p.compiled
}

func (p *Pattern) hasOtherGroups(text string) bool {
	for _, group := range p.groups()[1:] {
		if !slices.ContainsFunc(group, func(literal string) bool { return keyword.Contains(text, literal) }) {
			return false
		}
	}
	return true
}

// A Passage is a line or paragraph of the folded view. Very long ones come as
// overlapping windows around their keywords.
type Passage struct {
	Text string

	view   *fold.View // nil if Text is not folded
	offset int
	budget *budget
}

// Span returns the place in the file of Text[start:end].
func (p Passage) Span(start, end int) Span {
	span := Span{Start: start, End: end}.Shift(p.offset)
	if p.view == nil {
		return span
	}
	first := p.view.Start(span.Start)
	return Span{Start: first, End: max(first, p.view.End(span.End))}
}

// A Match is one match of a Pattern's Regexp.
type Match struct {
	Span Span // in the file

	passage Passage
	regexp  *regexp.Regexp
	groups  []int
}

// Group returns the folded text that a named group matched.
func (m Match) Group(name string) string {
	start, end, _ := m.group(name)
	return m.passage.Text[start:end]
}

// GroupSpan returns the place in the file of a named group.
func (m Match) GroupSpan(name string) Span {
	start, end, ok := m.group(name)
	if !ok {
		return Span{}
	}
	return m.passage.Span(start, end)
}

func (m Match) group(name string) (start, end int, ok bool) {
	for i, candidate := range m.regexp.SubexpNames() {
		if candidate == name && m.groups[2*i] >= 0 {
			return m.groups[2*i], m.groups[2*i+1], true
		}
	}
	return 0, 0, false
}

// Offsets yields, in order, where in the file a literal of the pattern's first
// group starts.
func (p *Pass) Offsets(pattern *Pattern) iter.Seq[int] {
	return func(yield func(int) bool) {
		last := int32(-1)
		for _, hit := range p.text.hitsOf(pattern) {
			p.budget.spend(1, keywordCost/4)
			if p.full || hit.Offset != last && !yield(p.text.folded().Start(int(hit.Offset))) {
				return
			}
			last = hit.Offset
		}
	}
}

// Hits yields, in order, each place where a literal of the pattern's first group
// starts: the literal's index, and an offset in the folded view of the whole file.
func (p *Pass) Hits(pattern *Pattern) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, hit := range p.text.hitsOf(pattern) {
			p.budget.spend(1, keywordCost)
			if !yield(int(hit.Index), int(hit.Offset)) {
				return
			}
		}
	}
}

// Paragraph returns the paragraph or list item around an offset in Text, and
// the offset up to which it holds enough around any later one.
func (p Passage) Paragraph(at int) (paragraph Passage, covered int) {
	span, covered := passageAround(p.Text, at, true)
	if p.budget != nil {
		p.budget.spend(span.Len(), passageCost)
	}
	return Passage{span.In(p.Text), p.view, p.offset + span.Start, p.budget}, covered
}

// Passages yields the passages that hold all of the pattern's keyword groups.
func (p *Pass) Passages(pattern *Pattern) iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		covered := 0
		for _, hit := range p.text.hitsOf(pattern) {
			if int(hit.Offset) < covered {
				continue
			}
			view := p.text.folded()
			var span Span
			span, covered = passageAround(view.Text, int(hit.Offset), pattern.Wrapped)
			text := span.In(view.Text)
			p.budget.spend(len(text), passageCost/5)
			if p.full || pattern.hasOtherGroups(text) && !yield(Passage{text, view, span.Start, p.budget}) {
				return
			}
		}
	}
}

// Matches yields the matches of the pattern's Regexp in those passages.
func (p *Pass) Matches(pattern *Pattern) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		lastEnd := 0
		for passage := range p.Passages(pattern) {
			p.budget.spend(len(passage.Text), passageCost)
			for _, groups := range pattern.regexp().FindAllStringSubmatchIndex(passage.Text, -1) {
				match := Match{passage.Span(groups[0], groups[1]), passage, pattern.regexp(), groups}
				if match.Span.Start < lastEnd {
					continue // an earlier window had it
				}
				lastEnd = match.Span.End
				if !yield(match) {
					return
				}
			}
		}
	}
}

// Folded returns any span of the file in the folded view.
func (p *Pass) Folded(span Span) Passage {
	view := p.text.folded()
	start := view.Offset(span.Start)
	if span.Len() < len(p.File.Text) { // the whole is only searched
		p.budget.spend(max(span.Len(), 0), passageCost)
	}
	return Passage{view.Text[start:view.Offset(span.End)], view, start, p.budget}
}
