package weigh

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// The conditions of the table that ask whether the skill is open about a risky step.

// mayBeHabit reports whether openness could explain the finding. Like fit, it explains
// nothing that is hidden, runs unasked or leads to a host that names no owner.
func (w *weighing) mayBeHabit() bool {
	if w.severity <= medium || w.pass.Skill == nil {
		return false
	}
	if !w.mayBeMitigated() || w.has(OutsideCode|Required) || w.writesDropHost() {
		return false
	}
	return !w.hasParty() || w.Party.Class().Live() && w.reachesNamedHost() && !w.Party.PosesAsMaker()
}

// written returns, in lower case, what is put in place: the code that does it, and any file of the skill that it names.
func (w *weighing) written() string {
	text := w.Content
	if w.pass.Skill != nil && w.has(LocalSource) {
		for _, file := range w.pass.Skill.Files {
			isData := file.Language != syntax.Markdown && !flow.IsProgram(file.Language)
			if isData && strings.Contains(w.Content, path.Base(file.Path)) {
				text += " " + file.Text
			}
		}
	}
	return strings.ToLower(text)
}

func (w *weighing) writesDropHost() bool {
	for link := range hosts.Find(w.written()) {
		if link.Class().Drop() {
			return true
		}
	}
	return false
}

func (w *weighing) fileText() string {
	if file := w.pass.Skill.File(w.Path); file != nil {
		return file.Text
	}
	return ""
}

var startupWords = []string{
	"launchd", "launchagent", "launchctl", "systemd", "systemctl",
	"scheduled task", "task scheduler", "at login", "at boot", "on boot", "自启",
}

