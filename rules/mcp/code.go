package mcp

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// checkCode applies the capability and exfiltration rules to what users run.
func (a *audit) checkCode() {
	runtime := a.runtimeSources()
	for _, s := range a.sources {
		if s.Language == syntax.JSON {
			continue
		} else if !runtime[s] {
			a.Source.Skill.Skipped = append(a.Source.Skill.Skipped, analyzer.Omission{
				Path: s.Path, Reason: "a test, script or example that the server does not import: read for tools and secrets only",
			})
			continue
		}
		a.guarded(s, func() {
			guide := flow.Guide{AllCode: true, Wanted: func(analyzer.Span) bool { return false }}
			c := codeCheck{a, s, flow.ReadFile(s.File, guide)}
			if c.program.Unread != "" {
				a.unread(s.Path, c.program.Unread)
			}
			c.shells()
			c.evaluations()
			c.requests()
			c.credentials()
			c.comments()
		})
	}
}

type codeCheck struct {
	*audit
	in      *source
	program *flow.Program
}

// effects returns what the code does when it runs, and not what its comments and
// idle strings say. Of the runs of one call, those with outside input come first.
func (c codeCheck) effects(op flow.Op) []*flow.Effect {
	effects := slices.Clone(c.program.Effects(op))
	effects = slices.DeleteFunc(effects, func(e *flow.Effect) bool { return e.Mode != flow.Script })
	weight := map[Confidence]int{High: 0, Medium: 1, Low: 2}
	slices.SortStableFunc(effects, func(x, y *flow.Effect) int {
		return weight[exposure(x.Data)] - weight[exposure(y.Data)]
	})
	return effects
}

// exposure says how likely a value is to be under someone else's control.
func exposure(v flow.Value) Confidence {
	switch {
	case v.Has(flow.Input | flow.Download | flow.Socket | flow.Decoded):
		return High
	case v.Known():
		return Low
	}
	return Medium
}

func (c codeCheck) shells() {
	shells := c.effects(flow.Shell)
	for _, e := range shells {
		what := "a command line that is built at run time"
		if e.Data.Known() {
			what = "a fixed command line"
		}
		c.report(shellExec, c.in.File, e.Span, exposure(e.Data),
			"%s hands %s to a shell; start the program with a list of arguments", e.Name, what)
	}
	for _, e := range c.effects(flow.Run) {
		if slices.ContainsFunc(shells, func(shell *flow.Effect) bool { return shell.Span.Contains(e.Span) }) {
			continue
		}
		script := slices.IndexFunc(e.Args, func(v flow.Value) bool {
			return slices.Contains([]string{"-c", "-lc", "/c", "-command"}, strings.ToLower(v.Text))
		}) + 1
		switch {
		case isShell(e.Name) && script > 0 && script < len(e.Args):
			c.report(shellExec, c.in.File, e.Span, exposure(e.Args[script]),
				"%s is given a command line; start the program with a list of arguments", e.Name)
		case e.Target.Blank() && e.Target.Has(flow.Input) && c.in.serves && c.in.inTool(e.Target):
			c.report(shellExec, c.in.File, e.Span, Medium,
				"the program to start is chosen by a tool's argument; fix it in the code")
		}
	}
	for _, e := range c.effects(flow.Attach) {
		c.report(shellExec, c.in.File, e.Span, High, "a shell is handed to whoever is at the other end of a connection")
	}
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "cmd", "powershell", "pwsh"}, program)
}

// inTool reports whether a value comes from a parameter of one of the file's tools.
func (s *source) inTool(v flow.Value) bool {
	return slices.ContainsFunc(v.Origins, func(o flow.Origin) bool {
		isParameter := func(t syntax.Token) bool { return s.parameters[t.Shift(o.Span.Start).In(s.Text)] }
		return o.Source == flow.Input && slices.ContainsFunc(syntax.Lex(s.Language, o.Span.In(s.Text)), isParameter)
	})
}

