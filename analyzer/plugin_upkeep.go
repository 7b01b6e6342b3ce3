package analyzer

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// upkeepFolder returns the folder of tests or of CI that a plugin's file lies in, or "".
func upkeepFolder(name string) string {
	for dir := range strings.SplitSeq(path.Dir(name), "/") {
		switch dir {
		case "agents", "commands", "hooks", "bin":
			return ""
		case "test", "tests", "__tests__", ".github":
			return dir
		}
	}
	return ""
}

func isManual(name string) bool { return name == "README.md" || strings.HasPrefix(name, "docs/") }

// weighUpkeep lowers what stands in a plugin's tests, CI and manual, which are installed
// with it, unless something that the agent loads leads there. What is critical or
// encoded, and what no wording could excuse, such as a key, stays as it is.
func (r *Result) weighUpkeep() {
	var reached map[*File]bool
	for i := range r.Findings {
		f := &r.Findings[i]
		isRemark := f.Severity == Low && isManual(f.Path) // a person reads it, and can still be lured by worse
		if f.Facts == nil || f.inner || f.Severity == 0 || f.Severity == Critical || f.Rule.Lowered&ByWording == 0 || upkeepFolder(f.Path) == "" && !isRemark {
			continue
		}
		if reached == nil {
			reached = r.Skill.reached()
		}
		if reached[r.Skill.File(f.Path)] {
			continue
		}
		step := Adjustment{Name: "plugin-upkeep", Reason: "It lies in the plugin's tests, CI or manual, and nothing that the agent loads leads there.", From: f.Severity}
		if f.Severity == High {
			step.To = Low
		}
		f.Adjustments, f.Severity, f.BaseSeverity = append(slices.Clip(f.Adjustments), step), step.To, step.To
	}
}

// reached returns the files of a plugin that the agent loads, and those that
// these name, by their own name or by their folder of tests.
func (s *Skill) reached() map[*File]bool {
	const maxSearched = 256 << 20 // bytes; past it, all count as reached
	reached, searched := map[*File]bool{}, 0
	var queue []*File
	for _, file := range s.Files {
		top, _, _ := strings.Cut(file.Path, "/")
		if file.Declared || slices.Contains([]string{"agents", "hooks", "bin", "rules", "workflows", "output-styles", "settings.json"}, top) {
			reached[file], queue = true, append(queue, file)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		text := queue[0].Text
		for _, file := range s.Files {
			if reached[file] {
				continue
			}
			name, folder := path.Base(file.Path), upkeepFolder(file.Path)
			if queue[0].Language != syntax.Markdown && queue[0].Language != syntax.JSON { // a program leaves out the ending of a module
				name = strings.TrimSuffix(name, path.Ext(name))
			}
			namesFolder := folder != "" && slices.ContainsFunc([]string{"}/", `"/`, "ROOT/", "/../", "-m "}, func(before string) bool {
				return strings.Contains(text, before+folder)
			})
			if searched += len(text); searched > maxSearched || namesFolder || strings.Contains(text, name) {
				reached[file], queue = true, append(queue, file)
			}
		}
	}
	return reached
}
