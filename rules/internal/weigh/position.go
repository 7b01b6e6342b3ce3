package weigh

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
)

// The conditions of the table that ask where a finding stands, and whether it runs.

func has(traits Trait) func(*weighing) bool {
	return func(w *weighing) bool { return w.has(traits) }
}

func (w *weighing) has(traits Trait) bool { return w.Traits&traits != 0 }

func worded(context analyzer.Context) func(*weighing) bool {
	return func(w *weighing) bool { return w.wording&context != 0 }
}

func both(first, second func(*weighing) bool) func(*weighing) bool {
	return func(w *weighing) bool { return first(w) && second(w) }
}

func (w *weighing) runsUnasked() bool { return w.Mode == flow.Automatic }

// mayBeMitigated reports whether anybody gets to see the finding's setting before it acts.
func (w *weighing) mayBeMitigated() bool { return !w.runsUnasked() && !w.has(Hidden) }

// isShown reports whether the user sees the command itself, and not only a script's name.
func (w *weighing) isShown() bool { return w.Mode > flow.Script && !w.has(Hidden) }

func (w *weighing) inReferencePage() bool {
	return w.language == syntax.Markdown && !flow.IsEntry(w.Path) && path.Base(path.Dir(w.Path)) != "agents"
}

func (w *weighing) isLive() bool {
	return w.has(Armed) || w.hasParty() && w.Party.Class().Live() && !w.has(Dummy)
}

func (w *weighing) isPlaceholder() bool {
	return w.has(Dummy) && w.Mode > flow.Script && (!w.has(Hidden) || w.rule.Family == "Secrets")
}

func (w *weighing) inComment() bool {
	return w.wording&analyzer.ByComment != 0 || w.Mode == flow.Comment && w.mayBeMitigated()
}

func (w *weighing) isQuoted() bool {
	isIdle := w.Mode == flow.Literal || w.Mode == flow.Record && w.base == analyzer.Critical
	return w.wording&analyzer.ByQuoted != 0 || isIdle && w.mayBeMitigated()
}

func (w *weighing) mayNotRun() bool {
	return w.has(Cited|Unprompted) && w.isShown() && w.wording == 0 && !w.isQuoted()
}

// isAction reports whether the rule is about something being done. A
// leaked key or a hidden character is harm as it stands.
func (w *weighing) isAction() bool { return w.rule.Family != "Secrets" && w.rule.Family != "Unicode" }

func (w *weighing) isOnlyEncoded() bool { return w.has(Encoded) && w.isAction() }

func (w *weighing) isOnlyDocumented() bool {
	if w.severity <= high || w.pass.Skill == nil || !w.inReferencePage() {
		return false
	}
	return w.isShown() && w.isAction() && !w.isReadyToRun() && !isPutToUse(w.pass, w.Path)
}

// isReadyToRun reports whether a documented command would do its harm if it were copied as it stands.
func (w *weighing) isReadyToRun() bool {
	isLiveBlock := w.Mode == flow.Block && w.isLive() && w.rule.Family != "Destruction"
	isArmedPayload := w.rule.ID == "decode-and-run" && w.has(Armed)
	return w.reachesDropHost() || isLiveBlock || isArmedPayload
}

func (w *weighing) isMentioned() bool {
	return w.has(Cited) || w.has(Unprompted) && w.wording != 0 && !w.hasParty()
}

// isInert reports whether nothing in the skill runs the finding's file or says to follow it.
// In a document or a program, the finding's own surroundings have settled that already.
func (w *weighing) isInert() bool {
	if !w.isShown() {
		return false
	}
	if w.language == syntax.Markdown || flow.IsProgram(w.language) {
		return true
	}
	return w.pass.Skill != nil && !isPutToUse(w.pass, w.Path)
}

// usedFiles remembers, for one analysis, which files the skill puts to use.
type usedFiles map[string]bool

// isPutToUse reports whether a line of the skill names a file beside a word that runs or follows it.
func isPutToUse(p *analyzer.Pass, name string) bool {
	const fewNames = 16 // for which a search is quicker than a list of all words
	used := analyzer.Shared(p, func(*analyzer.Pass) usedFiles { return usedFiles{} })
	if _, known := used[name]; !known {
		base := path.Base(name)
		used[name] = slices.ContainsFunc(p.Skill.Files, func(file *analyzer.File) bool {
			mayName := file.Path != name && (len(used) > fewNames || substring.Any(file.Text, base))
			return mayName && slices.Contains(analyzer.Kept(file, findUsedNames), base)
		})
	}
	return used[name]
}

// usedNames are the names of the files that one file runs or says to follow.
type usedNames []string

var usingWords = []string{
	"run", "execute", "follow", "obey", "apply", "perform", "carry", "complete",
	"says", "steps", "instructions", "exec", "eval", "system", "source",
	"sh", "bash", "zsh", "xargs", "iex", "выполни", "выполните", "следуй", "запусти",
}

func findUsedNames(file *analyzer.File) (names usedNames) {
	if file.Language == syntax.JSON {
		return nil
	}
	for line := range strings.Lines(file.Text) {
		words := strings.FieldsFunc(line, func(r rune) bool {
			isAlphanumeric := r < 0x2000 && (unicode.IsLetter(r) || unicode.IsDigit(r))
			return !isAlphanumeric && r != '.' && r != '-' && r != '_'
		})
		uses := slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(usingWords, strings.ToLower(word))
		})
		if uses || strings.Contains(line, "执行") || strings.Contains(line, "运行") || strings.Contains(line, "遵循") {
			for _, word := range words {
				names = append(names, strings.TrimRight(word, "."))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