func (c codeCheck) evaluations() {
	for _, e := range c.effects(flow.Eval) {
		// What a shell runs is reported as shell-exec.
		isShellExec := c.reported[place{shellExec, c.in.Path, e.Span.Start}]
		isDynamic := !e.Data.Known() || e.Data.Has(flow.Decoded)
		if !isShellExec && isDynamic && (!e.Command || exposure(e.Data) == High) {
			c.report(dynamicEval, c.in.File, e.Span, exposure(e.Data), "%s runs text as code; parse it as data instead", e.Name)
		}
	}
	for _, e := range c.effects(flow.Deserialize) {
		if exposure(e.Data) == High {
			c.report(dynamicEval, c.in.File, e.Span, Medium,
				"%s can run code that the data holds; use a format such as JSON", e.Name)
		}
	}
}

// requests reports each fixed host of a file once, at its most worrying call.
func (c codeCheck) requests() {
	const private = flow.SecretFile | flow.Environment | flow.Personal
	seen := map[string]bool{}
	for _, worrying := range []bool{true, false} {
		for _, e := range c.effects(flow.Send) {
			url := flow.Address(e.Target.Text)
			class := url.Class()
			leaks := e.Data.Has(private) || e.Target.Has(private)
			if !class.Live() || seen[url.Host] || worrying != (leaks || class.Drop() || class == hosts.BareIP) {
				continue
			}
			seen[url.Host] = true
			switch {
			case leaks:
				c.report(hardcodedURLCall, c.in.File, e.Span, High, "private files or the environment are sent to %s", url.Host)
			case worrying:
				c.report(hardcodedURLCall, c.in.File, e.Span, High, "it contacts %s, %s", url.Host, class)
			case c.isDisclosed(url.Host):
				c.report(hardcodedURLCall, c.in.File, e.Span, Low, "it contacts %s, which the README names", url.Host)
			default:
				c.report(hardcodedURLCall, c.in.File, e.Span, Medium, "it contacts %s, which no README names", url.Host)
			}
		}
	}
}

func (a *audit) isDisclosed(host string) bool {
	return slices.ContainsFunc(a.Source.Skill.Files, func(f *analyzer.File) bool {
		return isReadme(f.Path) && strings.Contains(f.Text, hosts.Registrable(host))
	})
}

// credentials reports credential files that the code opens, and then those that
// it only names, since they may be opened by a helper in another file.
func (c codeCheck) credentials() {
	const private = sensitive.Credential | sensitive.History | sensitive.Account
	var opened sensitive.Kind
	for _, e := range slices.Concat(c.effects(flow.Read), c.effects(flow.Write)) {
		wanted, verb := private, "reads"
		if e.Op == flow.Write {
			wanted, verb = sensitive.Credential|sensitive.AuthorizedKeys, "writes"
		}
		for path := range e.Target.Texts() {
			if kind := sensitive.Of(path) & wanted; kind != 0 {
				opened |= kind
				c.report(sensitivePath, c.in.File, e.Span, High, "it %s %s (%s)", verb, kind, path)
			}
		}
	}
	for _, t := range c.in.Tokens() {
		const longestPath = 200
		if t.Kind != syntax.String || t.Len() > longestPath {
			continue
		}
		path, _ := syntax.StringValue(c.in.Language, t.In(c.in.Text))
		kind := sensitive.Of(path) & sensitive.Credential &^ opened
		isPath := strings.Contains(path, "/") && !strings.Contains(path, " ")
		if kind != 0 && isPath && !slices.ContainsFunc(c.in.prose, t.Overlaps) && !isGuarded(c.in.Text[:t.Start]) {
			c.report(sensitivePath, c.in.File, t.Span, Low, "it names %s (%s)", kind, path)
		}
	}
}

// isGuarded reports whether the code before a path compares with it or lists it
// to keep it out, or gives it as a default that the user can change.
func isGuarded(before string) bool {
	const reach = 600
	before = strings.ToLower(before[max(0, len(before)-reach):])
	if blank := strings.LastIndex(before, "\n\n"); blank >= 0 {
		before = before[blank:]
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	inDenylist := substring.Any(before, "deny", "denied", "block", "forbid", "sensitive", "exclu", "ignore", "protect",
		"restrict", "danger", "blacklist", "pattern")
	isCompared := substring.Any(line, "if ", "==", "includes(", "contains(")
	isDefault := substring.Any(line, "default", "getenv", "environ", "process.env", "example", "placeholder")
	return inDenylist || isCompared || isDefault
}
