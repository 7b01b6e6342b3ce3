package analyzer

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const (
	directiveMarker = "skill-ls-ignore"
	wholeFileSuffix = "-file"

	// Past these limits a comment is not a suppression, so its findings stand.
	maxDirectives     = 500 // in one file
	maxDirectiveBytes = 2000
	maxDirectiveRules = 20
)

// A directive is an inline suppression:
//
//	<!-- skill-ls-ignore RULE, RULE until 2030-01-31: reason -->
//
// On a line of its own it covers the next line; after other text, that text.
type directive struct {
	Span         // the comment
	covers  Span // where the findings that it suppresses start, both ends included
	removal Span // the comment with the space or the line that it takes
	rules   []string
	reason  string
	expires time.Time
	fault   string // why it has no effect

	wholeFile bool
	ownLine   bool
	sample    bool // an HTML comment in a code fence
}

func (f *File) directives() []directive {
	return f.views.directives.get(func() []directive { return findDirectives(f) })
}

func findDirectives(f *File) []directive {
	var found []directive
	for at := 0; len(found) < maxDirectives; {
		n := substring.Index(f.Text[at:], directiveMarker)
		if n < 0 {
			break
		}
		line := syntax.LineAt(f.Text, at+n)
		d, ok := readDirective(f, line, at+n)
		if ok {
			found = append(found, d)
		}
		at = max(line.End, d.End)
	}

	// Backwards, so that a stack of comments all cover the line below it.
	for i := len(found) - 1; i >= 0; i-- {
		d := &found[i]
		if !d.ownLine {
			continue
		}
		next := len(f.Text) - len(strings.TrimLeft(f.Text[d.End:], " \t\r\n>"))
		if i+1 < len(found) && found[i+1].Start == next && found[i+1].ownLine {
			d.covers = found[i+1].covers
		} else {
			d.covers = Span{Start: max(d.End, syntax.LineAt(f.Text, next).Start), End: f.statementAt(next).End}
		}
	}
	for i := range found {
		if found[i].wholeFile {
			found[i].covers = Span{End: len(f.Text)}
		}
	}
	return found
}

// inDirective reports whether span starts in a suppression. A reason is scanned
// like any text, and no suppression covers what is found there.
func (f *File) inDirective(span Span) bool {
	return span.Len() > 0 && slices.ContainsFunc(f.directives(), func(d directive) bool {
		return d.Start <= span.Start && span.Start < d.End
	})
}

// readDirective reads the comment whose marker is at offset, if it is a comment.
func readDirective(f *File, line Span, offset int) (d directive, ok bool) {
	before := strings.TrimRight(f.Text[line.Start:offset], " \t")
	opening, closing := commentOpening(before)
	lead := strings.TrimPrefix(before[:len(before)-len(opening)], "\ufeff")
	d.Start, d.ownLine = line.Start+len(before)-len(opening), strings.Trim(lead, " \t>") == ""
	inCodeSpan := strings.Count(lead, "`")%2 == 1
	inWord := closing == "" && !d.ownLine && lead == strings.TrimRight(lead, " \t")
	if opening == "" || inCodeSpan || inWord {
		return d, false
	}
	if f.Language == syntax.Markdown && offset >= f.Frontmatter().Body {
		i := f.Blocks().At(offset)
		inCode := i >= 0 && (f.Blocks()[i].Kind == syntax.Fence || f.Blocks()[i].Kind == syntax.IndentedCode)
		if !inCode && opening != "<!--" {
			return d, false
		}
		d.sample = inCode && opening == "<!--"
	}

	start, end := offset+len(directiveMarker), line.End
	if closing != "" {
		n := strings.Index(f.Text[start:min(start+maxDirectiveBytes, len(f.Text))], closing)
		if n < 0 {
			return d, false
		}
		end = start + n
	}
	var body string
	body, d.wholeFile = strings.CutPrefix(f.Text[start:end], wholeFileSuffix)
	if len(body) > maxDirectiveBytes || body != "" && !strings.ContainsAny(body[:1], " \t\r\n:") {
		return d, false
	}
	d.End = end + len(closing)
	d.parse(body)

	last := syntax.LineAt(f.Text, d.End)
	d.ownLine = d.ownLine && strings.TrimSpace(f.Text[d.End:max(d.End, last.End)]) == ""
	d.covers = Span{Start: line.Start, End: last.End}
	d.removal = Span{Start: d.Start - (len(lead) - len(strings.TrimRight(lead, " \t"))), End: d.End}
	if d.ownLine {
		d.removal = Span{Start: d.Start - len(lead), End: nextLine(f.Text, d.End)}
	}
	return d, true
}

// commentOpening returns the comment marker that text ends with, and the one that closes it.
func commentOpening(text string) (opening, closing string) {
	for _, pair := range [...][2]string{
		{"<!--", "-->"}, {"/*", "*/"}, {"<#", "#>"}, {"#"}, {"//"}, {"--"}, {";"}, {"%"}, {"::"}, {"REM"}, {"rem"},
	} {
		if strings.HasSuffix(text, pair[0]) {
			return pair[0], pair[1]
		}
	}
	return "", ""
}

// parse reads what follows the marker. The expiry may stand before the colon or
// end the reason.
func (d *directive) parse(body string) {
	head, reason, _ := strings.Cut(body, ":")
	isGap := func(r rune) bool { return strings.ContainsRune(" \t\r\n,=:()[]", r) }
	isExpiry := func(word string) bool { return word == "until" || word == "expires" }
	d.rules, d.reason = strings.FieldsFunc(head, isGap), strings.Join(strings.Fields(reason), " ")

	var err error
	words := strings.FieldsFunc(strings.TrimSuffix(d.reason, "."), isGap)
	if i := slices.IndexFunc(d.rules, isExpiry); i >= 0 {
		d.expires, err = time.Parse(time.DateOnly, strings.Join(d.rules[i+1:], " "))
		d.rules = d.rules[:i]
	} else if len(words) >= 2 && isExpiry(words[len(words)-2]) {
		d.expires, _ = time.Parse(time.DateOnly, words[len(words)-1]) // "until release" is only a reason
	}
	switch {
	case err != nil:
		d.fault = "the expiry is not a date of the form YYYY-MM-DD"
	case len(d.rules) == 0:
		d.fault = "this suppression names no rule"
	case d.reason == "":
		d.fault = "this suppression gives no reason"
	case isPlaceholder(d.reason):
		d.fault = "this suppression has a placeholder where its reason belongs"
	case len(d.rules) > maxDirectiveRules:
		d.fault = "this suppression names too many rules"
	}
}

// isPlaceholder reports whether a reason only stands in for one, as that of the
// editor's quick fix and those of the manual do.
func isPlaceholder(reason string) bool {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	isTodo := func(word string) bool { return slices.Contains([]string{"todo", "tbd", "fixme", "xxx"}, word) }
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(reason), isGap), isTodo)
	standIns := []string{
		"", "say why this is safe", "reason", "why", "your reason",
		"reason here", "your reason here", "add reason", "add a reason",
	}
	return slices.Contains(standIns, strings.Join(words, " "))
}
