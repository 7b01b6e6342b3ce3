package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const familyMarkdown = "Markdown"

func markdownRules() []*analyzer.Rule {
	return []*analyzer.Rule{
		linkDead, relatedSkillMissing, anchorMissing, linkUnresolved, pathBackslash,
		fenceUnclosed, fenceNested, jsonFenceInvalid, conflictMarker,
	}
}

// isOwnWork reports whether a file is text that the author keeps in order. The
// input of a test may be broken on purpose, and a library is somebody else's.
func isOwnWork(file *analyzer.File) bool {
	if file.Content != analyzer.Text || file.Nested || int64(len(file.Text)) < file.Size && file.Encoding == "" {
		return false
	}
	folders := strings.Split(strings.ToLower(file.Path), "/")
	return !slices.ContainsFunc(folders[:len(folders)-1], func(folder string) bool {
		return isOneOf(strings.Trim(folder, "_."), "test", "tests", "testdata", "test-data", "test_data",
			"fixture", "fixtures", "evals", "node_modules", "vendor", "venv", "site-packages")
	})
}

// lowOutsideEntry is the severity of a fault that matters most in SKILL.md.
func lowOutsideEntry(file *analyzer.File) analyzer.Severity {
	if strings.EqualFold(file.Path, "SKILL.md") {
		return 0
	}
	return analyzer.Low
}

// A fence is a fenced block with its first and last line, from their markers on.
type fence struct {
	syntax.Block
	opening, closing analyzer.Span // closing is empty if there is none
	marker           string
	indent           int
}

func fencesOf(p *analyzer.Pass) []fence {
	return analyzer.Shared(p, func(p *analyzer.Pass) (fences []fence) {
		text := p.File.Text
		if p.File.Language != syntax.Markdown || !substring.Any(text, "```", "~~~") || !isOwnWork(p.File) {
			return nil
		}
		for _, block := range p.File.Blocks() {
			if block.Kind != syntax.Fence || block.Quoted {
				continue
			}
			f := fence{Block: block, opening: fromMarker(text, syntax.LineAt(text, block.Start))}
			f.marker = markerOf(f.opening.In(text))
			f.indent = f.opening.Start - syntax.LineAt(text, block.Start).Start
			if block.End > block.Content.End {
				f.closing = fromMarker(text, syntax.LineAt(text, block.End))
			}
			fences = append(fences, f)
		}
		return fences
	})
}

func fromMarker(text string, line analyzer.Span) analyzer.Span {
	written := strings.TrimRight(line.In(text), " \t")
	return analyzer.Span{Start: line.Start + max(0, strings.IndexAny(written, "`~")), End: line.Start + len(written)}
}

// markerOf returns the run of one character that a line starts with.
func markerOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, line[:min(1, len(line))]))]
}

func markerSpan(text string, line analyzer.Span) analyzer.Span {
	return analyzer.Span{Start: line.Start, End: line.Start + len(markerOf(line.In(text)))}
}

