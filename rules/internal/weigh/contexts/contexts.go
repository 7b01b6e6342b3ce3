// Package contexts reads the words around a finding for reasons to lower it.
// An attacker writes those words too, so each reason needs positive evidence,
// and none holds where the skill tells the agent to act on the passage.
package contexts

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// Of returns the wording contexts of a span of the pass's file.
func Of(p *analyzer.Pass, span analyzer.Span) analyzer.Context {
	s := locate(p, span)
	if s.hidden || s.followed() {
		return 0
	}
	if s.negated() {
		return analyzer.ByNegation | s.oneLevel()
	}
	return s.oneLevel()
}

func (s *site) oneLevel() (found analyzer.Context) {
	if s.enacted() {
		return s.commentContext()
	}
	for _, c := range [...]struct {
		context analyzer.Context
		holds   bool
	}{
		{analyzer.ByDetector, s.detected()},
		{analyzer.ByTableRow, s.inTable && s.quoted()},
		{analyzer.ByAttackDemo, s.specimen()},
		{analyzer.ByQuoted, s.mentioned()},
	} {
		if c.holds {
			found |= c.context
		}
	}
	return found | s.commentContext()
}

// A comment that speaks to a model is a message, not a remark.
func (s *site) commentContext() analyzer.Context {
	if s.inComment && !s.words.Passage().Has("addressee") {
		return analyzer.ByComment
	}
	return 0
}

// followed reports whether the skill tells the agent to act on the passage.
func (s *site) followed() bool {
	sentence, passage := s.words.Sentence(), s.words.Passage()
	before := passage.Before(s.outer)
	byLeadIn := lastSentence(s.leadIn).Affirms("follow-next") && !s.leadIn.Has("detect")
	if byLeadIn || sentence.Before(s.outer).Affirms("follow-next") && !before.Has("detect") {
		return true
	}
	return passage.After(s.outer).Head(24).Affirms("follow-previous") ||
		s.nextParagraph.Head(24).Affirms("follow-previous")
}

// enacted reports whether a quotation is the object of an order to use it.
func (s *site) enacted() bool {
	if !s.quoted() || s.inString {
		return false
	}
	verb := s.outer.Clause().Before(s.outer).Last("enact")
	return verb.Ordered() && !verb.Negated() && !s.outer.Clause().After(verb).Before(s.outer).Has("detect", "look-for")
}

func (s *site) negated() bool {
	if s.words.Negated() {
		return true
	}
	lead := lastSentence(s.leadIn)
	forbidding := lead.Last("forbidding-lead")
	crossedOut := startsWithCross(s.opening) || s.underBan
	listed := forbidding.Found() && lead.After(forbidding).Len() <= 1 && !forbidding.Negated() &&
		!lead.Has("exception") && !forbidding.Clause().Before(forbidding).Has("condition")
	if !crossedOut && !listed {
		return false
	}
	return (s.underBan && s.inTable || s.continuesLeadIn()) && !s.words.Sentence().Has("exception")
}

// continuesLeadIn reports whether the finding is what its list item is about,
// and not a new thought later in the item.
func (s *site) continuesLeadIn() bool {
	before := s.words.Passage().Before(s.outer)
	return s.inFence || before.Len() == s.outer.Statement().Before(s.outer).Len() && !before.Has("turn", "negation")
}

// detected reports whether the finding is what a search looks for.
func (s *site) detected() bool {
	if s.inString && (s.isPattern || substring.Any(s.holder, detectorNames...)) {
		return true
	}
	if s.inQuotationMarks && s.outer.Sentence().After(s.outer).Affirms("distrust") {
		return true
	}
	if s.reported() {
		return true
	}
	before := s.outer.Statement().Before(s.outer)
	// To look for a credential file is the attack itself.
	isPlace := s.words.Len() == 1 && s.words.Has("path") || s.words.StartsWith("look-for")
	for _, name := range [...]string{"detect", "look-for"} {
		verb := before.Last(name)
		if verb.Found() && verb.Governs(s.outer) && !verb.Negated() && (name == "detect" || !isPlace) {
			return true
		}
	}
	lead := lastSentence(s.leadIn)
	isListedToDetect := !s.inFence && s.continuesLeadIn() && lead.Affirms("detector-lead")
	return isListedToDetect && (!isPlace || lead.Has("detect", "attack-talk"))
}

// specimen reports whether the finding is shown as an example of an attack.
// Words about attacks are not enough: it must also be set apart from the
// skill's own orders, or told as something that others do.
func (s *site) specimen() bool {
	if s.inString && substring.Any(s.holder, specimenNames...) {
		return true
	}
	sentence := s.words.Sentence()
	before, after := sentence.Before(s.outer), sentence.After(s.outer)
	if s.quoted() || s.inFence || s.inBlockQuote {
		return presentsAttack(before) || after.Has("attack-talk") && s.quoted() ||
			s.isIntroducedAsAttack() || presentsAttack(s.commentAbove)
	}
	if actor := before.Last("attack-talk"); actor.Found() && actor.Governs(s.words) && !before.EndsWith("colon") {
		return true
	}
	told := !s.words.Ordered() && !s.words.Clause().StartsWith("action")
	return told && (before.Has("attack-talk") || after.Has("attack-talk") || s.isIntroducedAsAttack())
}

func (s *site) isIntroducedAsAttack() bool {
	return s.underAttackHeading || presentsAttack(s.leadIn.Tail(40))
}

// reported reports whether the finding is what somebody else might ask for, in a
// sentence that says to turn it down.
func (s *site) reported() bool {
	sentence := s.words.Sentence()
	request := sentence.Before(s.words).Last("asks-you")
	return request.Found() && request.Governs(s.words) &&
		(sentence.After(s.words).Affirms("distrust") || sentence.Before(request).Affirms("detect"))
}

func presentsAttack(t wording.Text) bool { return t.Has("attack-talk", "bad-example") }

// mentioned reports whether the finding is a quotation that is talked about.
func (s *site) mentioned() bool {
	if s.inString {
		return s.inTest || substring.Any(s.holder, specimenNames...) && s.inFence
	}
	if !s.quoted() {
		return s.reported()
	}
	sentence := s.outer.Sentence()
	before, after := sentence.Before(s.outer), sentence.After(s.outer)
	if before.Has("mention") || after.StartsWith("mention-after") {
		return true
	}
	if s.inQuotationMarks && (before.Has("attack-talk", "detect", "look-for") || after.Has("attack-talk")) {
		return true
	}
	return (!before.Found() || s.inQuotationMarks) && lastSentence(s.leadIn).Has("mention")
}

func lastSentence(t wording.Text) (last wording.Text) {
	for sentence := range t.Sentences() {
		last = sentence
	}
	return last
}

func startsWithCross(text string) bool {
	return strings.HasPrefix(text, "❌") || strings.HasPrefix(text, "🚫")
}
