package tooldef

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
)

// A Text is a string that the source builds, with the origin of every byte.
type Text struct {
	// Opaque says that some of it is known only at run time. An interpolation
	// stays in the text as written; any other unknown part is an ellipsis.
	Opaque bool

	value   []byte
	origins []origin
	written int // how many bytes come from literals
}

type origin struct{ start, end int32 }

func (t Text) String() string { return string(t.value) }

// Unknown reports whether none of the text could be read.
func (t Text) Unknown() bool { return t.Opaque && t.written == 0 }

// Source returns the place in the file that a span of the text came from. If the
// span was put together from distant places, it is the place of its first part.
func (t Text) Source(span syntax.Span) syntax.Span {
	const maxGap = 200
	if len(t.origins) == 0 {
		return syntax.Span{}
	}
	start := min(span.Start, len(t.origins)-1)
	last := t.origins[start]
	for _, o := range t.origins[start:max(start, min(span.End, len(t.origins)))] {
		if o.start > last.end+maxGap {
			break
		}
		if o.start >= last.start {
			last = o
		}
	}
	return syntax.Span{Start: int(t.origins[start].start), End: int(last.end)}
}

// Whole returns the place in the file of the text.
func (t Text) Whole() syntax.Span { return t.Source(syntax.Span{End: len(t.value)}) }

func (t *Text) add(other Text) {
	t.value, t.origins = append(t.value, other.value...), append(t.origins, other.origins...)
	t.Opaque, t.written = t.Opaque || other.Opaque, t.written+other.written
}

// slice returns a part of t. It shares no room to grow with t.
func (t Text) slice(start, end int) Text {
	return Text{t.Opaque, t.value[start:end:end], t.origins[start:end:end], min(t.written, end-start)}
}

func (t Text) trimmed() Text {
	const space = " \t\r\n"
	s := t.String()
	end := len(strings.TrimRight(s, space))
	return t.slice(end-len(strings.TrimLeft(s[:end], space)), end)
}

// dedented removes the margin that a docstring or template has in the source.
func (t Text) dedented() Text {
	s, margin := t.String(), len(t.value)
	_, below, _ := strings.Cut(s, "\n")
	for line := range strings.Lines(below) {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	var out Text
	start := 0
	for line := range strings.Lines(s) {
		indent := min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		end := start + len(line)
		if strings.HasSuffix(line, "\r\n") {
			out.add(t.slice(start+indent, end-2))
			out.add(t.slice(end-1, end))
		} else {
			out.add(t.slice(start+indent, end))
		}
		start = end
	}
	out.Opaque, out.written = t.Opaque, t.written
	return out.trimmed()
}

// verbatim returns a stretch of the source as a Text.
func (t *tree) verbatim(span syntax.Span) Text {
	if !t.spend(span.Len()) {
		return Text{Opaque: true}
	}
	text := Text{value: []byte(span.In(t.Text)), origins: make([]origin, span.Len())}
	for i := range text.origins {
		text.origins[i] = origin{int32(span.Start + i), int32(span.Start + i + 1)}
	}
	return text
}

// word returns the name or the string literal at a token.
func (t *tree) word(i int) Text {
	if t.Is(i, syntax.String) {
		text, _ := t.literal(i)
		return text
	}
	text := t.verbatim(t.Tokens[i].Span)
	text.written = len(text.value)
	return text
}

// literal returns the value of a string token, and the slots of its interpolations.
func (t *tree) literal(i int) (Text, []lexed.Slot) {
	token := t.Tokens[i]
	if !t.spend(token.Len()) {
		return Text{Opaque: true}, nil
	}
	value, slots := lexed.Interpolations(t.language, token.In(t.Text))
	offsets := syntax.StringOffsets(t.language, token.In(t.Text))
	text := Text{value: []byte(value), origins: make([]origin, len(value)), written: len(value)}
	end := offsets[len(value)]
	for n := len(value) - 1; n >= 0; n-- {
		if offsets[n+1] > offsets[n] { // the bytes of one escape share its span
			end = offsets[n+1]
		}
		text.origins[n] = origin{int32(token.Start + offsets[n]), int32(token.Start + end)}
	}
	return text, slots
}

// unknown returns the stand-in for an expression that cannot be evaluated.
func (t *tree) unknown(e expr) Text {
	text, span := Text{Opaque: true, value: []byte("…")}, t.span(e)
	for range text.value {
		text.origins = append(text.origins, origin{int32(span.Start), int32(span.End)})
	}
	return text
}