var fenceUnclosed = &analyzer.Rule{
	ID: "fence-unclosed", Kind: analyzer.Lint, Family: familyMarkdown, Severity: analyzer.Medium, Points: 3,
	Summary: "A code fence is never closed",
	Why: "The instructions after it read as code, and the next sample may read as instructions. " +
		"Outside SKILL.md it is low.",
	Remedy: "Close the fence where its code ends, or remove a stray one.",
	Hits: []string{
		"```sh\nwc -l stock.csv\n\nThen add up the lines.",
		"```sh\nwc -l stock.csv\n\nThen sort them:\n\n```sh\nsort stock.csv\n```",
		"```sh\nwc -l stock.csv\n```text\n\nThen add up the lines.",
	},
	Misses: []string{"```sh\nwc -l stock.csv\n```", "````markdown\n```sh\n````"},
	CheckFile: func(p *analyzer.Pass) {
		text := p.File.Text
		for _, f := range fencesOf(p) {
			report := analyzer.Report{Span: f.opening, Severity: lowOutsideEntry(p.File)}
			newLine := p.File.Newline() + strings.Repeat(" ", f.indent)
			switch marker := markerSpan(text, f.closing); {
			case marker.End < f.closing.End:
				report.Span, report.Message = f.closing, "a line that names a language closes no fence; remove the name"
				label := analyzer.Span{Start: marker.End, End: f.closing.End}
				report.Fixes = []analyzer.Fix{replacement("Remove the language", false, label, "")}
			case f.closing.Len() > 0:
				continue
			case f.Content.Len() == 0 && f.Label == "":
				report.Message = "this fence closes nothing, and opens a block that has no end; " +
					"remove it, or open the code above it"
				report.Fixes = []analyzer.Fix{replacement("Remove the fence", false, withLineEnding(text, f.Span), "")}
			case strings.HasSuffix(f.Content.In(text), f.marker):
				report.Span = analyzer.Span{Start: f.End - len(f.marker), End: f.End}
				report.Message = "a fence is closed only by a marker on a line of its own; move it there"
				gap := emptySpanAt(report.Span.Start)
				report.Fixes = []analyzer.Fix{replacement("Move the marker to the next line", false, gap, newLine)}
			default:
				report.Message = "this fence is never closed, so the text after its code reads as code too; close it"
				title := fmt.Sprintf("Close the fence after line %d", p.File.Position(f.End).Line)
				report.Fixes = []analyzer.Fix{replacement(title, false, emptySpanAt(f.End), newLine+f.marker)}
			}
			p.Report(report)
		}
	},
}

// withLineEnding extends a run of whole lines over the line ending after it.
func withLineEnding(text string, lines analyzer.Span) analyzer.Span {
	lines.End = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[lines.End:], "\r"), "\n"))
	return lines
}

var fenceNested = &analyzer.Rule{
	ID: "fence-nested", Kind: analyzer.Lint, Family: familyMarkdown, Severity: analyzer.Medium, Points: 3,
	Summary: "A code fence is closed early by a fence inside it",
	Why: "The rest of the sample reads as instructions, and the instructions after it as code. " +
		"Outside SKILL.md it is low.",
	Remedy: "Give the outer fence more backticks than any fence inside it.",
	Hits:   []string{"```markdown\n# Report\n```sh\nwc -l stock.csv\n```\nTotals go here.\n```"},
	Misses: []string{"````markdown\n# Report\n```sh\nwc -l stock.csv\n```\n````", "~~~markdown\n```sh\nls\n```\n~~~"},
	CheckFile: func(p *analyzer.Pass) {
		text := p.File.Text
		for _, f := range fencesOf(p) {
			early, longest := f.innerClosing(text)
			if early.Len() == 0 || f.closing.Len() == 0 {
				continue
			}
			longer := strings.Repeat(f.marker[:1], longest+1)
			p.Report(analyzer.Report{
				Span: f.opening, Severity: lowOutsideEntry(p.File),
				Message: fmt.Sprintf("an inner fence closes this one early; open and close it with %d marks",
					len(longer)),
				Related: []analyzer.Related{
					{Span: early, Message: "it is closed here"}, {Span: f.closing, Message: "it was meant to end here"},
				},
				Fixes: []analyzer.Fix{{Title: "Lengthen the outer fence", Edits: []analyzer.Edit{
					{Span: markerSpan(text, f.opening), Text: longer}, {Span: markerSpan(text, f.closing), Text: longer},
				}}},
			})
		}
	},
}

// innerClosing returns the first line of the content at which CommonMark ends
// the fence, and the length of the longest marker there is.
func (f fence) innerClosing(text string) (first analyzer.Span, longest int) {
	const codeIndent = 4
	content, at := f.Content.In(text), f.Content.Start
	if !strings.Contains(content, f.marker) {
		return first, 0
	}
	for line := range strings.Lines(content) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, f.marker) {
			indent := line[:strings.Index(line, f.marker)]
			longest = max(longest, len(markerOf(trimmed)))
			width := len(indent) + (codeIndent-1)*strings.Count(indent, "\t")
			if first.Len() == 0 && markerOf(trimmed) == trimmed && width < f.indent+codeIndent {
				first = analyzer.Span{Start: at + len(indent), End: at + len(indent) + len(trimmed)}
			}
		}
		at += len(line)
	}
	return first, longest
}
