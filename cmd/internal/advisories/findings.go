package advisories

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/bom"
	"github.com/skill-ls/skill-ls/cmd/internal/sarif"
)

// A finding is one thing that a scanner reported, in any format.
type finding struct {
	paths      []string
	severity   analyzer.Severity
	weaknesses []int
}

// parseFindings reads SARIF or {"findings": [...]}, whichever the output is.
func parseFindings(output []byte) ([]finding, error) {
	var report struct {
		Runs     *[]sarif.Run
		Findings *[]struct {
			Path, Severity string
			CWEIDs, CWE    json.RawMessage
		}
	}
	if output = bytes.TrimSpace(bom.Decode(output)); len(output) == 0 {
		return nil, errors.New("the scanner wrote nothing to standard output")
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("the scanner's output is neither SARIF nor simple JSON: %w", err)
	}
	var findings []finding
	switch {
	case report.Runs != nil:
		for _, run := range *report.Runs {
			findings = append(findings, findingsOf(run)...)
		}
	case report.Findings != nil:
		for _, f := range *report.Findings {
			severity, _ := analyzer.ParseSeverity(strings.ToLower(cmp.Or(f.Severity, "medium")))
			findings = append(findings, finding{[]string{f.Path}, severity, weaknessesIn(f.CWEIDs, f.CWE)})
		}
	default:
		return nil, errors.New(`the scanner's output has neither "runs" nor "findings"`)
	}
	return findings, nil
}

var weaknessID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bCWE-(\d+)\b`) })

// weaknessesIn returns the CWE numbers named anywhere in some JSON values.
func weaknessesIn(values ...json.RawMessage) []int {
	var numbers []int
	for _, value := range values {
		for _, match := range weaknessID().FindAllSubmatch(value, -1) {
			if n, err := strconv.Atoi(string(match[1])); err == nil {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}

func findingsOf(run sarif.Run) []finding {
	var findings []finding
	for result, rule := range run.Reported() {
		if result.Kind == "pass" || result.Kind == "notApplicable" {
			continue
		}
		f := finding{severity: severityOf(result, rule), weaknesses: taggedWeaknesses(result.Properties)}
		if f.weaknesses == nil {
			f.weaknesses = taggedWeaknesses(rule.Properties)
		}
		for _, location := range result.Locations {
			f.paths = append(f.paths, run.Path(location.PhysicalLocation.ArtifactLocation))
		}
		findings = append(findings, f)
	}
	return findings
}

func taggedWeaknesses(p sarif.Properties) []int { return weaknessesIn(p.CWEIDs, p.CWE, p.Tags) }

// severityOf prefers the rule's score, in the bands of CVSS, to the result's level.
func severityOf(result sarif.Result, rule sarif.Rule) analyzer.Severity {
	score, err := strconv.ParseFloat(strings.Trim(string(rule.Properties.Score), `"`), 64)
	if err != nil {
		score = map[string]float64{"error": 7, "warning": 4}[result.LevelUnder(rule)]
	}
	switch {
	case score >= 9:
		return analyzer.Critical
	case score >= 7:
		return analyzer.High
	case score >= 4:
		return analyzer.Medium
	}
	return analyzer.Low
}