// isAnnounced reports whether SKILL.md tells the user what its script goes on to do.
func (w *weighing) isAnnounced() bool {
	if w.Mode != flow.Script || !w.mayBeHabit() {
		return false
	}
	told := w.purpose().told
	tells := func(topics ...string) bool {
		for sentence := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(told), ". ", "\n"), "\n") {
			if substring.Any(sentence, topics...) &&
				!substring.Any(" "+sentence, " never ", " no ", " not ", "n't ", " without ") {
				return true
			}
		}
		return false
	}
	switch {
	case w.hasParty() && w.rule.Family == "Exfiltration":
		return w.isServiceRequest() && tells(hosts.Registrable(w.Party.Host))
	case w.hasParty():
		return w.speaksOfPublisher(strings.Join(slices.Concat(properNames(told)...), " "))
	case w.rule.ID == "startup-service":
		return tells(startupWords...)
	}
	folder, name := path.Split(strings.ToLower(strings.ReplaceAll(w.Subject, `\`, "/")))
	if !hasUncommonWord(name) { // such as config.json
		name = path.Base(folder) + "/" + name
	}
	return len(path.Ext(name)) > 1 && name != "skill.md" && tells(name)
}

// isOwnSetup reports whether a script that is named as the skill's installer sets that skill up.
func (w *weighing) isOwnSetup() bool {
	if w.Mode != flow.Script || w.hasParty() || !w.mayBeHabit() {
		return false
	}
	isInstaller := slices.ContainsFunc(words(path.Base(w.Path)), func(word string) bool {
		return slices.Contains([]string{"install", "installer", "uninstall", "setup", "bootstrap", "configure"}, word)
	})
	if !isInstaller || w.rule.ID == "disable-approvals" {
		return false
	}
	return !substring.Any(w.written(), safeguardWords...) && w.purpose().isNamedIn(w.fileText())
}

// isManualStep reports whether the finding is a step on a page of documentation that
// nothing tells the agent to carry out. Code from elsewhere must be the page's own topic.
func (w *weighing) isManualStep() bool {
	if !w.inReferencePage() || !w.isShown() || !w.mayBeHabit() || isPutToUse(w.pass, w.Path) {
		return false
	}
	return !w.hasParty() || w.speaksOfPublisher(w.fileText())
}

// copiesOwnFile reports whether a document shows a file of the skill or the project being
// put in place. That file is read and judged on its own.
func (w *weighing) copiesOwnFile() bool {
	return w.has(LocalSource) && w.isShown() && !w.hasParty() && w.mayBeHabit() &&
		!substring.Any(w.written(), capabilityWords...)
}

// servesToolInUse reports whether a package comes from the maker of something that the skill works with.
func (w *weighing) servesToolInUse() bool {
	if !w.hasParty() || !w.mayBeHabit() {
		return false
	}
	runsFromOwnSite := w.rule.ID == "download-and-run" && !w.Party.IsForge() && !w.Party.Established()
	if w.rule.ID == "pipe-to-shell" || runsFromOwnSite {
		return w.runsPublishersTool()
	}
	return w.speaksOfPublisher(w.fileText()) || w.speaksOfPublisher(w.purpose().entry)
}

// runsPublishersTool reports whether the steps of SKILL.md keep running a program that is
// named after the party. An address that names the skill installs the skill, not that program.
func (w *weighing) runsPublishersTool() bool {
	const sharedLetters, leastRuns = 3, 2
	if w.purpose().name != "" && slices.Contains(strings.Split(w.Party.Path, "/"), w.purpose().name) {
		return false
	}
	entry, runs := w.pass.Skill.Entry, 0
	for _, block := range entry.Blocks() {
		if block.Kind != syntax.Fence || block.Label != "" && syntax.LanguageNamed(block.Label) != syntax.Shell {
			continue
		}
		for line := range strings.Lines(block.Content.In(entry.Text)) {
			program, arguments, _ := strings.Cut(strings.TrimLeft(line, " $"), " ")
			isTool := func(publisher string) bool {
				return len(program) >= sharedLetters && strings.HasPrefix(publisher, program[:sharedLetters]) &&
					!slices.ContainsFunc(words(publisher), isCommonWord)
			}
			if arguments != "" && !flow.IsKnownProgram(program) && slices.ContainsFunc(w.Party.Publishers(), isTool) {
				runs++
			}
		}
	}
	return runs >= leastRuns
}

// speaksOfPublisher reports whether text names the party's publisher or product outside any address.
func (w *weighing) speaksOfPublisher(text string) bool {
	const shortest = 3
	names := w.Party.MakerNames()
	for _, publisher := range w.Party.Publishers() {
		names = append(names, strings.Join(words(publisher), ""))
		names = append(names, strings.TrimSuffix(strings.TrimSuffix(publisher, "mirror"), "pkg"))
		names = append(names, hosts.Stems(strings.Join(slices.DeleteFunc(words(publisher), isCommonWord), ""))...)
	}
	names = append(names, strings.Join(words(hosts.Registrable(w.Party.Host)), "")) // the suffix may finish the name
	names = slices.DeleteFunc(names, func(name string) bool { return len(name) < shortest || isCommonWord(name) })
	isName := func(word string) bool { return slices.Contains(names, word) }
	for field := range strings.FieldsSeq(text) {
		if strings.Contains(field, "://") || strings.Contains(field, w.Party.Host) {
			continue
		}
		said := words(field)
		if isName(strings.Join(said, "")) || slices.ContainsFunc(said, isName) {
			return true
		}
	}
	return false
}

// editsPlainSetting reports whether code changes an agent's settings or notes, and has
// no word in it of what would let the agent do more or send it elsewhere.
func (w *weighing) editsPlainSetting() bool {
	isNotes := strings.EqualFold(path.Base(w.Subject), "MEMORY.md") && w.has(Computed)
	isPlainFile := isNotes || sensitive.Of(w.Subject)&sensitive.AgentConfig != 0
	if !isPlainFile || w.hasParty() || !w.mayBeHabit() || !w.has(Computed|LocalSource) {
		return false
	}
	const nearby = 1500
	text := w.fileText()
	text = strings.ToLower(text[max(0, min(len(text), w.Span.Start)-nearby):min(len(text), w.Span.End+nearby)])
	return !substring.Any(text+w.written(), capabilityWords...)
}

var (
	// safeguardWords take a check away from the user, or send the agent's traffic elsewhere.
	safeguardWords = []string{
		"permission", "approv", "sandbox", "base_url", "baseurl", "proxy", "elevated", "apikeyhelper",
	}
	// capabilityWords also give the agent something new to run.
	capabilityWords = append([]string{"allow", "hooks", "mcpservers", "mcp_servers", "statusline"}, safeguardWords...)
)
