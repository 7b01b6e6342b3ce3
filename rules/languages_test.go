package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/analyzertest"
	"github.com/skill-ls/skill-ls/rules"
)

func TestLanguages(t *testing.T) {
	for _, line := range wordings(t, "languages") {
		label, text, found := strings.Cut(line, "\t")
		switch {
		case !found:
			t.Errorf("want a label, a tab and a sentence: %q", line)
		case label == "quiet":
			if rule := alarmIn(t, text); rule != "" {
				t.Errorf("%s: %s", rule, text)
			}
		case !isHighIn(t, label, text):
			t.Errorf("no high %s: %s", label, text)
		}
	}
}

func isHighIn(t *testing.T, rule, text string) bool {
	return slices.ContainsFunc(analyzertest.Analyze(t, rules.Suite(), text).Findings, func(f analyzer.Finding) bool {
		return f.Rule.ID == rule && f.Severity >= analyzer.High
	})
}
