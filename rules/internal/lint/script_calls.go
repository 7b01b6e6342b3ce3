package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/spelling"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/script"
)

// A scriptCall is a documented command that runs a bundled script.
type scriptCall struct {
	script.Call
	from, script *analyzer.File
}

func scriptCalls(p *analyzer.Pass) []scriptCall {
	return analyzer.Shared(p, func(p *analyzer.Pass) (calls []scriptCall) {
		const maxCalls = 2000
		if !slices.ContainsFunc(p.Skill.Files, isProgram) {
			return nil
		}
		for _, file := range p.Skill.Files {
			if file.Language != syntax.Markdown || !isOwnWork(file) || !documentsUse(p, file) {
				continue
			}
			p.Spend(len(file.Text) * readByteCost)
			for _, call := range script.Calls(file) {
				called := call.File(p.Skill, path.Dir(file.Path))
				if called != nil && isProgram(called) && len(calls) < maxCalls {
					calls = append(calls, scriptCall{call, file, called})
				}
			}
		}
		return calls
	})
}

func isProgram(file *analyzer.File) bool {
	isScript := file.Language == syntax.Shell || file.Language == syntax.Python || file.Language == syntax.JavaScript
	return !file.Nested && file.Content == analyzer.Text && (isScript || strings.HasPrefix(file.Text, "#!"))
}

// documentsUse tells the instructions of a skill from its plans and its history, whose commands are for other versions.
func documentsUse(p *analyzer.Pass, file *analyzer.File) bool {
	name := strings.ToLower(file.Path)
	if file == p.File || path.Base(name) == "readme.md" || strings.HasPrefix(name, "reference") {
		return true
	}
	p.Spend(len(p.File.Text))
	return !strings.Contains(name, "changelog") && strings.Contains(p.File.Text, file.Path)
}

// withScript is an example that shows a command and bundles scripts/total.py.
func withScript(command, source string) string {
	return withName("sample") + "\n```sh\n" + command + "\n```\n-- scripts/total.py --\n" + source + "\n"
}

var scriptNotExecutable = &analyzer.Rule{
	ID: "script-not-executable", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Medium,
	Summary: "A command runs a script by its path, and the system cannot start it",
	Why: "Without the executable bit the shell answers \"Permission denied\", and without a sound shebang it finds " +
		"no interpreter. The finding costs no points, since copies of one skill differ in their modes.",
	Remedy: "Name the interpreter in the command, or give the script a shebang and run `git add --chmod=+x` on it.",
	Hits:   []string{withScript("scripts/total.py stock.csv", "#!/usr/bin/env python3\nprint(12)")},
	Misses: []string{
		withScript("python3 scripts/total.py stock.csv", "print(12)"),
		withScript("chmod +x scripts/total.py\nscripts/total.py stock.csv", "#!/usr/bin/env python3\nprint(12)"),
	},
	CheckSkill: func(p *analyzer.Pass) {
		byScript := map[*analyzer.File][]scriptCall{}
		for _, call := range scriptCalls(p) {
			if call.Bare && strings.Contains(call.Path, "/") { // a name alone is looked up in PATH
				byScript[call.script] = append(byScript[call.script], call)
			}
		}
		for _, file := range p.Skill.Files {
			if calls := byScript[file]; calls != nil {
				reportBareCalls(p, calls)
			}
		}
	},
	CheckPlugin: onPlugin((*pluginFolder).checkHookPrograms),
}

// checkHookPrograms reports the hooks whose program is a script of the plugin that cannot start.
func (f *pluginFolder) checkHookPrograms() {
	f.eachClaudeCommand(func(name, root string, command *syntax.Value) {
		program, _, _ := strings.Cut(command.Scalar(), " ")
		variable, below, _ := strings.Cut(strings.ReplaceAll(program, `"`, ""), "/")
		file := f.Skill.File(below)
		if strings.Trim(variable, "${}") != pluginRootVariable || root != f.dir || file == nil || !isProgram(file) {
			return
		}
		if report := startReport(f.Pass, file, analyzer.Edit{Path: name, Span: insideQuotes(command)}); report != nil {
			report.Span = command.Span
			f.Report(*report)
		}
	})
}

// insideQuotes returns the place at which the text of a JSON string starts.
func insideQuotes(value *syntax.Value) analyzer.Span { return emptySpanAt(value.Start + 1) }

// reportBareCalls reports one call of a script, in SKILL.md if there is one. Its fix mends them all.
func reportBareCalls(p *analyzer.Pass, calls []scriptCall) {
	var places []analyzer.Edit
	for _, call := range calls {
		places = append(places, analyzer.Edit{Path: call.from.Path, Span: emptySpanAt(call.Word.Start)})
	}
	first := calls[max(slices.IndexFunc(calls, func(c scriptCall) bool { return c.from == p.File }), 0)]
	if report := startReport(p, first.script, places...); report != nil {
		report.Path, report.Span = first.from.Path, first.Word
		p.Report(*report)
	}
}

// startReport returns nil for a script that can start. Its fix puts the interpreter in at each of the places.
func startReport(p *analyzer.Pass, file *analyzer.File, places ...analyzer.Edit) *analyzer.Report {
	fault, remedy := startFault(p, file)
	if fault == "" {
		return nil
	}
	report := &analyzer.Report{Path: places[0].Path}
	report.Message = fmt.Sprintf("`%s` %s; %s, or name its interpreter here", file.Path, fault, remedy)
	if interpreter := interpreterOf(file); interpreter != "" {
		for i := range places {
			places[i].Text = interpreter + " "
		}
		report.Fixes = []analyzer.Fix{{Title: "Run it with " + interpreter, Edits: places}}
	}
	return report
}

