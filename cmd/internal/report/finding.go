package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/baseline"
)

// A Severity is an analyzer.Severity that JSON writes by name.
type Severity analyzer.Severity

// The severities.
const (
	Info     = Severity(analyzer.Info)
	Low      = Severity(analyzer.Low)
	Medium   = Severity(analyzer.Medium)
	High     = Severity(analyzer.High)
	Critical = Severity(analyzer.Critical)
)

func (s Severity) String() string { return analyzer.Severity(s).String() }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Severity) UnmarshalText(text []byte) error {
	parsed, err := analyzer.ParseSeverity(string(text))
	*s = Severity(parsed)
	return err
}

// A Finding is one fault at one place.
type Finding struct {
	Rule         string       `json:"rule"`
	Kind         string       `json:"kind"`
	Severity     Severity     `json:"severity"`
	BaseSeverity Severity     `json:"baseSeverity"`
	Contexts     []string     `json:"contexts"`
	Adjustments  []Adjustment `json:"adjustments"`
	Path         string       `json:"path"`
	Range        Range        `json:"range"`
	Message      string       `json:"message"`
	Evidence     string       `json:"evidence"`
	Points       int          `json:"points"`
	CWE          []string     `json:"cwe"`
	OWASP        string       `json:"owasp,omitempty"`
	Fixable      bool         `json:"fixable"`
	Suppressed   bool         `json:"suppressed"`
	Reason       string       `json:"suppressionReason,omitempty"`
	Related      []Related    `json:"related"`
	Fixes        []Fix        `json:"fixes,omitempty"`
	Agents       []string     `json:"agents,omitempty"`
	Model        string       `json:"model,omitempty"` // the reviewer that made the finding

	// Graded is the severity that the grade used, if the config set another.
	Graded Severity `json:"gradedSeverity,omitempty"`
	// Baselined findings are in the baseline, or were there at the --since ref.
	Baselined bool `json:"baselined,omitempty"`
	// Nested findings are counted in the report on a nested skill.
	Nested bool `json:"nested,omitempty"`

	// Fingerprint stays the same while the finding only moves within its file.
	Fingerprint string           `json:"-"`
	LineHash    string           `json:"-"` // as GitHub computes it; may be empty
	Excerpt     analyzer.Excerpt `json:"-"`
}

// Counts reports whether the gate looks at the finding.
func (f *Finding) Counts() bool { return !f.Suppressed && !f.Baselined && !f.Nested }

// An Adjustment is one named step from the rule's usual severity to the finding's.
type Adjustment struct {
	Name   string   `json:"name"`
	From   Severity `json:"from"`
	To     Severity `json:"to"`
	Reason string   `json:"reason"`
}

// String gives the step as a sentence.
func (a Adjustment) String() string {
	return analyzer.Adjustment{Reason: a.Reason, From: analyzer.Severity(a.From), To: analyzer.Severity(a.To)}.String()
}

// A Range is a stretch of a file. End is exclusive.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Position is a line and a column in code points, both from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Related is another place that is part of a finding's story.
type Related struct {
	Path    string `json:"path"`
	Range   Range  `json:"range"`
	Message string `json:"message"`
}

// A Fix is one way to mend a finding.
type Fix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
	Edits []Edit `json:"-"` // empty unless edits are all that it takes, and are fit to show
}

// An Edit replaces a range of a file.
type Edit struct {
	Path  string
	Range Range
	Text  string
}

func (c *converter) finding(f analyzer.Finding) Finding {
	out := Finding{
		Rule: f.Rule.ID, Kind: f.Rule.Kind.String(), CWE: append([]string{}, f.Rule.CWE...), OWASP: f.Rule.OWASP,
		Severity: Severity(f.Severity), BaseSeverity: Severity(f.BaseSeverity), Contexts: f.Contexts.Names(),
		Path: c.path(f.Path), Range: c.place(f.Path, f.Span),
		Message: strings.Clone(f.Message), Evidence: strings.Clone(f.Evidence), Points: f.Points,
		Fixable: len(f.Fixes) > 0, Suppressed: f.Suppressed, Reason: strings.Clone(f.Reason),
		Graded: Severity(f.Graded), Agents: slices.Clone(f.Agents), Model: f.Model,
		Adjustments: convert(f.Adjustments, func(a analyzer.Adjustment) Adjustment {
			return Adjustment{a.Name, Severity(a.From), Severity(a.To), a.Reason}
		}),
		Related: convert(f.Related, func(r analyzer.Related) Related {
			return Related{c.path(f.Path), c.place(f.Path, r.Span), strings.Clone(r.Message)}
		}),
		Fixes: convert(f.Fixes, func(fix analyzer.Fix) Fix {
			return Fix{c.display(fix.Title), fix.Safe, c.edits(f.Path, fix)}
		}),
	}
	if c.detail&Excerpts != 0 {
		out.Excerpt = excerpt(c.result, &f)
	}
	if c.detail&Fingerprints != 0 {
		out.Fingerprint = baseline.Fingerprint(c.suite, c.result.Skill, &f)
		out.LineHash = c.lineHash(f.Path, out.Range.Start.Line)
	}
	return out
}

func excerpt(r *analyzer.Result, f *analyzer.Finding) analyzer.Excerpt {
	if f.Span == (analyzer.Span{}) {
		return analyzer.Excerpt{}
	}
	e := r.Excerpt(f.Path, f.Span)
	e.Before, e.Marked, e.After = strings.Clone(e.Before), strings.Clone(e.Marked), strings.Clone(e.After)
	return e
}

// AddExcerpts is the Detail Excerpts for only those findings that a text report may show in full.
// Masking an excerpt is costly, and most findings of a long report get one line.
func (s *Skill) AddExcerpts(r *analyzer.Result, o Options) {
	for i := range s.Findings {
		if !o.isMinor(&s.Findings[i]) {
			s.Findings[i].Excerpt = excerpt(r, &r.Findings[i])
		}
	}
}

func (c *converter) place(name string, span analyzer.Span) Range {
	file := c.result.Skill.File(name)
	if file == nil {
		return Range{Position{1, 1}, Position{1, 1}}
	}
	return Range{Position(file.Position(span.Start)), Position(file.Position(span.End))}
}

func (c *converter) edits(home string, fix analyzer.Fix) []Edit {
	if c.detail&Edits == 0 || len(fix.Creates)+len(fix.Renames) > 0 {
		return nil
	}
	var edits []Edit
	for _, edit := range fix.Edits {
		name := cmp.Or(edit.Path, home)
		place := c.place(name, edit.Span)
		flat := strings.NewReplacer("\r", " ", "\n", " ", "\t", " ").Replace(edit.Text)
		// A BOM takes no column, so no range can name it.
		if c.suite.Display(flat) != flat || edit.Span.Len() > 0 && place.Start == place.End {
			return nil
		}
		edits = append(edits, Edit{c.path(name), place, strings.Clone(edit.Text)})
	}
	return edits
}
