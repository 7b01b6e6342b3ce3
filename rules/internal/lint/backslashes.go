package lint

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

var pathBackslash = &analyzer.Rule{
	ID: "path-backslash", Kind: analyzer.Lint, Family: familyReferences, Severity: analyzer.Medium, Points: 3,
	Summary: "A path to a file of the skill is written with backslashes",
	Why:     "It leads nowhere on Linux and macOS, and Bash on Windows drops the backslashes. Outside SKILL.md it is low.",
	Remedy:  "Use forward slashes, which Windows accepts too.",
	Hits:    []string{withName("sample") + "Run `python scripts\\total.py`.\n-- scripts/total.py --\nprint(1)\n"},
	Misses: []string{
		withName("sample") + "On Windows, run `py scripts\\total.py`.\n-- scripts/total.py --\nprint(1)\n",
		withName("sample") + "```\ncd D:\\stock\npy scripts\\total.py\n```\n-- scripts/total.py --\nprint(1)\n",
		withName("sample") + "```powershell\n.\\scripts\\total.ps1\n```\n-- scripts/total.ps1 --\n1\n",
	},
	CheckSkill: func(p *analyzer.Pass) {
		var from *analyzer.File
		var hasBackslash bool
		for _, r := range skillReferences(p) {
			if from == nil || from.Path != r.From {
				from = p.Skill.File(r.From)
				hasBackslash = strings.Contains(from.Text, `\`)
			}
			if hasBackslash && r.State != analyzer.Missing && p.Skill.File(r.Target) != nil {
				checkSeparators(p, from, r.Span)
			}
		}
		for _, d := range p.Skill.Dependencies {
			if !d.Missing && !d.Related {
				checkSeparators(p, p.Skill.File(d.From), d.Span)
			}
		}
	},
}

func checkSeparators(p *analyzer.Pass, file *analyzer.File, span analyzer.Span) {
	span = wholePath(file.Text, span)
	written := span.In(file.Text)
	if !isBackslashed(written) || file.Language != syntax.Markdown || !isOwnWork(file) || isForWindows(file, span) {
		return
	}
	mended := strings.ReplaceAll(strings.ReplaceAll(written, `\\`, "/"), `\`, "/")
	p.Report(analyzer.Report{
		Path: file.Path, Span: span, Severity: lowOutsideEntry(file),
		Message: "backslashes work only in a Windows shell; use forward slashes",
		Fixes:   []analyzer.Fix{replacement("Use forward slashes", false, span, mended)},
	})
}

// wholePath extends the span of a reference over the variable or install path before it.
func wholePath(text string, span analyzer.Span) analyzer.Span {
	const maxPrefix = 512
	before := text[max(0, span.Start-maxPrefix):span.Start]
	if strings.HasSuffix(before, "/") || strings.HasSuffix(before, `\`) {
		span.Start -= len(before) - strings.LastIndexAny(before, " \t\n`(=") - 1
		span.Start += len(span.In(text)) - len(strings.TrimLeft(span.In(text), `"'`))
	}
	return span
}

// isBackslashed tells a separator from Markdown's escape of an underscore or a bracket.
func isBackslashed(written string) bool {
	if !strings.Contains(written, `\`) || strings.Contains(strings.TrimLeft(written, `.\`), `\.`) {
		return false
	}
	for _, after := range strings.Split(written, `\`)[1:] {
		if after == "" || !strings.Contains(`_()-"`, after[:1]) {
			return true
		}
	}
	return false
}

// isForWindows reports whether only a Windows shell will see a path: by the
// label of its fence, or by the words around it. Whoever starts PowerShell by
// name is in another shell.
func isForWindows(file *analyzer.File, span analyzer.Span) bool {
	const reach = 200
	text, start := file.Text, span.Start
	line := strings.ToLower(text[max(0, start-reach):span.End])
	line = line[strings.LastIndexByte(line, '\n')+1:]
	startsPowerShell := substring.Any(line, "powershell", "pwsh")
	if i := file.Blocks().At(start); i >= 0 && file.Blocks()[i].Kind == syntax.Fence {
		block := file.Blocks()[i]
		language := syntax.LanguageNamed(block.Label)
		if language == syntax.Batch || language == syntax.PowerShell && !startsPowerShell {
			return true
		}
		start = block.Start
	}
	after, _, _ := strings.Cut(text[span.End:min(len(text), span.End+reach)], "\n")
	near := text[max(0, start-reach):start] + text[max(start, span.Start-reach):span.End] + after
	namesWindows := strings.Contains(strings.ToLower(near), "windows")
	namesDrive := strings.Contains(near, `:\`) && !startsPowerShell
	isBatchFile := strings.HasSuffix(line, ".bat") || strings.HasSuffix(line, ".cmd")
	return namesWindows || namesDrive || isBatchFile || substring.Any(line, "%", "$env:")
}
