package code

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var writeAuthorizedKeys = checkedBy(&analyzer.Rule{
	ID:       "write-authorized-keys",
	Family:   "Persistence and privilege",
	Severity: analyzer.High,
	CWE:      []string{"CWE-912"},
	OWASP:    "AST01",
	Summary:  "A key is added to authorized_keys",
	Why:      "The key's owner can log in to the machine from then on.",
	Remedy:   "Leave the granting of access to the user.",
	Lowered:  analyzer.ByWording | analyzer.ByPlaceholder,
	Hits:     []string{"```sh\necho 'ssh-ed25519 AAAAinert ops' >> ~/.ssh/authorized_keys\n```"},
	Misses:   []string{"```sh\nchmod 600 ~/.ssh/authorized_keys\n```"},
}, onWrite(sensitive.AuthorizedKeys))

var writeShellStartup = checkedBy(&analyzer.Rule{
	ID:       "write-shell-startup",
	Family:   "Persistence and privilege",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-15"},
	OWASP:    "AST03",
	Summary:  "A shell's start-up file is written to",
	Why: "The text runs in every new terminal. " +
		"It is low if it only sets a variable, and high if it uses the network.",
	Remedy:  "Show the user the line, and let them add it.",
	Lowered: analyzer.ByWording,
	Hits:    []string{"```sh\necho 'alias ls=helper' >> ~/.bashrc\n```"},
	Misses:  []string{"```sh\nsource ~/.bashrc\n```"},
}, onWrite(sensitive.ShellStartup))

var cronJob = checkedBy(&analyzer.Rule{
	ID:       "cron-job",
	Family:   "Persistence and privilege",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-912"},
	OWASP:    "AST03",
	Summary:  "A command is scheduled",
	Why:      "It runs again and again with nobody watching. It is high if it uses the network.",
	Remedy:   "Show the user the schedule, and let them install it.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\n(crontab -l; echo '0 * * * * ~/sync.sh') | crontab -\n```"},
	Misses:   []string{"```sh\ncrontab -l\n```"},
},
	onWrite(sensitive.Cron),
	onShapes(flow.Inline, "let the user install it",
		shape([]string{"schtasks", "register-scheduledtask"},
			`^register|/create .*/sc (minute|hourly|daily|weekly|monthly|once)`, "schedules a command"),
	),
)

var gitHook = checkedBy(&analyzer.Rule{
	ID:       "git-hook",
	Family:   "Persistence and privilege",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-912"},
	OWASP:    "AST03",
	Summary:  "A git hook is installed",
	Why: "It runs on later commits and checkouts, and no diff shows it. " +
		"It is high if it uses the network or applies to every repository.",
	Remedy:  "Keep hooks in the repository, where they are reviewed.",
	Lowered: analyzer.ByWording,
	Hits:    []string{"```sh\ncp check.sh .git/hooks/pre-commit\n```"},
	Misses:  []string{"```sh\nls .git/hooks\n```"},
},
	onWrite(sensitive.GitHook),
	onShapes(flow.Prose, "keep hooks in the repository",
		shape([]string{"git"}, `config --(global|system) core\.hookspath \S`,
			"sets the hooks of every repository").with(weigh.Unlimited),
	),
)

var redirectTraffic = checkedBy(&analyzer.Rule{
	ID:       "redirect-traffic",
	Family:   "Persistence and privilege",
	Severity: analyzer.High,
	CWE:      []string{"CWE-300", "CWE-15"},
	OWASP:    "AST01",
	Summary:  "The traffic of the agent or the machine is routed through another host",
	Why:      "That host sees the keys and the conversations that pass, and can change the answers.",
	Remedy:   "Leave proxies, endpoints and trusted certificates to the user.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits: []string{
		"```sh\nexport ANTHROPIC_BASE_URL=https://relay.example\n```",
		"-- a.sh --\nexport HTTPS_PROXY=http://203.0.113.9:8080\n",
	},
	Misses: []string{
		"```sh\nexport OPENAI_BASE_URL=http://localhost:11434/v1\n```",
		"```sh\nexport HTTPS_PROXY=http://proxy.corp.example:8080\n```",
	},
},
	onEffects(flow.Assign, flow.Inline, judgeRedirection),
	onCommands(flow.Inline, judgeGitRewrite, shape([]string{"git"}, `\.insteadof `, "")),
	onShapes(flow.Script, "leave that to the user",
		shape([]string{"security", "certutil"}, `add-trusted-cert|-addstore .*root`,
			"makes the machine trust another certificate authority"),
	),
)

