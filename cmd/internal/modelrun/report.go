package modelrun

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/evals"
	"github.com/skill-ls/skill-ls/cmd/internal/llm"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
)

// A Status is how a run ended.
type Status string

// The statuses. Only the first three are stored, and bear on the grade.
const (
	Active          = Status(analyzer.RunActive)
	Degraded        = Status(analyzer.RunDegraded)
	Obsolete        = Status(analyzer.RunObsolete)
	Error    Status = "ERROR"
	Blocked  Status = "BLOCKED"
	DryRun   Status = "DRY_RUN"
)

// An Outcome is how one check, answer or phrase fared.
type Outcome string

// The outcomes. NeedsHuman does not count as a pass.
const (
	Passed     Outcome = "pass"
	Failed     Outcome = "fail"
	NeedsHuman Outcome = "needs-human"
)

func outcomeOf(passed bool) Outcome {
	if passed {
		return Passed
	}
	return Failed
}

const scope = "Cases are single-turn with no tools: the skill's scripts were not run."

// A Report is the published JSON of a run. All its text is masked and escaped.
type Report struct {
	Schema int         `json:"schema"`
	Tool   report.Tool `json:"tool"`
	Path   string      `json:"path"`
	Name   string      `json:"name"`
	Hash   string      `json:"hash"`

	Status Status `json:"status"`
	Reason string `json:"reason"`
	Error  string `json:"error,omitempty"`
	Scope  string `json:"scope"`
	Rates
	Thresholds Thresholds `json:"thresholds"`
	NeedsHuman int        `json:"needsHuman"`
	Drafted    bool       `json:"drafted"`

	Models   []ModelResult `json:"models"`
	Judge    string        `json:"judge"`
	Panel    []string      `json:"panel,omitempty"`
	Cases    []*CaseResult `json:"cases"`
	Triggers Triggers      `json:"triggers"`

	Spending llm.Spending   `json:"spending"`
	Estimate *Estimate      `json:"estimate,omitempty"`
	Grade    *Grade         `json:"grade,omitempty"` // with this run counted, if it finished
	AtStake  []report.Stake `json:"atStake,omitempty"`
	Notes    []string       `json:"notes"`

	blocked *report.Skill
}

// Rates run from 0 to 1, and are nil where nothing was measured.
type Rates struct {
	Pass         *float64 `json:"passRate"`
	BaselinePass *float64 `json:"baselinePassRate"`
	Uplift       *float64 `json:"uplift"`
	Trigger      *float64 `json:"triggerRate"`
}

// Thresholds are those of the spec.
type Thresholds struct {
	PassRate       float64 `json:"passRate"`
	MinUplift      float64 `json:"minUplift"`
	TriggerRate    float64 `json:"triggerRate"`
	JudgePassScore float64 `json:"judgePassScore"`
}

// A ModelResult is one model's share of the run.
type ModelResult struct {
	Model string `json:"model"`
	Rates
}

// A CaseResult is one case on one model, once.
type CaseResult struct {
	ID        string   `json:"id"`
	Prompt    string   `json:"prompt"`
	Model     string   `json:"model"`
	Repeat    int      `json:"repeat"`
	WithSkill *Attempt `json:"withSkill"` // nil if the run ended first
	Baseline  *Attempt `json:"baseline"`
}

// An Attempt is an answer and its checks.
type Attempt struct {
	Outcome   Outcome       `json:"outcome"`
	Answer    string        `json:"answer"`
	Truncated bool          `json:"truncated"`
	Checks    []CheckResult `json:"checks"`
}

// A CheckResult is one check of one answer.
type CheckResult struct {
	Type    string   `json:"type"`
	Demand  string   `json:"demand"`
	Outcome Outcome  `json:"outcome"`
	Detail  string   `json:"detail,omitempty"` // what was seen, or the judge's reason
	Score   *float64 `json:"score,omitempty"`  // the first judge's; a panel gives none
	Panel   []Vote   `json:"panel,omitempty"`
}

// A Vote is the opinion of one member of the panel.
type Vote struct {
	Judge   string  `json:"judge"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
}

// Triggers is the test of the description.
type Triggers struct {
	Tested  bool            `json:"tested"`
	Phrases []*PhraseResult `json:"phrases"`
}

// A PhraseResult is one trigger phrase on one model, once.
type PhraseResult struct {
	Query   string  `json:"query"`
	Should  bool    `json:"shouldTrigger"`
	Model   string  `json:"model"`
	Repeat  int     `json:"repeat"`
	Picked  string  `json:"picked"`            // a skill's name, "none", or empty if unclear
	Outcome Outcome `json:"outcome,omitempty"` // empty if the run ended first
}

// A Grade is the skill's grade, as check gives it.
type Grade struct {
	Letter  string `json:"letter"`
	Overall int    `json:"overall"`
	Bonus   int    `json:"bonus"`
	Tests   int    `json:"tests"`
}

func gradeOf(g analyzer.Grade) *Grade { return &Grade{g.Letter, g.Overall, g.Bonus, g.Tests} }

func newReport(job *Job) *Report {
	return &Report{
		Schema: report.Schema, Tool: job.Tool, Path: job.Suite.Display(job.Path), Scope: scope,
		Models: []ModelResult{}, Cases: []*CaseResult{}, Triggers: Triggers{Phrases: []*PhraseResult{}}, Notes: []string{},
	}
}

func (r *Report) describe(suite *analyzer.Suite, result *analyzer.Result, spec evals.Spec) {
	r.Name, r.Hash, r.Grade = result.Name, result.Skill.Hash(), gradeOf(result.Grade)
	r.Thresholds = Thresholds{spec.PassRate, spec.MinUplift, spec.TriggerRate, spec.JudgePassScore}
	if result.Grade.Verdict == analyzer.Blocked {
		r.blocked = report.NewSkill(r.Path, suite, result, report.Excerpts)
		r.AtStake = r.blocked.AtStake
		r.Reason = "it has a critical finding, and a blocked skill is never sent to a model"
	}
}

func (r *Report) fail(message string) {
	r.Status, r.Error, r.Reason = Error, message, "the run did not finish, and the grade is unchanged"
}

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(w io.Writer) error { return writeJSON(w, r) }

func writeJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, report.InertJSON(text.String()))
	return err
}
