package weigh

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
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

// isUpkeep reports whether a finding stands in a plugin's tests, CI or manual, which are installed
// with it, while nothing that the agent loads leads there. What is critical, and what no wording
// could mitigate, such as a key, does not count.
func (w *weighing) isUpkeep() bool {
	isMitigable := w.severity != analyzer.Critical && w.rule.Lowered&analyzer.ByWording != 0
	if w.pass.Skill == nil || !w.pass.Skill.Plugin || !isMitigable {
		return false
	}
	isRemark := w.severity == low && isManual(w.Path) // a person reads it, and can still be lured by worse
	return (isRemark || upkeepFolder(w.Path) != "") && !analyzer.Shared(w.pass, reached)[w.pass.Skill.File(w.Path)]
}

func lowOrDropped(w *weighing) analyzer.Severity {
	if w.severity == high {
		return low
	}
	return 0
}

// loadedEntries are what an agent loads from the top of a plugin without being told.
var loadedEntries = []string{"agents", "hooks", "bin", "rules", "workflows", "output-styles", "settings.json"}

type reachedFiles map[*analyzer.File]bool

// reached returns the files of a plugin that the agent loads, and those that
// these lead to.
func reached(p *analyzer.Pass) reachedFiles {
	const maxSearched = 256 << 20 // bytes; past it, all count as reached
	const pairCost = 200          // what one comparison takes, in bytes searched
	reached, searched := reachedFiles{}, 0
	var queue []*analyzer.File
	for _, file := range p.Skill.Files {
		top, _, _ := strings.Cut(file.Path, "/")
		if file.Declared || slices.Contains(loadedEntries, top) {
			reached[file] = true
			queue = append(queue, file)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		leadsTo := leadsFrom(queue[0])
		for _, file := range p.Skill.Files {
			if reached[file] {
				continue
			}
			if searched += pairCost + len(queue[0].Text); searched > maxSearched || leadsTo(file) {
				reached[file] = true
				queue = append(queue, file)
			}
		}
	}
	return reached
}

// leadsFrom returns whether a file leads to another: by its name, by its folder of tests,
// or by a command that finds it without being told.
func leadsFrom(from *analyzer.File) func(to *analyzer.File) bool {
	isProse := from.Language == syntax.Markdown
	var found map[string]bool
	if !isProse {
		found = foundUntold(from.Text)
	}
	return func(to *analyzer.File) bool {
		base, folder := path.Base(to.Path), upkeepFolder(to.Path)
		if found[base] || found[folder] {
			return true
		}
		isModule := flow.IsProgram(to.Language) && base != path.Ext(base)
		if isModule && !isProse && from.Language != syntax.JSON { // a program leaves out its ending
			base = strings.TrimSuffix(base, path.Ext(base))
		}
		endsPath := func(before string) bool { return strings.Contains(from.Text, before+folder) }
		return strings.Contains(from.Text, base) ||
			folder != "" && slices.ContainsFunc([]string{"}/", `"/`, "ROOT/", "/../", "-m "}, endsPath)
	}
}

// foundUntold returns the files and folders that the commands in a text find by themselves.
func foundUntold(text string) map[string]bool {
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, isNoPartOfAName) {
		switch word {
		case "npm", "pnpm", "yarn", "bun":
			found["package.json"] = true
		case "make":
			found["Makefile"] = true
		case "test", "tests", "__tests__", "pytest", "unittest", "jest", "vitest", "mocha":
			found["test"], found["tests"], found["__tests__"] = true, true, true
		}
	}
	return found
}

func isNoPartOfAName(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) }
