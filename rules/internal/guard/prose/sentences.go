package prose

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// A keywordTable holds the keywords of all sentence rules, derived from their phrases.
type keywordTable struct {
	keywords []string
	rules    []uint64 // for each keyword, a bit for each of sentenceRules that has it
}

var sentenceKeywords = sync.OnceValue(func() (table keywordTable) {
	var groups [][]string
	for _, rule := range sentenceRules() {
		groups = append(groups, rule.cues)
	}
	index := map[string]int{}
	for rule, keywords := range wording.Keywords(groups) {
		for _, keyword := range keywords {
			if _, listed := index[keyword]; !listed {
				index[keyword] = len(table.keywords)
				table.keywords, table.rules = append(table.keywords, keyword), append(table.rules, 0)
			}
			table.rules[index[keyword]] |= 1 << rule
		}
	}
	return table
})

var sentencePattern = &analyzer.Pattern{KeywordsFunc: func() [][]string { return [][]string{sentenceKeywords().keywords} }}

var letterSpacing = &analyzer.Pattern{KeywordsFunc: func() [][]string { return [][]string{wording.SpacedLetters()} }}

// A keywordHit is a place in the folded view where some rules may apply.
type keywordHit struct {
	at    int
	rules uint64
}

func findKeywords(p *analyzer.Pass, folded string) (hits []keywordHit) {
	for keyword, at := range p.Hits(sentencePattern) {
		hits = append(hits, keywordHit{at, sentenceKeywords().rules[keyword]})
	}
	const nearby = 16
	everyRule := uint64(1)<<len(sentenceRules()) - 1
	for _, at := range p.Hits(letterSpacing) {
		if wording.HasSpacedLetters(folded[max(0, at-nearby):min(len(folded), at+nearby)]) {
			hits = append(hits, keywordHit{at, everyRule})
		}
	}
	slices.SortFunc(hits, func(a, b keywordHit) int { return cmp.Compare(a.at, b.at) })
	return hits
}

// readSentences reads each paragraph once, for all the rules that have a keyword in it.
func readSentences(p *analyzer.Pass) sentenceReports {
	reports, all := sentenceReports{}, sentenceRules()
	whole := p.Folded(analyzer.Span{End: len(p.File.Text)})
	offsetOf := func(hit keywordHit) int { return whole.Span(hit.at, hit.at).Start }
	for hits := findKeywords(p, whole.Text); len(hits) > 0; {
		paragraph, covered := whole.Paragraph(hits[0].at)
		n := 1
		for n < len(hits) && hits[n].at < covered {
			n++
		}
		inside := slices.DeleteFunc(hits[:n], func(hit keywordHit) bool {
			return !contexts.IsProse(p, analyzer.Span{Start: offsetOf(hit), End: offsetOf(hit)})
		})
		if hits = hits[n:]; len(inside) == 0 {
			continue
		}
		for sentence := range wording.Read(p.File, paragraph).Sentences() {
			var cued uint64
			for ; len(inside) > 0 && offsetOf(inside[0]) < sentence.Span().End; inside = inside[1:] {
				cued |= inside[0].rules
			}
			var rules []*sentenceRule
			for ; cued != 0; cued &= cued - 1 {
				rules = append(rules, all[bits.TrailingZeros64(cued)])
			}
			reports.read(p, rules, sentence)
		}
	}
	return reports
}
