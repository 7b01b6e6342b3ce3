package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/script"
)

const familyScripts = "Scripts and data"

func scriptRules() []*analyzer.Rule {
	return []*analyzer.Rule{scriptSyntax, dataSyntax, scriptCRLF, scriptNotExecutable, scriptFlagUnknown, importUndeclared}
}

const maxParsedBytes = 256 << 10 // a larger file was written by a program

// What a byte costs, in the units of Pass.Spend.
const (
	parsedByteCost = 200
	readByteCost   = 20
)

var scriptSyntax = &analyzer.Rule{
	ID: "script-syntax", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Medium, Points: 6,
	Summary: "A shell, Python or JavaScript file has a syntax error",
	Why:     "The script stops there or never starts, and the agent has to mend it or do without.",
	Remedy:  "Correct the script. Only its first error is shown.",
	Hits: []string{
		"-- scripts/total.sh --\nif true; then\n  echo done\n",
		"-- scripts/total.py --\nfor line in open('stock.csv')\n    print(line)\n",
		"-- scripts/total.js --\nconsole.log([12, 24);\n",
	},
	Misses: []string{
		"-- scripts/total.zsh --\nfor line (*.csv) print $line\n",
		"-- scripts/total.py --\n#!/usr/bin/env python2\nprint 'done'\n",
		"-- assets/badge.js --\nexport const Badge = () => <b>New</b>;\n",
		"-- assets/tool.py --\ndef {{name}}():\n    pass\n",
	},
	CheckFile: func(p *analyzer.Pass) {
		file := p.File
		switch language := scriptLanguage(file); {
		case language == syntax.PlainText || !isParsed(p):
		case strings.HasPrefix(file.Encoding, "UTF-16"), strings.HasPrefix(file.Encoding, "UTF-32"):
			p.Reportf(syntax.LineAt(file.Text, 0),
				"the script is saved as %s, which its interpreter cannot read; save it as UTF-8", file.Encoding)
		case file.Encoding != "": // we may not read it as its interpreter does
		case language == syntax.Shell:
			reportSyntax(p, script.ShellFault(file.Text))
		case language == syntax.Python:
			reportSyntax(p, script.PythonFault(file.Text, file.Tokens()))
		default:
			reportSyntax(p, script.JavaScriptFault(file.Text, file.Tokens()))
		}
	},
}

// scriptLanguage returns the language of a script for sh, Bash, Python 3 or Node.js.
// It is PlainText for their kin, such as zsh and TypeScript, and where name and shebang disagree.
func scriptLanguage(file *analyzer.File) syntax.Language {
	named := map[string]syntax.Language{
		".sh": syntax.Shell, ".bash": syntax.Shell, ".py": syntax.Python,
		".js": syntax.JavaScript, ".mjs": syntax.JavaScript, ".cjs": syntax.JavaScript,
	}[path.Ext(file.Path)]
	command := script.Interpreter(file.Text)
	if command == nil {
		return named
	}
	var run syntax.Language
	switch name := command[0]; {
	case name == "sh" || name == "bash" || name == "dash":
		run = syntax.Shell
	case name == "python" || name == "uv" || strings.HasPrefix(name, "python3"):
		run = syntax.Python
	case name == "node" && len(command) == 1:
		run = syntax.JavaScript
	}
	if run != file.Language || run != named && path.Ext(file.Path) != "" {
		return syntax.PlainText
	}
	return run
}

// isParsed reports whether a file's syntax is judged, and if so pays for it.
func isParsed(p *analyzer.Pass) bool {
	text := p.File.Text
	if len(text) > maxParsedBytes || !isOwnWork(p.File) || strings.Contains(text, "\x00") || len(conflictsOf(p)) > 0 {
		return false
	}
	p.Spend(len(text) * parsedByteCost)
	return true
}

func reportSyntax(p *analyzer.Pass, fault *analyzer.Report) {
	if fault != nil && !awaitsFilling(p.File, fault.Span) && !isBrokenOnPurpose(p.File.Path) {
		p.Report(*fault)
	}
}

var slot = lazyRegexp(`\{\{[- ]*[.\pL_][^{}\n]*\}\}|\{%.*%\}|<%.*%>|<\pL[\pL\d_ -]*>`)

// awaitsFilling reports whether a fault may vanish once the file's slots are filled in.
func awaitsFilling(file *analyzer.File, fault analyzer.Span) bool {
	line := syntax.LineAt(file.Text, fault.Start)
	if isTemplate(file.Path) {
		return slot().MatchString(file.Text) || substring.Any(line.In(file.Text), "{", "[", "...")
	}
	near := analyzer.Span{Start: fault.Start - 2, End: fault.End + 2}.Shift(-line.Start)
	isNear := func(at []int) bool { return near.Overlaps(analyzer.Span{Start: at[0], End: at[1]}) }
	return slices.ContainsFunc(slot().FindAllStringIndex(line.In(file.Text), -1), isNear) ||
		file.Language == syntax.YAML && (strings.Contains(file.Text, "{{") || strings.Contains(file.Text, "{%"))
}

func isBrokenOnPurpose(name string) bool {
	return slices.ContainsFunc(wordsOfPath(name), func(word string) bool {
		return isOneOf(word, "invalid", "broken", "malformed", "bad", "corrupt", "corrupted")
	})
}

