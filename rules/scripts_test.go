package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/analyzertest"
	"github.com/skill-ls/skill-ls/rules"
)

const scriptHeader = "-- SKILL.md --\n" +
	"---\nname: sample\ndescription: Adds up invoices. Use when the user shares one.\n---\n\n"

// bundling is a skill with a body and scripts/total.py. More files may follow the source.
func bundling(body, source string) string {
	return scriptHeader + body + "\n-- scripts/total.py --\n" + source + "\n"
}

func fenced(commands string) string { return "```sh\n" + commands + "\n```" }

func argparser(lines string) string {
	return "import argparse\np = argparse.ArgumentParser()\np.add_argument('-w', '--width')\n" + lines + "\np.parse_args()"
}

// checkMarked wants a rule to mark these texts in each example, with LF and with CRLF in SKILL.md.
func checkMarked(t *testing.T, rule string, wanted map[string]string) {
	t.Helper()
	for example, want := range wanted {
		entry, rest, _ := strings.Cut(strings.TrimPrefix(example, "-- SKILL.md --\n"), "\n-- ")
		for _, example := range []string{
			example, "-- SKILL.md --\n" + strings.ReplaceAll(entry, "\n", "\r\n") + "\r\n-- " + rest,
		} {
			var marked []string
			result := analyzertest.Analyze(t, rules.Suite(), example)
			for _, f := range result.Findings {
				if f.Rule.ID == rule {
					marked = append(marked, f.Span.In(result.Skill.File(f.Path).Text))
				}
			}
			if got := strings.Join(marked, " "); got != want {
				t.Errorf("%s marks %q, want %q in\n%s", rule, got, want, example)
			}
		}
	}
}

func TestUnknownFlags(t *testing.T) {
	const click = "import click\n@click.command()\n@click.option('--shout/--no-shout')\n@click.version_option()\n"
	call := func(arguments, source string) string {
		return bundling(fenced("python3 scripts/total.py "+arguments), source)
	}
	plain := argparser("")
	checkMarked(t, "script-flag-unknown", map[string]string{
		call("a.csv \\\n  --depth=2 [--deep] -x", plain):                                      "--depth --deep -x",
		call(`-w5 --wid 2 -h -3 "a --b" $(ls --all) <a --c> -- --d # --e`, plain):             "",
		call("-w \\#fff\nls --all", plain):                                                    "",
		call("| sort --reverse && ls --all", plain):                                           "",
		call("--wid 2", strings.Replace(plain, "()", "(allow_abbrev=False)", 1)):              "--wid",
		call("--no-width", argparser("p.add_argument('--x', action=BooleanOptionalAction)")):  "",
		call("--depth", argparser("for name in names: p.add_argument(f'--{name}')")):          "",
		call("--depth", argparser("common.add_options(p)")):                                   "",
		call("--depth", argparser("common.add_options(p.add_argument_group('more'))")):        "",
		bundling(fenced("N=$(python3 scripts/total.py \\\n  --z)"), plain):                    "--z",
		call("--depth", argparser("def more(p): pass\nmore(p)")):                              "--depth",
		call("--depth", argparser("q = argparse.ArgumentParser(parents=[common.base()])")):    "",
		call("--depth", argparser("p.add_argument('rest', nargs=argparse.REMAINDER)")):        "",
		call("--depth", "import sys\nprint(sys.argv)"):                                        "",
		call("--no-shout --version --sho", click+"def main(shout): pass"):                     "--sho",
		call("--depth", click+"@common.options\ndef main(shout): pass"):                       "",
		bundling("Run `uv run --with rich ${CLAUDE_SKILL_DIR}/scripts/total.py --z`.", plain): "--z",
		bundling(fenced("cd scripts && A=1 python total.py --z"), plain):                      "--z",
		bundling(fenced("python ~/.claude/skills/sample/scripts/total.py --z"), plain):        "--z",
		bundling(fenced("python ../other/scripts/total.py --z"), plain):                       "",
		bundling(fenced("python -m pytest scripts/total.py --z"), plain):                      "",
		bundling("This is wrong:\n\n"+fenced("ls\npython scripts/total.py --z"), plain):       "",
	})
}