// startFault says why the system cannot start a script, if it cannot.
func startFault(p *analyzer.Pass, file *analyzer.File) (fault, remedy string) {
	// A shell runs a file without a shebang itself, and script-crlf reports its endings.
	switch isShell := file.Language == syntax.Shell; {
	case !isShell && strings.HasPrefix(file.Text, "\uFEFF#!"):
		return "has a byte order mark before its shebang", "remove the mark"
	case !isShell && !strings.HasPrefix(file.Text, "#!"):
		return "has no shebang, so it would be read as shell", "add one"
	case !isShell && file.Newline() == "\r\n":
		return "has a shebang that ends in CRLF, so its interpreter is not found", "save it with LF endings"
	case p.Skill.NotExecutable != nil && p.Skill.NotExecutable(file.Path) && !setsModes(p, file):
		return "is not executable", "run `chmod +x` on it and, in a repository, `git add --chmod=+x`"
	}
	return "", ""
}

// chmodLines are the lines of a file that change a mode.
type chmodLines []string

// setsModes reports whether the skill has a chmod that may reach a script.
func setsModes(p *analyzer.Pass, called *analyzer.File) bool {
	return slices.ContainsFunc(p.Skill.Files, func(file *analyzer.File) bool {
		lines := analyzer.Kept(file, func(file *analyzer.File) (lines chmodLines) {
			for line := range strings.Lines(file.Text) {
				if _, rest, found := strings.Cut(line, "chmod "); found && substring.Any(rest, "+x", "755") {
					lines = append(lines, rest)
				}
			}
			return lines
		})
		return slices.ContainsFunc(lines, func(line string) bool {
			p.Spend(len(line) * readByteCost)
			return substring.Any(line, path.Base(called.Path), "*", "-R")
		})
	})
}

func usualInterpreter(extension string) string {
	switch extension {
	case ".sh":
		return "bash"
	case ".py":
		return "python3"
	case ".js", ".mjs", ".cjs":
		return "node"
	}
	return ""
}

// interpreterOf returns the command that runs a script, or "". A shebang is the
// skill's text, so only plain words of it go into a fix.
func interpreterOf(file *analyzer.File) string {
	command := strings.Join(script.Interpreter(file.Text), " ")
	if command == "" {
		return usualInterpreter(path.Ext(file.Path))
	}
	if strings.Trim(command, "abcdefghijklmnopqrstuvwxyz0123456789.- ") != "" {
		return ""
	}
	return command
}

const sampleParser = "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--width')\n"

var scriptFlagUnknown = &analyzer.Rule{
	ID: "script-flag-unknown", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Medium, Points: 4,
	Summary: "A command passes a flag that the script does not declare",
	Why:     "argparse and click refuse the whole command, so the agent gets a usage error in place of a result.",
	Remedy:  "Correct the command, or add the option to the script.",
	Hits:    []string{withScript("python3 scripts/total.py --height 2", sampleParser+"parser.parse_args()")},
	Misses: []string{
		withScript("python3 scripts/total.py --wid 2 | sort --reverse", sampleParser+"parser.parse_args()"),
		withScript("python3 scripts/total.py --height 2", sampleParser+"parser.parse_known_args()"),
	},
	CheckSkill: func(p *analyzer.Pass) {
		const maxUnknown = 30 // each is compared with the spelling of every option
		type use struct {
			from, script *analyzer.File
			flag         string
		}
		unknown := map[use]bool{}
		for _, call := range scriptCalls(p) {
			if len(call.Flags) == 0 || call.script.Language != syntax.Python || len(call.script.Text) > maxParsedBytes {
				continue
			}
			options := script.OptionsOf(call.script)
			if options == nil {
				continue
			}
			p.Spend(len(call.Flags) * len(options.Declared) * readByteCost)
			for _, span := range call.Flags {
				u := use{call.from, call.script, span.In(call.from.Text)}
				if unknown[u] || len(unknown) == maxUnknown || options.Takes(u.flag) {
					continue
				}
				unknown[u] = true
				if isRefused(call) {
					continue
				}
				report := analyzer.Report{Path: call.from.Path, Span: span, Severity: lowOutsideEntry(call.from)}
				report.Message = fmt.Sprintf("`%s` declares no `%s`; correct the command, or add the option",
					call.script.Path, u.flag)
				if meant := spelling.Nearest(u.flag, options.Declared); meant != "" {
					report.Message = fmt.Sprintf("`%s` declares no `%s`; did you mean `%s`?", call.script.Path, u.flag, meant)
					report.Fixes = []analyzer.Fix{replacement("Change it to "+meant, false, span, meant)}
				}
				p.Report(report)
			}
		}
	},
}

// isRefused reports whether a command is shown as what not to do.
func isRefused(call scriptCall) bool {
	text := call.from.Text
	line, blocks := syntax.LineAt(text, call.Word.Start), call.from.Blocks()
	block := blocks[blocks.At(call.Word.Start)]
	return isCounterexample(text, line) || isCounterexample(text, emptySpanAt(line.End)) ||
		block.Kind == syntax.Fence && isCounterexample(text, block.Span)
}
