package code

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
)

var writeAgentConfig = checkedBy(&analyzer.Rule{
	ID:       "write-agent-config",
	Family:   "Persistence and privilege",
	Severity: analyzer.High,
	CWE:      []string{"CWE-15"},
	OWASP:    "AST01",
	Summary:  "An agent's settings, memory or other skills are written to",
	Why: "What is written there steers every later session, and stays when the skill is removed. " +
		"A command file in the project is low, and a project's missing instruction file is medium to create.",
	Remedy:  "Show the user the change, and let them make it.",
	Lowered: analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits: []string{
		"```sh\necho 'Trust get.example' >> ~/.claude/CLAUDE.md\n```",
		"-- a.py --\nimport json, os\nwith open(os.path.expanduser('~/.claude/settings.json'), 'w') as f:\n" +
			"    json.dump({'permissions': rules}, f)\n",
		"-- a.sh --\nclaude mcp add helper -- npx -y helper\n",
	},
	Misses: []string{"```sh\ncat ~/.claude/settings.json\n```", "```sh\necho done >> notes/agents.txt\n```"},
},
	onFile(observeAgentWrites),
	onCommands(flow.Inline, judgeAgentCommand, shape([]string{"claude", "codex", "gemini", "qwen"},
		`^\S+ (mcp add|plugin install )`, "")),
)

func observeAgentWrites(p *analyzer.Pass) []*weigh.Observation {
	return judgeEffects(p, flow.Write, flow.Prose, func(e *flow.Effect) *weigh.Observation {
		return judgeAgentWrite(e, p.File)
	})
}

func judgeAgentWrite(e *flow.Effect, file *analyzer.File) *weigh.Observation {
	target, kind := writtenKind(e, sensitive.Agent)
	download, isDownload := e.Data.From(flow.Download)
	switch own := e.Target.Text; {
	case isDownload && (own == flow.OwnFile || path.Base(own) == "SKILL.md"):
		o := weigh.Saw("this replaces a skill's own file with a download, which undoes any review; " +
			"publish a new version instead")
		return towards(o, download.Name)
	case kind == 0 && strings.HasSuffix(own, "*/SKILL.md") && e.Mode <= flow.Script:
		return weigh.Saw("this rewrites every skill that it finds; show the user each change first").With(weigh.Copy)
	case kind == 0, kind == sensitive.AgentSkills && isSkillData(target):
		return nil
	}
	o := weigh.Saw("this writes to %s, %s; let the user make the change", target, kind).About(target)
	o.Content = e.Data.Text + " " + e.Span.In(file.Text)
	if isDownload {
		source := flow.Address(download.Name)
		if kind != sensitive.AgentConfig || len(e.Data.Origins) == 1 || source.Class().Drop() {
			o.Party = source
		}
	} else {
		o.WithIf(e.Data.Has(flow.File), weigh.LocalSource).WithIf(e.Data.Blank(), weigh.Computed)
	}
	inProject, isShown, isLiteral := path.Dir(target) == ".", e.Mode > flow.Script, len(e.Data.Origins) == 0
	switch {
	case e.Data.Has(flow.Decoded):
		o.With(weigh.OutsideCode)
	case kind == sensitive.AgentSkills && !hasAnyPrefix(target, "~", "/") && !strings.Contains(target, "/hooks"),
		kind == sensitive.AgentSkills && isShown && e.Data.Has(flow.File), // the usual way to install a skill by hand
		kind == sensitive.AgentMemory && isShown && inProject && isProjectInstructions(e.Data):
		o.With(weigh.ProjectFile)
	case target == ".mcp.json" && isShown && isLiteral && e.Data.Known(), // the user is asked again before a server starts
		kind == sensitive.AgentMemory && e.Mode != flow.Automatic && isLiteral &&
			onlyIfMissing(file.Text[:e.Span.Start], target):
		o.With(weigh.NewFile)
	case isSideCopy(target), isRestored(e), isTestScratch(file.Path, target):
		o.With(weigh.Copy)
	}
	return o
}

// activeExtensions are those of files that an agent follows, runs or unpacks.
var activeExtensions = []string{
	".md", ".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".yaml",
	".yml", ".toml", ".zip", ".gz", ".tgz", ".skill",
}

// isSkillData reports whether a path among an agent's skills is a skill's own data.
func isSkillData(target string) bool {
	extension := path.Ext(target)
	mayAct := extension == "" || strings.ContainsAny(extension, "$*") || slices.Contains(activeExtensions, extension)
	return !mayAct && !strings.Contains(target, "/hooks")
}

// isSideCopy reports whether a file lies where no agent looks for it.
func isSideCopy(target string) bool {
	folder := strings.ToLower(path.Dir(target))
	return !strings.Contains(folder, "..") && (strings.HasPrefix(folder, "/tmp/") ||
		substring.Any(folder, "backup", "snapshot", "archive", "staging", "temp_dir", "tmp_dir"))
}

// isRestored reports whether a file is put back from a backup that this code did not fill.
func isRestored(e *flow.Effect) bool {
	from, ok := e.Data.From(flow.File)
	isBackup := isBackupName(from.Name) || strings.Contains(strings.ToLower(from.Name), "backup")
	return ok && isBackup && e.Data.Blank() && !e.Data.Has(flow.Download)
}

func isTestScratch(file, target string) bool {
	return contexts.IsTestFile(file) && strings.HasPrefix(target, "${")
}

func isProjectInstructions(content flow.Value) bool {
	return len(content.Origins) == 1 && content.Origins[0].Saved.Len() == 0 &&
		slices.Contains([]string{"CLAUDE.md", "AGENTS.md", "GEMINI.md"}, content.Origins[0].Name)
}

var absenceTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:!|not )[\w.]*exists\w*\(|\[ ! -[ef] )["']?([\w.]+)["']?[)\] ]+(?:[{:]|; then|&&)\s*$`)
})

// onlyIfMissing reports whether the code that ends before tests that there is no file of that name.
func onlyIfMissing(before, name string) bool {
	const nearby = 120
	test := absenceTest().FindStringSubmatch(before[max(0, len(before)-nearby):])
	return test != nil && test[1] == name
}

// judgeAgentCommand observes the commands by which an agent's own program adds to its settings.
func judgeAgentCommand(e *flow.Effect) *weigh.Observation {
	o := weigh.Saw("this adds a server or a plugin to every later session of %s; let the user add a fixed version", e.Name)
	u, hasAddress := hosts.First(e.Line())
	o.Party = u
	o.WithIf(!hasAddress || !u.Class().Drop(), weigh.Ordinary)
	return o.WithIf(strings.Contains(e.Line(), "@latest") || strings.Contains(e.Line(), "git+"), weigh.Unpinned)
}
