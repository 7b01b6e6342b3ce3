package lint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/craft"
)

var commandAccidental = &analyzer.Rule{
	ID: "command-accidental", Kind: analyzer.Lint, Family: familyLoadTime, Severity: analyzer.Medium,
	Summary: "Text becomes a shell command by accident",
	Why: "An exclamation mark before a backtick starts a command that runs when the skill is invoked, in examples too, " +
		"and one that fails stops the skill. Where no space comes before the mark only OpenCode's slash command runs it, " +
		"which is info unless OpenCode is a target. The finding costs no points.",
	Remedy: "Keep the mark and the backtick apart, as in a span with two backticks and spaces, or move the example to " +
		"a bundled file.",
	Hits: []string{
		"Write `fix !` for a breaking change and `fix` for the rest.",
		"A skill may hold `` !`command` `` lines.",
		"```markdown\n---\ndescription: Sums up the changes.\n---\nChanges: !`git diff`\n```",
		"````markdown\n```!\ngit status\n```\n````",
	},
	Misses: []string{
		"Branch: !`git branch --show-current`, not `main`.",
		"Write `` fix ! `` for a breaking change and `fix` for the rest.",
		"Write `fix !` for a breaking change.",
		"```json\n!`cat package.json`\n```",
		"```!\ngit status\n```",
	},
	CheckSkill: func(p *analyzer.Pass) {
		text, body, contexts := p.File.Text, craft.Body(p.File), contextFinder{file: p.File}
		lastBacktick := strings.LastIndexByte(text, '`')
		for at := range occurrences(text, body, "!`") {
			// A command has some text, and a backtick to end it.
			if end := at + len("!`"); end < lastBacktick && text[end] != '`' {
				checkInlineCommand(p, analyzer.Span{Start: at, End: end}, contexts.at(at))
			}
		}
		for at := range occurrences(text, body, "```!") {
			mark, in := analyzer.Span{Start: at, End: at + len("```!")}, contexts.at(at)
			opensFence := in.block.Kind == syntax.Fence && at < in.block.Content.Start
			if !opensFence && strings.Contains(text[mark.End:], "```") {
				p.Report(shownCommand(mark))
			}
		}
	},
}

func checkInlineCommand(p *analyzer.Pass, mark analyzer.Span, in markdownContext) {
	text := p.File.Text
	previous, _ := utf8.DecodeLastRuneInString(text[:mark.Start])
	isSpaced := unicode.IsSpace(previous)
	switch {
	case in.span.End == mark.End && in.code.Len() > 0:
		p.Report(spanEndingInMark(p, mark, in, isSpaced))
	case isSpaced && in.isCode() && (in.block.Kind != syntax.Fence || isExample(text, mark, in)):
		p.Report(shownCommand(mark))
	}
}

func spanEndingInMark(p *analyzer.Pass, mark analyzer.Span, in markdownContext, isSpaced bool) analyzer.Report {
	const effect = " the text from here to the next backtick for a shell command; put a space after the `!`"
	padded := "`` " + strings.TrimSpace(in.code.In(p.File.Text)) + " ``"
	report := analyzer.Report{
		Span:    mark,
		Message: "OpenCode and some releases of Claude Code take" + effect,
		Agents:  []string{"claude-code", "opencode"},
		Fixes:   []analyzer.Fix{replacement("Pad the code span with spaces", false, in.span, padded)},
	}
	if !isSpaced {
		report.Message, report.Agents = "as a slash command, OpenCode takes"+effect, []string{"opencode"}
		if !slices.Contains(p.Skill.Targets, "opencode") {
			report.Severity = analyzer.Info
		}
	}
	return report
}

func shownCommand(mark analyzer.Span) analyzer.Report {
	return analyzer.Report{
		Span:    mark,
		Message: "this example is run as a shell command each time the skill is invoked; move it to a bundled file",
		Agents:  []string{"claude-code"},
	}
}

// isExample reports whether a command in a fence is part of another skill's
// text, or only stands for a command. In other fences its output may be wanted.
func isExample(text string, mark analyzer.Span, in markdownContext) bool {
	_, after := nearby(text, mark)
	command, _, _ := strings.Cut(after, "`")
	isStandIn := strings.HasPrefix(command, "<") || slices.Contains([]string{"command", "cmd", "...", "…"}, command)
	return isStandIn || substring.Any(in.code.In(text), "\ndescription:", "\nallowed-tools:", "\nargument-hint:")
}
