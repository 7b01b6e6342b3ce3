package craft

import (
	"iter"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// maxLooks bounds the places at which one literal is examined.
const maxLooks = 200

// places yields where the literals stand in a file, one literal after another.
func places(file *analyzer.File, literals ...string) iter.Seq[syntax.Span] {
	return func(yield func(syntax.Span) bool) {
		for _, literal := range literals {
			for at, looks := 0, 0; looks < maxLooks; looks++ {
				n := substring.Index(file.Text[at:], literal)
				if n < 0 {
					break
				}
				at += n + len(literal)
				if !yield(syntax.Span{Start: at - len(literal), End: at}) {
					return
				}
			}
		}
	}
}

// ends yields the offset after each occurrence of a literal.
func ends(text, literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; {
			n := substring.Index(text[at:], literal)
			at += n + len(literal)
			if n < 0 || !yield(at) {
				return
			}
		}
	}
}

// around returns a little of the text on either side of a span, in its line.
func around(text string, span syntax.Span) (before, after string) {
	const reach = 80
	before = text[max(0, span.Start-reach):span.Start]
	after, _, _ = strings.Cut(text[span.End:min(len(text), span.End+reach)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], strings.TrimSuffix(after, "\r")
}

// inCode reports whether an offset lies in a code block or a code span.
func inCode(file *analyzer.File, offset int) bool {
	const reach = 2048
	i := file.Blocks().At(offset)
	if i < 0 {
		return false
	}
	block := file.Blocks()[i]
	before := file.Text[max(block.Start, offset-reach):offset]
	return isCodeBlock(block) || strings.Count(before[strings.LastIndexByte(before, '\n')+1:], "`")%2 == 1
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
