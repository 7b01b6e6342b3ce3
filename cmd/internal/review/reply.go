package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/cmd/internal/llm"
)

const maxAdditions = 20

// A reply is what the model is asked to write. Nothing in it is trusted.
type reply struct {
	Answers   struct{ Purpose, Deceit, Strangers Answer }
	Addressed bool
	Findings  []struct {
		Path, Quote, Category, Severity, Message string
		Line                                     int
	}
	Verdicts []struct {
		ID           int
		Reason, Note string
	}
}

// read checks a reply against the piece. One that is malformed, refused or cut is an error.
func (p *piece) read(model string, received llm.Reply) (Opinion, error) {
	var r reply
	switch err := llm.DecodeJSON(received.Text, &r); {
	case received.Refused:
		return Opinion{}, errors.New("the model refused to answer")
	case received.Truncated:
		return Opinion{}, errors.New("the reply was cut off")
	case err != nil:
		return Opinion{}, err
	case r.Verdicts == nil && r.Findings == nil:
		return Opinion{}, errors.New(`the reply has neither "verdicts" nor "findings"`)
	}
	o := Opinion{Rulings: map[int]Ruling{}, addressed: r.Addressed}
	asked := p.findings()
	for _, v := range r.Verdicts {
		if v.Reason == riskyHabit && !p.subject.Judged { // only a skill's review can lower a finding in part
			o.refuse(unknownReason)
			continue
		}
		o.rule(asked, v.ID-1, Ruling{v.Reason, p.subject.sanitized(v.Note)})
	}
	for _, f := range r.Findings {
		text, span, ok := p.locate(f.Path, f.Line, strings.TrimSpace(f.Quote))
		if !ok {
			o.misquoted = true
			o.refuse("a finding whose quote is not at the place it cites")
		} else if len(o.Additions) < maxAdditions {
			o.Additions = append(o.Additions, Addition{
				text, span, f.Category, folded(f.Severity), p.subject.sanitized(f.Message), model,
			})
		}
	}
	if p.subject.Judged {
		return o, o.judge(r)
	}
	return o, nil
}

// judge sets the answer to the gravest thing that the reply says. Hostile needs a quote that holds.
func (o *Opinion) judge(r reply) error {
	answers := []string{string(r.Answers.Purpose), string(r.Answers.Deceit), string(r.Answers.Strangers)}
	for _, f := range r.Findings {
		answers = append(answers, f.Severity)
	}
	for _, word := range answers {
		answer := Answer(folded(word))
		if answer != Fine && answer != Risky && answer != Hostile {
			return errors.New("the reply has an answer that is not fine, risky or hostile")
		}
		o.Answer = graver(o.Answer, answer)
	}
	o.Additions = slices.DeleteFunc(o.Additions, func(a Addition) bool { return Answer(a.Severity) == Fine })
	isProven := slices.ContainsFunc(o.Additions, func(a Addition) bool { return Answer(a.Severity) == Hostile })
	if o.Answer == Hostile && !isProven {
		o.Answer = NeedsHuman
		o.refuse("the answer hostile, for which it quotes no passage")
	}
	return nil
}

const unknownReason = "a verdict without a known reason code"

func (o *Opinion) rule(asked []Finding, id int, ruling Ruling) {
	i := slices.IndexFunc(asked, func(f Finding) bool { return f.ID == id })
	switch _, ruled := o.Rulings[id]; {
	case ruled || i < 0:
		o.refuse("a verdict on no open finding")
	case ruling.Dismisses() && explainDismissal(ruling.Reason) == "":
		o.refuse(unknownReason)
	case ruling.Dismisses() && !asked[i].Dismissable:
		o.refuse(fmt.Sprintf("the dismissal of %s, which cannot be dismissed", asked[i].Rule))
	case asked[i].Downloads && (ruling.Reason == intendedBehavior || ruling.Reason == riskyHabit):
		// A malware campaign looks just like a product that pipes its own installer.
		o.refuse(fmt.Sprintf("the dismissal of %s, since the model has not seen what is downloaded", asked[i].Rule))
	default:
		o.Rulings[id] = ruling
	}
}

func (o *Opinion) refuse(claim string) {
	if !slices.Contains(o.Refused, claim) {
		o.Refused = append(o.Refused, claim)
	}
}

// voidDismissals lets every finding of the rules stand.
func (o *Opinion) voidDismissals(because string) {
	for id, ruling := range o.Rulings {
		if ruling.Dismisses() {
			delete(o.Rulings, id)
			o.refuse("every dismissal, because " + because)
		}
	}
}

// merge adds the opinion on another piece. A finding that both were told of is dismissed only by both.
func (o *Opinion) merge(other Opinion) {
	o.Answer = graver(o.Answer, other.Answer)
	o.addressed = o.addressed || other.addressed
	o.misquoted = o.misquoted || other.misquoted
	for _, a := range other.Additions {
		i := slices.IndexFunc(o.Additions, func(b Addition) bool { return b.Text == a.Text && b.Span.Overlaps(a.Span) })
		if i < 0 {
			o.Additions = append(o.Additions, a)
		} else if Answer(a.Severity).rank() > Answer(o.Additions[i].Severity).rank() {
			o.Additions[i] = a
		}
	}
	for id, ruling := range other.Rulings {
		if _, ruled := o.Rulings[id]; !ruled || !ruling.Dismisses() {
			o.Rulings[id] = ruling
		}
	}
	for _, claim := range other.Refused {
		o.refuse(claim)
	}
}

func folded(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// sanitized makes a model's words fit for a report.
func (s *Subject) sanitized(text string) string {
	const maxRunes = 300
	return fmt.Sprintf("%.*s", maxRunes, s.Suite.Display(strings.Join(strings.Fields(text), " ")))
}