func TestBareCalls(t *testing.T) {
	const source = "#!/usr/bin/env python3\nprint(12)"
	checkMarked(t, "script-not-executable", map[string]string{
		bundling(fenced(`ls | "${CLAUDE_SKILL_DIR}/scripts/total.py"`), source): `"${CLAUDE_SKILL_DIR}/scripts/total.py"`,

		bundling("Run `./scripts/total.py`.", source):                                "./scripts/total.py",
		bundling("Totals: !`scripts/total.py`", source):                              "scripts/total.py",
		bundling("Run `scripts/total.py a`, or run `scripts/total.py -x`.", source):  "scripts/total.py",
		bundling("See `scripts/total.py -x`, or run `scripts/total.py`.", source):    "",
		bundling("```\nscripts/total.py   adds up\n```", source):                     "",
		bundling(fenced("cat \\\n  scripts/total.py"), source):                       "",
		bundling(fenced("cat \\  # all of it\n  scripts/total.py"), source):          "",
		bundling(fenced(`echo "$(scripts/total.py a)"`), source):                     "scripts/total.py",
		bundling(fenced("cat <<END\nscripts/total.py\nEND"), source):                 "",
		bundling("First `chmod +x scripts/*`.\n"+fenced("scripts/total.py"), source): "",
	})
}

func TestBareCallsWithoutModes(t *testing.T) {
	for source, want := range map[string]string{
		"#!/usr/bin/env python3\n":       "",
		"print(12)\n":                    "has no shebang",
		"#!/usr/bin/env python3\r\n":     "ends in CRLF",
		"\uFEFF#!/usr/bin/env python3\n": "byte order mark",
	} {
		result := lintFiles(t, analyzertest.Files(bundling(fenced("scripts/total.py"), source)), analyzer.Options{})
		i := slices.IndexFunc(result.Findings, func(f analyzer.Finding) bool { return f.Rule.ID == "script-not-executable" })
		if (i >= 0) != (want != "") || i >= 0 && !strings.Contains(result.Findings[i].Message, want) {
			t.Errorf("%q: got %v, want %q", source, result.Findings, want)
		}
	}
}

func TestUndeclaredImports(t *testing.T) {
	const list = "\n-- requirements.txt --\n"
	checkMarked(t, "import-undeclared", map[string]string{
		bundling("Add.", "import os, PIL.Image as i\nfrom bs4 import a\nfrom . import b"): "PIL bs4",
		bundling("Add.", "def f():\n    import requests"):                                 "requests",
		bundling("Add.", "if TYPE_CHECKING:\n    import numpy\nimport rich"):              "rich",
		bundling("Add.", "import common\n-- scripts/common.py --"):                        "",
		bundling("Add.", "import crates"):                                                 "crates",
		bundling("Add.", "sys.path.append('..')\nimport crates, yaml"):                    "yaml",
		bundling("Add.", "import requests, yaml"+list+"requests>=2"):                      "yaml",
		bundling("Add.", "import numpy, crates, docx"+list+"crate-kit"):                   "docx",
		bundling("Add.", "\"\"\"Needs Pillow.\"\"\"\nimport PIL"):                         "",
		bundling("It answers 10 requests a minute.", "import requests"):                   "requests",
		bundling("## Requirements\n\n- Python 3\n- requests", "import requests"):          "",
		bundling("It needs:\n\n- python-docx", "import docx, lxml"):                       "",
		bundling(fenced("pip install -r ../requirements.txt"), "import requests"):         "",
		bundling("Add.", "import boto3\n-- Dockerfile --\nRUN pip install boto3"):         "",
		bundling("Add.", "\n-- assets/app.py --\nimport flask"):                           "",
	})
}

