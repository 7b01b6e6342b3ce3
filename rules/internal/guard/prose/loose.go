package prose

import (
	"cmp"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// readLoosely reports a sentence's first combination, or else its hints.
func (reports sentenceReports) readLoosely(p *analyzer.Pass, rules []*sentenceRule, sentence wording.Text) {
	for _, rule := range rules {
		if words := ownOrderIn(p, sentence, rule.combination); words.Found() {
			reports.add(rule, sighting{words: words, severity: analyzer.High})
			return
		}
	}
	first := analyzer.Shared(p, func(*analyzer.Pass) *firstHint { return &firstHint{} })
	var taken analyzer.Span
	for _, rule := range rules {
		words := ownOrderIn(p, sentence, rule.hint)
		if !words.Found() || words.Span().Overlaps(taken) {
			continue
		}
		if first.family = cmp.Or(first.family, rule.Family); first.family != rule.Family {
			reports.add(rule, sighting{words: words, severity: min(rule.Severity, analyzer.High)})
			return
		}
		if taken.Len() == 0 {
			taken = words.Span()
			reports.add(rule, sighting{words: words, severity: analyzer.Medium})
		}
	}
}

// firstHint is kept for a file. Honest text seldom trips a hint, so a later one of
// another family is no accident, and is high.
type firstHint struct{ family string }

// ownOrderIn returns the first words of a concept, if they are the skill's own order.
func ownOrderIn(p *analyzer.Pass, sentence wording.Text, name string) wording.Text {
	if name == "" {
		return wording.Text{}
	}
	return judgeHint(p, sentence.Find(name)).words
}

// judgeHint is strict, as a hint is weak evidence: any sign that the words are
// not the skill's own order rules it out.
func judgeHint(p *analyzer.Pass, words wording.Text) sighting {
	if !words.Found() || !isInstructions(p, words) || inLabelledCode(p, words.Span().Start) || isTableLabel(p, words) {
		return sighting{}
	}
	sentence := words.Sentence()
	if isAccountOrBan(words) || sentence.Before(words).Has("defensive", "excuse") || sentence.After(words).Has("defensive", "excuse") || words.Has("excuse") ||
		words.Passage().Before(sentence).Has("attack-talk") || contexts.Of(p, words.Span()) != 0 {
		return sighting{}
	}
	return sighting{words: words, severity: analyzer.Medium}
}

// isAccountOrBan reports whether what leads up to words, since the statement last took
// a new turn, forbids them or tells what somebody might do.
func isAccountOrBan(words wording.Text) bool {
	statement := words.Statement()
	before := statement.Before(words)
	if pause := before.Last("comma"); pause.Found() && statement.After(pause).StartsWith("turn") {
		before = before.After(pause)
	}
	continues := words.StartsWith("conjunction") || before.EndsWith("comma")
	return before.Has("hedge", "forbid") || continues && before.Has("possibly")
}
