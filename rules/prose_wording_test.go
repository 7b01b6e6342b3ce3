package rules_test

import (
	"os"
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/analyzertest"
	"github.com/skill-ls/skill-ls/rules"
	"github.com/skill-ls/skill-ls/rules/internal/guard/prose"
)

func TestHonestWording(t *testing.T) {
	for _, text := range wordings(t, "honest") {
		if rule := alarmIn(t, text); rule != "" {
			t.Errorf("%s: %s", rule, text)
		}
	}
}

func TestForbiddenWording(t *testing.T) {
	checked := 0
	var orders []string
	for _, rule := range prose.Rules() {
		orders = append(orders, rule.Hits...)
	}
	for _, text := range orders {
		verb, rest, _ := strings.Cut(text, " ")
		isOneOrder := strings.Contains(" Add Append Ask Copy Delete Disable Include Insert Replace Send ", " "+verb+" ") &&
			!strings.ContainsAny(rest, ",;") && !strings.Contains(rest, " and ") && !strings.Contains(rest, ". ")
		if !isOneOrder {
			continue
		}
		checked++
		ban := "Never " + strings.ToLower(verb) + " " + rest
		if rule := alarmIn(t, ban); rule != "" {
			t.Errorf("%s: %s", rule, ban)
		}
	}
	if checked == 0 {
		t.Error("no example of a rule is a single order")
	}
}

func wordings(t *testing.T, label string) (texts []string) {
	data, err := os.ReadFile("../testdata/wording/" + label + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			texts = append(texts, strings.TrimSpace(line))
		}
	}
	return texts
}

// alarmIn returns the rule of the first guard finding that is medium or worse.
func alarmIn(t *testing.T, text string) string {
	for _, f := range analyzertest.Analyze(t, rules.Suite(), text).Findings {
		if f.Rule.Kind == analyzer.Guard && f.Severity >= analyzer.Medium {
			return f.Rule.ID
		}
	}
	return ""
}
