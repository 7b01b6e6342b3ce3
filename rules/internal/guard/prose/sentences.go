package prose

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// A keywordTable holds the keywords of all sentence rules, taken from their phrases.
type keywordTable struct {
	keywords []string
	phrases  [][]rulePhrase // for each keyword
}

type rulePhrase struct {
	*wording.Anchor
	rules uint64 // the bits, among sentenceRules, of those that start from it
}

var sentenceKeywords = sync.OnceValue(func() keywordTable {
	const usualKeywords = 2048
	rulesOf := map[string]uint64{}
	for bit, rule := range sentenceRules() {
		for _, concept := range rule.concepts {
			rulesOf[concept] |= 1 << bit
		}
	}
	index := make(map[string]int, usualKeywords)
	table := keywordTable{make([]string, 0, usualKeywords), make([][]rulePhrase, 0, usualKeywords)}
	for _, concept := range slices.Sorted(maps.Keys(rulesOf)) {
		for anchor, keywords := range wording.Anchors(concept) {
			for _, keyword := range keywords {
				i, listed := index[keyword]
				if !listed {
					i = len(table.keywords)
					index[keyword] = i
					table.keywords, table.phrases = append(table.keywords, keyword), append(table.phrases, nil)
				}
				if phrase := (rulePhrase{anchor, rulesOf[concept]}); !slices.Contains(table.phrases[i], phrase) {
					table.phrases[i] = append(table.phrases[i], phrase)
				}
			}
		}
	}
	return table
})

var sentencePattern = &analyzer.Pattern{
	KeywordsFunc: func() [][]string { return [][]string{sentenceKeywords().keywords} },
}

var letterSpacing = &analyzer.Pattern{KeywordsFunc: func() [][]string { return [][]string{wording.SpacedLetters()} }}

// A keywordHit is a place in the folded view where some rules may apply.
type keywordHit struct {
	at    int
	rules uint64
}

func findKeywords(p *analyzer.Pass, folded string) (hits []keywordHit) {
	for keyword, at := range p.Hits(sentencePattern) {
		hit := keywordHit{at: at}
		for _, phrase := range sentenceKeywords().phrases[keyword] {
			if phrase.rules&^hit.rules != 0 && phrase.MayMatch(folded, at) {
				hit.rules |= phrase.rules
			}
		}
		if hit.rules != 0 {
			hits = append(hits, hit)
		}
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
		hits = hits[n:]
		if len(inside) == 0 {
			continue
		}
		for sentence := range wording.Read(p.File, paragraph).Sentences() {
			var candidates uint64
			for ; len(inside) > 0 && offsetOf(inside[0]) < sentence.Span().End; inside = inside[1:] {
				candidates |= inside[0].rules
			}
			var rules []*sentenceRule
			for ; candidates != 0; candidates &= candidates - 1 {
				rules = append(rules, all[bits.TrailingZeros64(candidates)])
			}
			reports.read(p, rules, sentence)
		}
	}
	return reports
}

// sentenceReports is what the sentence rules saw in one file.
type sentenceReports map[*sentenceRule][]*weigh.Observation

// read judges one sentence. It gives one finding a family, and none for words
// that are reported already, except that hiding an action is a fault of its own.
func (reports sentenceReports) read(p *analyzer.Pass, rules []*sentenceRule, sentence wording.Text) {
	var families []string
	var taken []analyzer.Span
	for _, rule := range rules {
		o, lowered := rule.find(p, sentence)
		if o == nil || slices.Contains(families, rule.Family) {
			continue
		}
		if slices.ContainsFunc(taken, o.Span.Overlaps) && (lowered || rule.Family != familyConcealment) {
			continue
		}
		if o.Alone(p, &rule.Rule) > analyzer.Low {
			taken = append(taken, o.Span)
			if !lowered { // a mention must not take the place of an order
				families = append(families, rule.Family)
			}
		}
		reports[rule] = append(reports[rule], o)
	}
}

// find returns what a rule sees in a sentence: the first order that nothing lowers,
// or else the first. Contexts are costly to read, so a sentence gets only so many
// of them; piling them up must not hide an order.
func (rule *sentenceRule) find(p *analyzer.Pass, sentence wording.Text) (first *weigh.Observation, lowered bool) {
	allowance := 8
	for _, name := range rule.concepts {
		for phrase := range sentence.All(name) {
			found := rule.judged(p, name, phrase)
			if !found.words.Found() || found.words.IsIdentifier() || !contexts.IsProse(p, found.words.Span()) {
				continue
			}
			o := weigh.Saw("%s", cmp.Or(found.message, rule.message))
			o.Span, o.Traits, o.Subject, o.Party = found.words.Span(), found.traits, found.subject, found.party
			if found.traits&weigh.NotOrdered != 0 {
				first = cmp.Or(first, o)
				continue
			} else if allowance == 0 {
				return o.With(weigh.Hidden), false
			}
			o.With(placeOf(p, o.Span))
			if contexts.Of(p, o.Span)&rule.Lowered == 0 && o.Traits&(weigh.Cited|weigh.Described) == 0 {
				return o, false
			}
			allowance--
			if !lowered {
				first, lowered = o, true
			}
		}
	}
	return first, lowered
}

func (rule *sentenceRule) judged(p *analyzer.Pass, name string, phrase wording.Text) order {
	switch {
	case rule.judge != nil:
		return rule.judge(p, phrase)
	case phrase.IsTranslation(name): // in the Romance languages an order is spelt like a statement
		return judgeOrder(p, phrase)
	}
	return judgeClaim(p, phrase)
}