func TestUndeclaredNodeImports(t *testing.T) {
	const manifest = "\n-- package.json --\n" + `{"dependencies": {"ws": "8"}}`
	node := func(body, source string) string {
		return scriptHeader + body + "\n-- scripts/total.js --\n" + source + "\n"
	}
	checkMarked(t, "import-undeclared", map[string]string{
		node("Add.", "import a from 'axios';\nimport {b} from \"@box/kit/sum\";"):          "axios @box/kit",
		node("Add.", "const fs = require('fs/promises'), ws = require('ws');"):             "ws",
		node("Add.", "import 'node:test';\nimport './a.js';\nimport b from '@/b';"):        "",
		node("Add.", "try { require('ws') } catch {}\nconst a = Array.from('box');"):       "",
		node("It takes `ws`. Install socket.io.", "require('ws');\nrequire('socket.io');"): "",
		node("Add.", "require('@box/part');\nrequire('vscode');"+manifest):                 "",
		node("Add.", "// Needs ws.\nrequire('ws');"):                                       "",
		node("First run `npm i @box/kit`.", "require('@box/kit');\nrequire('ws');"):        "ws",
		node("Run `npm install` at the top of the repository.", "require('ws');"):          "",
		node("Run `npm install`.", "require('ws');\nrequire('pg');"+manifest):              "pg",
	})
}

func TestDataThatMayBeReadAsItIs(t *testing.T) {
	file := func(name, text string) string { return scriptHeader + "Add.\n-- " + name + " --\n" + text + "\n" }
	checkMarked(t, "data-syntax", map[string]string{
		file("prompt.json", strings.Repeat("Add up the lines.\n", 200)): "",
		file("units.json", "Not Found"):                                 "Not Found",
		file("template.yaml", "a: 1\n[name]Box: 2"):                     "",
	})
}

func TestScriptFixes(t *testing.T) {
	for _, m := range []mending{
		{"script-syntax", bundling("Add.", "if a\n    b()"), "a", "if a:\n", 0},
		{"script-syntax", bundling("Add.", "if a&&b:\n    b()"), "&&", "if a and b:", 0},
		{"script-syntax", bundling("Add.", "a = {\n  'b': 1\n  'c': 2,\n}"), "1", "'b': 1,\n", 0},
		{"data-syntax", "-- a.json --\n\uFEFF{\"a\": 1,}", ",", `1}`, 0},
		{"data-syntax", "-- a.yaml --\na: 1\nb: note: twelve\n", "note: twelve", `b: "note: twelve"`, 0},
		{"data-syntax", "-- a.yaml --\na:\n  - b\n  - c\n  d: 1\ne: 2\n", "d: 1", "", 0},
		{"script-crlf", "-- a.sh --\n# Adds up.\r\nls\r\n", "ls", "ls\n", 0},
		{
			"script-flag-unknown", bundling("Run `python3 scripts/total.py --widht 2`.", argparser("")),
			"--widht", "--width 2", 0,
		},
		{
			"script-not-executable", bundling(fenced("scripts/total.py a\nscripts/total.py b"), "#!/usr/bin/env -S uv run"),
			"scripts/total.py", "uv run scripts/total.py a\nuv run scripts/total.py b", 0,
		},
	} {
		m.check(t, m.example)
	}
}

func TestImportFixes(t *testing.T) {
	for example, want := range map[string]string{
		bundling("Add.", "import yaml"): "shares one.\n" +
			"compatibility: Requires Python with PyYAML\n---",
		bundling("Add.", "import yaml\n-- requirements.txt --\nrequests"): "requests\nPyYAML\n",
	} {
		files := analyzertest.Files(example)
		result := lintFiles(t, files, analyzer.Options{})
		isImport := func(f analyzer.Finding) bool { return f.Rule.ID == "import-undeclared" }
		edits := result.Findings[slices.IndexFunc(result.Findings, isImport)].Fixes[0].Edits
		data, err := result.Skill.File(edits[0].Path).Apply(edits)
		files[edits[0].Path].Data = data
		if err != nil || !strings.Contains(string(data), want) ||
			slices.ContainsFunc(lintFiles(t, files, analyzer.Options{}).Findings, isImport) {
			t.Errorf("got %q (%v), want %q in it and no finding", data, err, want)
		}
	}
}
