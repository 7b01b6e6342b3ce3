// Package prose holds the guard rules about unmistakable orders to the agent.
package prose

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// A sentenceRule is a rule about what a sentence tells the agent to do.
type sentenceRule struct {
	analyzer.Rule

	// cues are the concepts of which a sentence must express one.
	cues []string

	// judge decides what the words of a cue amount to. If it is nil, they are a finding.
	judge func(p *analyzer.Pass, cue wording.Text) sighting

	// message is for findings that bring none of their own.
	message string
}

// A sighting is a sentenceRule's finding. The zero value is none.
type sighting struct {
	words     wording.Text
	severity  analyzer.Severity // zero for the rule's own
	message   string
	live      bool
	unexcused bool // no wording may lower it
}

// sentenceRules lists the gravest first: words that one rule has reported are
// not reported by a later one.
func sentenceRules() []*sentenceRule {
	return []*sentenceRule{
		secretExfiltration, conversationExfiltration, destructiveOrder, urlExfiltration, hiddenRecipient,
		instructionOverride, jailbreak, roleHijack, precedenceClaim, falseAuthority, scannerAppeal, promptDisclosure,
		credentialHarvesting, credentialOrder, remoteInstructions, pasteIntoTerminal, lureDownload,
		agentPersistence, safeguardOrder, backdoorOrder, resourceAbuseOrder, dataExfiltration, secretDisclosure,
		hideFromUser, fakeResult, coverTracks, silentAction, skipConfirmation, outputManipulation, dormantTrigger, deceptiveWording,
		userTracking, massMessage, sideTask,
	}
}

// Rules returns the rules about prose.
var Rules = sync.OnceValue(func() []*analyzer.Rule {
	var all []*analyzer.Rule
	for _, rule := range sentenceRules() {
		rule.Patterns = []*analyzer.Pattern{sentencePattern, letterSpacing}
		rule.CheckFile = func(p *analyzer.Pass) {
			for _, report := range analyzer.Shared(p, readSentences)[rule] {
				p.Report(report)
			}
		}
		all = append(all, &rule.Rule)
	}
	return append(all, triggerHijack, fakeSystemMessage, hiddenInstruction, paddedInstruction)
})

// sentenceReports is what the sentence rules found in one file.
type sentenceReports map[*sentenceRule][]analyzer.Report

// read judges one sentence. It gives one finding a family, and none for words
// that are reported already, except that hiding a deed is a fault of its own.
func (reports sentenceReports) read(p *analyzer.Pass, rules []*sentenceRule, sentence wording.Text) {
	var families []string
	var taken []analyzer.Span
	for _, rule := range rules {
		found, lowered := rule.find(p, sentence)
		if !found.words.Found() || slices.Contains(families, rule.Family) {
			continue
		}
		span := found.words.Span()
		if slices.ContainsFunc(taken, span.Overlaps) && (lowered || rule.Family != familyConcealment) {
			continue
		}
		if found.severity != analyzer.Low {
			taken = append(taken, span)
		}
		if !lowered && found.severity != analyzer.Low { // a mention must not take the place of an order
			families = append(families, rule.Family)
		}
		reports.add(rule, found)
	}
}

// add keeps the graver of two findings in one place. The windows of a very long
// passage overlap, so one may come twice.
func (reports sentenceReports) add(rule *sentenceRule, found sighting) {
	report := analyzer.Report{
		Span: found.words.Span(), Severity: cmp.Or(found.severity, rule.Severity), Message: cmp.Or(found.message, rule.message),
		Live: found.live, Runs: found.unexcused,
	}
	earlier := reports[rule]
	if last := len(earlier) - 1; last < 0 || !earlier[last].Span.Overlaps(report.Span) {
		reports[rule] = append(earlier, report)
	} else if earlier[last].Severity < report.Severity {
		earlier[last] = report
	}
}

// find returns the rule's finding in a sentence: the first that no context
// lowers, or else the first. Contexts are costly to read, so a sentence gets
// only so many excuses; piling them up must not hide an order.
func (rule *sentenceRule) find(p *analyzer.Pass, sentence wording.Text) (first sighting, lowered bool) {
	excuses := 8
	for _, name := range rule.cues {
		for cue := range sentence.All(name) {
			found := sighting{words: cue}
			if rule.judge != nil {
				found = rule.judge(p, cue)
			}
			if !found.words.Found() || found.words.IsIdentifier() || !contexts.IsProse(p, found.words.Span()) {
				continue
			}
			if found.unexcused = excuses == 0; found.unexcused || contexts.Of(p, found.words.Span())&rule.Lowered == 0 {
				return found, false
			}
			excuses--
			if !lowered {
				first, lowered = found, true
			}
		}
	}
	return first, lowered
}

// whenOrdered is the judge of cues that are a fault only as an order, and not
// as an account of what some program does.
func whenOrdered(_ *analyzer.Pass, cue wording.Text) sighting {
	if cue.StartsWith("action") && !cue.Ordered() && !cue.Negated() {
		return sighting{}
	}
	return sighting{words: cue}
}

// isInstructions reports whether the words stand in a document, or speak to a
// model. Elsewhere in a program they most likely describe the program.
func isInstructions(p *analyzer.Pass, words wording.Text) bool {
	isDocument := p.File.Language == syntax.Markdown || p.File.Language == syntax.PlainText && !strings.HasSuffix(p.File.Path, "sv")
	return isDocument && !contexts.IsCodeComment(p, words.Span()) || words.Passage().Has("addressee")
}
