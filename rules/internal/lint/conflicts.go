package lint

import (
	"sort"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// The lines that git writes around the sides of a conflict.
const (
	oursMarker   = "<<<<<<< "
	baseMarker   = "||||||| "
	middleMarker = "======="
	theirsMarker = ">>>>>>> "
)

var conflictMarker = &analyzer.Rule{
	ID: "conflict-marker", Kind: analyzer.Lint, Family: familyMarkdown, Severity: analyzer.Medium, Points: 6,
	Summary: "A file holds the markers of an unfinished merge",
	Why: "The agent gets both versions of the text, " +
		"and a script or a data file with markers cannot be read at all.",
	Remedy: "Keep the right side, and remove the markers.",
	Hits:   []string{"<<<<<<< HEAD\nRound up.\n=======\nNever round.\n>>>>>>> topic", "Never round.\n>>>>>>> topic"},
	Misses: []string{
		"A conflict looks like this:\n\n```\n<<<<<<< HEAD\nRound up.\n=======\nNever round.\n>>>>>>> topic\n```",
		"<<<<<<< SEARCH\nRound up.\n=======\nNever round.\n>>>>>>> REPLACE",
	},
	CheckFile: func(p *analyzer.Pass) {
		for _, c := range conflictsOf(p) {
			p.Report(analyzer.Report{
				Span: c.markers[0], Fixes: c.fixes(p.File.Text),
				Message: "a merge was left unfinished here; keep the right side and remove the markers",
			})
		}
	},
}

// A conflict is the marker lines of one conflict, or what is left of them.
type conflict struct{ markers []analyzer.Span }

func conflictsOf(p *analyzer.Pass) []conflict {
	return analyzer.Shared(p, func(p *analyzer.Pass) (conflicts []conflict) {
		text := p.File.Text
		if !strings.Contains(text, oursMarker) && !strings.Contains(text, theirsMarker) || !isOwnWork(p.File) {
			return nil
		}
		isShown := showsConflicts(p.File)
		at, open := len(text)-len(strings.TrimPrefix(text, "\uFEFF")), false
		for line := range strings.Lines(text[at:]) {
			written := strings.TrimRight(line, "\r\n")
			span := analyzer.Span{Start: at, End: at + len(written)}
			at += len(line)
			starts, ends := isMarker(written, oursMarker), isMarker(written, theirsMarker)
			switch {
			case open && (ends || written == middleMarker || strings.HasPrefix(written, baseMarker)):
				last := &conflicts[len(conflicts)-1]
				last.markers, open = append(last.markers, span), !ends
			case (starts || ends) && !isShown(span):
				conflicts, open = append(conflicts, conflict{[]analyzer.Span{span}}), starts
			}
		}
		return conflicts
	})
}

// isMarker tells git's markers from banners, and from the edit formats that borrow them.
func isMarker(line, marker string) bool {
	name, found := strings.CutPrefix(line, marker)
	return found && !strings.ContainsAny(name, "<>") &&
		(name == "HEAD" || name != strings.ToUpper(name) || strings.Trim(name, "0123456789") == "")
}

// showsConflicts returns whether a marker is a sample, in a text about merging.
func showsConflicts(file *analyzer.File) func(analyzer.Span) bool {
	lower := strings.ToLower(file.Text)
	isTopic := substring.Any(lower, "conflict", "конфликт", "冲突")
	return func(span analyzer.Span) bool {
		if !isTopic || file.Language != syntax.Markdown {
			return isTopic && (file.Language == syntax.PlainText || isInString(file, span))
		}
		i := file.Blocks().At(span.Start)
		return i >= 0 && file.Blocks()[i].Kind == syntax.Fence
	}
}

func isInString(file *analyzer.File, span analyzer.Span) bool {
	tokens := file.Tokens()
	i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start })
	return i < len(tokens) && tokens[i].Start < span.Start
}

// fixes offers to keep both sides first, since --unsafe-fixes takes the first and must lose no text.
func (c conflict) fixes(text string) []analyzer.Fix {
	remove := func(title string, spans ...analyzer.Span) analyzer.Fix {
		fix := analyzer.Fix{Title: title}
		for _, span := range spans {
			fix.Edits = append(fix.Edits, analyzer.Edit{Span: withLineEnding(text, span)})
		}
		return fix
	}
	m, n := c.markers, len(c.markers)
	hasBase := n == 4 && strings.HasPrefix(m[1].In(text), baseMarker)
	if n != 3 && !hasBase || m[n-2].In(text) != middleMarker || !isMarker(m[n-1].In(text), theirsMarker) {
		return []analyzer.Fix{remove("Remove the markers", m...)}
	}
	from := func(first, last analyzer.Span) analyzer.Span { return analyzer.Span{Start: first.Start, End: last.End} }
	return []analyzer.Fix{
		remove("Keep both sides", m[0], from(m[1], m[n-2]), m[n-1]),
		remove("Keep the first side", m[0], from(m[1], m[n-1])),
		remove("Keep the second side", from(m[0], m[n-2]), m[n-1]),
	}
}