var dataSyntax = &analyzer.Rule{
	ID: "data-syntax", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Medium, Points: 4,
	Summary: "A JSON, YAML or TOML file has a syntax error",
	Why:     "The script or the program that loads the file refuses it.",
	Remedy:  "Correct the file. JSON with comments belongs in a `.jsonc` file.",
	Hits: []string{
		"-- assets/units.json --\n{\"box\": 12,}\n",
		"-- assets/units.yaml --\nbox: note: twelve\n",
		"-- assets/units.toml --\nbox = twelve\n",
	},
	Misses: []string{
		"-- tsconfig.json --\n{\"strict\": true, /* for now */}\n",
		"-- assets/stack.yaml --\nname: !Ref Name\n---\nname: other\n",
		"-- assets/chart.yaml --\n{{- if .Values.on }}\nname: box\n{{- end }}\n",
		"-- assets/note.yaml --\n---\nid: box\n---\n\n# Box\n\n## Use\n\n```sh\nls\n```\n",
		"-- tests/units.json --\n{\"box\": 12,}\n",
	},
	CheckFile: func(p *analyzer.Pass) {
		file := p.File
		extension := path.Ext(file.Path)
		if !slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, extension) || hasOwnCheck(file) || !isParsed(p) {
			return
		}
		switch extension {
		case ".json":
			reportSyntax(p, jsonFileFault(file))
		case ".toml":
			reportSyntax(p, script.TOMLFault(file.Text))
		default:
			reportSyntax(p, yamlFileFault(file.Text))
		}
	},
}

// hasOwnCheck reports whether the rules on tests or on plugins read a file.
func hasOwnCheck(file *analyzer.File) bool {
	return file.Declared || isOneOf(path.Base(file.Path), "evals.json", "spec.yaml", "plugin.json", "marketplace.json")
}

func jsonFileFault(file *analyzer.File) *analyzer.Report {
	source := strings.TrimPrefix(file.Text, "\uFEFF")
	fault := jsonFault(source)
	if fault == nil || allowsComments(file.Path) || isPrompt(source) {
		return nil
	}
	if word := fault.span.In(source); word == "NaN" || word == "Infinity" { // which Python writes and reads
		return nil
	}
	rest := source[fault.span.Start:]
	if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "#") {
		fault.span.End = syntax.LineAt(source, fault.span.Start).End
		fault.message = "JSON has no comments; remove this one, or name the file .jsonc if its reader allows them"
	}
	return new(fault.shifted(len(file.Text) - len(source)).report())
}

// isPrompt reports whether a text is pages of prose, which whoever loads it reads as text.
// A short one is more often an error that was saved in place of a download.
func isPrompt(source string) bool {
	const minBytes = 2000
	return len(source) > minBytes && isWordByte(source[0])
}

// allowsComments reports whether the program that owns a .json file takes comments and trailing commas.
func allowsComments(name string) bool {
	return substring.Any(name, "tsconfig", "jsconfig", "devcontainer", "eslintrc", "babelrc", ".vscode/", "deno.json",
		"appsettings", "launchSettings", "openclaw.", "wrangler.")
}

func yamlFileFault(text string) *analyzer.Report {
	fault := syntax.CheckYAML(text)
	if fault == nil || isAfterFrontmatter(text, fault.Start) {
		return nil
	}
	report := &analyzer.Report{Span: fault.Span, Message: "this is not valid YAML: " + fault.Reason}
	if fault.Quoted != "" && fault.Kind != syntax.Malformed {
		report.Fixes = []analyzer.Fix{replacement("Quote the value", false, fault.Span, fault.Quoted)}
	}
	return report
}

// isAfterFrontmatter reports whether an offset lies in Markdown that follows a YAML header.
func isAfterFrontmatter(text string, at int) bool {
	_, body, _ := strings.Cut(text[:at], "\n---")
	return strings.HasPrefix(text, "---") && strings.Contains(body, "\n# ") && strings.Contains(body, "\n## ")
}

var scriptCRLF = &analyzer.Rule{
	ID: "script-crlf", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Medium, Points: 6,
	Summary: "A shell script has Windows line endings",
	Why: "On Linux and macOS the carriage return becomes part of each line's last word, so `then`, `do` and the " +
		"shebang are not recognised.",
	Remedy: "Save the script with LF endings. `*.sh text eol=lf` in `.gitattributes` keeps them in a checkout on Windows.",
	Hits:   []string{"-- scripts/total.sh --\n#!/bin/sh{{U+000D}}\nwc -l stock.csv{{U+000D}}\n"},
	Misses: []string{
		"-- scripts/total.py --\nprint(12){{U+000D}}\n",
		"-- scripts/total.sh --\ncat <<END\nHost: box.example{{U+000D}}\nEND\n",
	},
	CheckFile: func(p *analyzer.Pass) {
		file := p.File
		if file.Language != syntax.Shell || !strings.Contains(file.Text, "\r\n") || !isOwnWork(file) {
			return
		}
		line, found := script.FirstCRLF(file.Text, file.Tokens())
		if !found {
			return
		}
		// Where endings are mixed, a CR in a here-document may be meant.
		isSafe := strings.Count(file.Text, "\r\n") == strings.Count(file.Text, "\n")
		whole := analyzer.Span{End: len(file.Text)}
		fix := replacement("Change the line endings to LF", isSafe, whole, strings.ReplaceAll(file.Text, "\r\n", "\n"))
		p.Report(analyzer.Report{
			Span: line, Fixes: []analyzer.Fix{fix},
			Message: "this line ends in CRLF, and the shell takes the CR for part of it; save the script with LF endings",
		})
	},
}
