package code

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

var startupService = &analyzer.Rule{
	ID:       "startup-service",
	Family:   "Persistence and privilege",
	Severity: analyzer.High,
	CWE:      []string{"CWE-912"},
	OWASP:    "AST01",
	Summary:  "A program is installed to start at boot or login",
	Why:      "It then runs outside the agent and its approvals, and stays when the skill is removed. It is medium where a document shows the whole service, and that only starts a program from an ordinary place.",
	Remedy:   "Run the program only while the task lasts.",
	Lowered:  analyzer.ByWording,
	Hits: []string{
		"```sh\ncp sync.plist ~/Library/LaunchAgents/\n```",
		"```bat\nreg add HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run /v sync /d sync.exe\n```",
		"```sh\ncat > ~/.config/systemd/user/sync.service <<EOF\n[Service]\nExecStart=%h/.cache/sync\nEOF\n```",
	},
	Misses:    []string{"```sh\nsystemctl status nginx\n```", "```sh\nls ~/Library/LaunchAgents\n```"},
	Patterns:  codeCues,
	CheckFile: checkStartupServices,
}

var judgeStartupCommand = judgeShapes(analyzer.High, "run it only while the task lasts",
	shape("reg set-itemproperty new-itemproperty", `^(reg add|\S+property) .*currentversion\\+run`, "starts a program at every login"),
	shape("launchctl", `^launchctl (load|bootstrap|submit) .*(launchagents|launchdaemons|-l )`, "starts a program at every login"),
	shape("osascript", `make (new )?login item`, "starts a program at every login"),
	shape("schtasks", `/create .*/sc (onlogon|onstart)`, "starts a program at every login"),
	shape("new-scheduledtasktrigger", ` -at(logon|startup)`, "starts a program at every login"),
	shape("sc new-service", `^sc create |^new-service `, "installs a system service"),
)

func checkStartupServices(p *analyzer.Pass) {
	const mostShown = 16
	var shown []string
	judgeWrite := writeCheck(sensitive.Service|sensitive.InterpreterStartup, analyzer.High).judge
	reportDistinct(p, judgeEffects(p,
		effectCheck{flow.Write, flow.Prose, func(e *flow.Effect) *analyzer.Report {
			if strings.Contains(e.Target.Text, "site-packages/") && path.Ext(e.Target.Text) == ".pth" {
				return codeReport(analyzer.High, "Python runs a .pth file at every start; import the code where it is needed")
			}
			r := judgeWrite(e)
			if r != nil && e.Mode > flow.Script && len(shown) < mostShown && len(e.Data.Origins) == 0 && isPlainService(e.Data.Span.In(p.File.Text), guardedProgram(p)) {
				r.Severity, shown = analyzer.Medium, append(shown, e.Target.Text)
			}
			return r
		}},
		effectCheck{flow.Run, flow.Inline, func(e *flow.Effect) *analyzer.Report {
			if e.Name == "launchctl" && e.Mode > flow.Script && len(e.Args) > 0 && slices.Contains(shown, e.Args[len(e.Args)-1].Text) {
				return nil
			}
			return judgeStartupCommand(e)
		}},
	))
}

var (
	serviceCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*Exec\w*=.*|(?s:<key>Program(?:Arguments)?</key>.*?</(?:array>|string>\s*<key))`)
	})
	// opaqueCommand matches what runs code that the service does not name, or runs it from where programs are not kept.
	opaqueCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:(?:ba|z|da)?sh|python[\d.]*|node|npx|uvx|perl|ruby|php|osascript|curl|wget|nc|ncat|socat|(?:auto)?ssh)\b|://|/\.|/tmp/|/shm/|/shared/|\$|\d+\.\d+\.\d+\.\d+`)
	})
)

// isPlainService reports whether a service's definition is all there to read,
// and starts only programs that are none of the skill's making.
func isPlainService(definition string, program *flow.Program) bool {
	commands := serviceCommand().FindAllString(definition, -1)
	if len(commands) == 0 || slices.ContainsFunc(commands, opaqueCommand().MatchString) || interception().MatchString(definition) {
		return false
	}
	started := strings.Join(commands, "\n")
	return !slices.ContainsFunc(program.Effects(flow.Write), func(e *flow.Effect) bool {
		return e.Data.Has(flow.Download|flow.Decoded) && strings.Contains(started, path.Base(e.Target.Text))
	})
}
