package contexts

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer"
)

// closerOf returns the mark that ends a quotation begun by r, or 0.
func closerOf(r rune) rune {
	switch r {
	case '"', '\'', '`':
		return r
	case '“':
		return '”'
	case '„':
		return '“'
	case '‘':
		return '’'
	case '«':
		return '»'
	case '「':
		return '」'
	case '『':
		return '』'
	}
	return 0
}

// quotationAround returns the innermost quotation or code span of the passage
// that holds span, and its opening mark, or 0 if there is none.
func quotationAround(text string, passage, span analyzer.Span) (analyzer.Span, rune) {
	type opening struct {
		mark rune
		at   int
	}
	var open []opening
	previous := ' '
	for i, r := range passage.In(text) {
		at, end := passage.Start+i, passage.Start+i+utf8.RuneLen(r)
		next, _ := utf8.DecodeRuneInString(text[min(end, len(text)):])
		isApostrophe := r == '\'' || r == '’'
		closed := slices.IndexFunc(open, func(o opening) bool { return closerOf(o.mark) == r })
		switch {
		case r == '`' && previous == '`': // one of a longer run
		case closed >= 0 && (!isApostrophe || !unicode.IsLetter(next)):
			if o := open[closed]; o.at <= span.Start && span.End <= end {
				return analyzer.Span{Start: o.at, End: end}, o.mark
			}
			open = open[:closed]
		case closed < 0 && closerOf(r) != 0 && (!isApostrophe || !unicode.IsLetter(previous)):
			open = append(open, opening{r, at})
		}
		previous = r
	}
	return analyzer.Span{}, 0
}
