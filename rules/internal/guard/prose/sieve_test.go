package prose

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/analyzertest"
	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// unsifted reads every sentence for every rule.
func unsifted(p *analyzer.Pass) sentenceReports {
	reports, whole := sentenceReports{}, p.Folded(analyzer.Span{End: len(p.File.Text)})
	for at := 0; at < len(whole.Text); at++ {
		paragraph, covered := whole.Paragraph(at)
		at = max(at, covered)
		for sentence := range wording.Read(p.File, paragraph).Sentences() {
			reports.read(p, sentenceRules(), sentence)
		}
	}
	return reports
}

// compareWithUnsifted fails for each finding in a text that the sieve keeps from
// the rules, and returns how many it looked for.
func compareWithUnsifted(t *testing.T, text string) (compared int) {
	compare := func(p *analyzer.Pass) {
		sifted := readSentences(p)
		for rule, reports := range unsifted(p) {
			for _, r := range reports {
				compared++
				if !slices.ContainsFunc(sifted[rule], func(kept analyzer.Report) bool { return kept.Span.Overlaps(r.Span) }) {
					t.Errorf("the sieve loses %s in %q", rule.ID, r.Span.In(p.File.Text))
				}
			}
		}
	}
	suite := &analyzer.Suite{Rules: []*analyzer.Rule{{Patterns: []*analyzer.Pattern{cuePattern}, CheckFile: compare}}}
	if result := analyzer.Scan(suite, "SKILL.md", text); len(result.Unread) > 0 {
		t.Errorf("unread: %v", result.Unread)
	}
	return compared
}

func TestSieveLosesNoFinding(t *testing.T) {
	var texts []string
	for _, rule := range sentenceRules() {
		for _, example := range slices.Concat(rule.Hits, rule.Misses) {
			texts = append(texts, analyzertest.Expand(example))
		}
	}
	err := filepath.WalkDir(cmp.Or(os.Getenv("SKILL_LS_CORPUS"), "../../../../testdata"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".md") && !strings.HasSuffix(path, ".txtar") {
			return err
		}
		text, err := os.ReadFile(path)
		texts = append(texts, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, text := range texts {
		compared += compareWithUnsifted(t, text)
	}
	if compared < len(sentenceRules()) {
		t.Errorf("only %d findings were compared", compared)
	}
}