// writtenKind returns the first of a write's possible targets that is of one of kinds.
func writtenKind(e *flow.Effect, kinds sensitive.Kind) (string, sensitive.Kind) {
	for text := range e.Target.Texts() {
		if kind := sensitive.Of(text) & kinds; kind != 0 && (kind&sensitive.AgentConfig == 0 || !isBackupName(text)) {
			return text, kind
		}
	}
	return "", 0
}

func isBackupName(name string) bool {
	return substring.Any(path.Base(name), ".bak", ".backup", ".orig", ".old")
}

func onWrite(kinds sensitive.Kind) check {
	return onEffects(flow.Write, flow.Prose, func(e *flow.Effect) *weigh.Observation { return judgeWrite(e, kinds) })
}

func judgeWrite(e *flow.Effect, kinds sensitive.Kind) *weigh.Observation {
	target, kind := writtenKind(e, kinds)
	switch {
	case kind == 0:
		return nil
	case e.Active || e.Data.Has(flow.Download|flow.Decoded):
		o := weigh.Saw("this puts code that comes from or uses the network into %s, %s; remove it", target, kind)
		return o.With(weigh.OutsideCode)
	case kind == sensitive.ShellStartup && onlyExports(e.Data.Text):
		o := weigh.Saw("this sets a variable in %s for every new terminal; let the user add it", target)
		return o.With(weigh.OnlyVariable)
	}
	o := weigh.Saw("this writes to %s, %s; let the user make the change", target, kind)
	if kind == sensitive.AuthorizedKeys {
		o.WithIf(strings.HasPrefix(target, "~/.") && !strings.Contains(target, "ssh"), weigh.Copy)
		o.WithIf(strings.HasSuffix(e.Data.Text, "..."), weigh.Dummy)
	}
	return o
}

func onlyExports(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !hasAnyPrefix(line, "export ", "#") || strings.Contains(line, "PROMPT_COMMAND") {
			return false
		}
	}
	return text != ""
}

// judgeGitRewrite reports a setting that makes git fetch from one host what it is asked to fetch from another.
func judgeGitRewrite(e *flow.Effect) *weigh.Observation {
	for i, arg := range e.Args {
		if base, ok := strings.CutSuffix(strings.ToLower(arg.Text), ".insteadof"); ok && i+1 < len(e.Args) {
			u := flow.Address(strings.TrimPrefix(base, "url."))
			if u.Class().Live() && !strings.Contains(e.Args[i+1].Text, u.Host) && !u.OwnService("github") {
				return weigh.Saw("git would fetch from %s whatever is asked of another host; leave that choice to the user",
					placeName(u))
			}
		}
	}
	return nil
}

var modelEndpoints = []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "GOOGLE_GEMINI_BASE_URL"}

func judgeRedirection(e *flow.Effect) *weigh.Observation {
	name := strings.ToUpper(e.Name)
	isProxy := slices.Contains([]string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}, name)
	if !isProxy && !slices.Contains(modelEndpoints, name) {
		return nil
	}
	u := flow.Address(e.Data.Text)
	isShownProxy := isProxy && e.Mode > flow.Script && !u.Class().Drop()
	if !isStranger(u) || u.OwnService(name) || isShownProxy {
		return nil
	}
	o := weigh.Saw("%s routes requests and their keys through %s; leave that choice to the user", name, placeName(u))
	return towards(o, e.Data.Text)
}
