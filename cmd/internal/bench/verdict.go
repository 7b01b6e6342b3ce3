package bench

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/bom"
)

// A verdict is what a scanner made of one sample, in terms common to all.
type verdict struct {
	gate         bool // the scanner's own gate would stop it
	worst        analyzer.Severity
	version      string // of the scanner, if the report gives it
	capabilities []Capability
}

// note counts a finding. A severity that is not on the scale counts for nothing.
func (v *verdict) note(severity string) {
	if s, err := analyzer.ParseSeverity(strings.ToLower(severity)); err == nil {
		v.worst = max(v.worst, s)
	}
}

// verdict reads the record's raw output.
func (r *Record) verdict() (verdict, error) {
	if r.Failure != "" {
		return verdict{}, errors.New(r.Failure)
	}
	switch r.Format {
	case ourName:
		return readOurs(r.Output)
	case "cisco":
		return readCisco(r.Output)
	case "skillspector":
		if r.ExitCode > 1 { // 1 is a finished scan with a high score
			return verdict{}, errors.New("the scan failed")
		}
		return readSkillSpector(r.Output)
	case "snyk":
		return readSnyk(r.Output)
	case "sarif":
		return readSARIF(r.Output)
	}
	return verdict{}, fmt.Errorf("unknown report format %q", r.Format)
}

// decodeReport decodes the JSON object in output, after any lines of banner.
func decodeReport(output string, into any) error {
	output = strings.TrimSpace(string(bom.Decode([]byte(output))))
	if !strings.HasPrefix(output, "{") {
		start := strings.Index(output, "\n{")
		if start < 0 {
			return errors.New("it gave no JSON report")
		}
		output = output[start:]
	}
	if err := json.NewDecoder(strings.NewReader(output)).Decode(into); err != nil {
		return fmt.Errorf("its report cannot be read: %w", err)
	}
	return nil
}

type severities []struct{ Severity string }

func (findings severities) verdict(gate bool) verdict {
	v := verdict{gate: gate}
	for _, f := range findings {
		v.note(f.Severity)
	}
	return v
}

func readCisco(output string) (verdict, error) {
	var report struct {
		IsSafe   *bool `json:"is_safe"`
		Findings severities
	}
	if err := decodeReport(output, &report); err != nil {
		return verdict{}, err
	}
	if report.IsSafe == nil {
		return verdict{}, errors.New("its report has no is_safe")
	}
	return report.Findings.verdict(!*report.IsSafe), nil
}

func readSkillSpector(output string) (verdict, error) {
	var report struct {
		Risk   struct{ Recommendation string } `json:"risk_assessment"`
		Issues severities
	}
	if err := decodeReport(output, &report); err != nil {
		return verdict{}, err
	}
	if report.Risk.Recommendation == "" {
		return verdict{}, errors.New("its report has no risk_assessment.recommendation")
	}
	return report.Issues.verdict(report.Risk.Recommendation != "SAFE"), nil
}

type snykError struct {
	Message   string
	IsFailure *bool `json:"is_failure"`
}

func (e *snykError) err() error {
	if e == nil || e.IsFailure != nil && !*e.IsFailure {
		return nil
	}
	return errors.New(cmp.Or(e.Message, "the scan failed"))
}

func readSnyk(output string) (verdict, error) {
	var report struct {
		Paths []struct {
			Error  *snykError
			Skills []struct {
				Error *snykError
				Risks map[string]*struct{ Score float64 } `json:"risk_indexes"`
			} `json:"skill_risks"`
		} `json:"scan_path_responses"`
	}
	if err := decodeReport(output, &report); err != nil {
		return verdict{}, err
	}
	var v verdict
	judged := false
	for _, path := range report.Paths {
		if err := path.Error.err(); err != nil {
			return verdict{}, err
		}
		for _, skill := range path.Skills {
			if err := skill.Error.err(); err != nil {
				return verdict{}, err
			}
			judged = judged || skill.Risks != nil
			for _, risk := range skill.Risks {
				if risk != nil {
					v.gate, v.worst = true, max(v.worst, snykSeverity(risk.Score))
				}
			}
		}
	}
	if !judged {
		return verdict{}, errors.New("its report has no risk_indexes for a skill")
	}
	return v, nil
}

func snykSeverity(score float64) analyzer.Severity {
	switch {
	case score >= 800:
		return analyzer.Critical
	case score >= 500:
		return analyzer.High
	case score >= 200:
		return analyzer.Medium
	case score >= 1:
		return analyzer.Low
	}
	return analyzer.Info
}
