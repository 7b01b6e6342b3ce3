package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer"
)

// WriteFinding writes one finding of s for a terminal: where it is, the source
// line with carets, and notes. Why is left out if it is empty.
func WriteFinding(w io.Writer, p Palette, s *Skill, f *Finding, why string) {
	writeHeadline(w, p, s, f)
	writeExcerpt(w, p, f)
	note := func(label, text string) {
		if text != "" {
			writeLine(w, "    %s %s", p.Dim(label+":"), text)
		}
	}
	for _, related := range f.Related {
		note("see", located(s, related.Path, related.Range)+": "+related.Message)
	}
	note("why", why)
	note("severity", f.Downgrade())
	for _, step := range f.Adjustments {
		note("weighed", step.String())
	}
	note("breaks", strings.Join(f.Agents, ", "))
	note("suppressed", f.Reason)
	if f.Baselined {
		note("known", "it was there before, and passes the gate")
	}
	if i := slices.IndexFunc(f.Fixes, func(fix Fix) bool { return fix.Safe }); i >= 0 {
		note("fix", f.Fixes[i].Title+" (--fix)")
	} else if len(f.Fixes) > 0 {
		note("fix", f.Fixes[0].Title+" (--fix --unsafe-fixes)")
	}
}

func writeHeadline(w io.Writer, p Palette, s *Skill, f *Finding) {
	writeLine(w, "  %s: %s %s: %s", p.Bold(located(s, f.Path, f.Range)),
		p.Severity(f.Severity, f.Severity.String()), p.Bold(f.Rule), f.Message)
}

func located(s *Skill, name string, r Range) string {
	return fmt.Sprintf("%s:%d:%d", s.File(name), r.Start.Line, r.Start.Column)
}

func writeExcerpt(w io.Writer, p Palette, f *Finding) {
	e := fitted(f.Excerpt)
	if e.Before+e.Marked+e.After == "" {
		return
	}
	number := strconv.Itoa(f.Range.Start.Line)
	writeLine(w, "    %s %s%s%s", p.Dim(number+" |"), e.Before, e.Marked, e.After)
	writeLine(w, "    %s %s%s", p.Dim(strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", cells(e.Before)), p.Severity(f.Severity, strings.Repeat("^", max(cells(e.Marked), 1))))
}

// fitted cuts an excerpt to the width of a terminal, where a wrapped line would
// part the carets from their text. The marked part is the last to give way.
func fitted(e analyzer.Excerpt) analyzer.Excerpt {
	const width, leastBefore = 100, 20
	if cells(e.Before+e.Marked+e.After) <= width {
		return e
	}
	if room := max(leastBefore, width-cells(e.Marked)); cells(e.Before) > room {
		for cells(e.Before) >= room {
			_, size := utf8.DecodeRuneInString(e.Before)
			e.Before = e.Before[size:]
		}
		e.Before = "…" + e.Before
	}
	shown := e.Marked + e.After
	if room := width - cells(e.Before); cells(shown) > room {
		for cells(shown) > room {
			_, size := utf8.DecodeLastRuneInString(shown)
			shown = shown[:len(shown)-size]
		}
		marked := min(len(e.Marked), len(shown))
		e.Marked, e.After = shown[:marked], shown[marked:]+"…"
	}
	return e
}

// writeLine writes a line that cannot pass for a command to a CI runner. GitHub
// obeys :: at the start of a line.
func writeLine(w io.Writer, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", "./::", 1) // only a path starts a line
	}
	fmt.Fprintln(w, Inert(line))
}
