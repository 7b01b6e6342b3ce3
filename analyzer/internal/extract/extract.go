// Package extract takes the text out of files that are not plain text: any
// binary data, pictures, Office documents, PDF and notebooks.
package extract

import (
	"errors"
	"sort"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// ErrTooLarge says that there was more to read than the caller had room for.
var ErrTooLarge = errors.New("it expands past the limit")

// A Part is a text that was put together from pieces of a file.
type Part struct {
	Language syntax.Language
	Text     []byte
	pieces   []piece
}

type piece struct {
	syntax.Span             // in Text
	from        syntax.Span // in the file
}

// place returns the source of a span within the piece, to the byte if it was copied as it stood.
func (p piece) place(span syntax.Span) syntax.Span {
	if p.Len() == p.from.Len() {
		return span.Shift(p.from.Start - p.Start)
	}
	return p.from
}

func (p *Part) add(text string, from syntax.Span) {
	p.pieces = append(p.pieces, piece{syntax.Span{End: len(text)}.Shift(len(p.Text)), from})
	p.Text = append(p.Text, text...)
}

// copy adds a span of another part's text.
func (p *Part) copy(other *Part, span syntax.Span) {
	for i := other.pieceAt(span.Start); i < len(other.pieces) && other.pieces[i].Start < span.End; i++ {
		piece := other.pieces[i]
		shared := syntax.Span{Start: max(piece.Start, span.Start), End: min(piece.End, span.End)}
		p.add(string(other.Text[shared.Start:max(shared.Start, shared.End)]), piece.place(shared))
	}
}

func (p *Part) pieceAt(offset int) int {
	return sort.Search(len(p.pieces)-1, func(i int) bool { return p.pieces[i].End > offset })
}

// Holds reports whether any of a span of the file went into the text.
func (p *Part) Holds(span syntax.Span) bool {
	i := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].from.End > span.Start })
	return i < len(p.pieces) && p.pieces[i].from.Start < span.End
}

// Place returns where in the file a span of the text came from.
func (p *Part) Place(span syntax.Span) syntax.Span {
	first, last := p.pieces[p.pieceAt(span.Start)], p.pieces[p.pieceAt(max(span.End-1, span.Start))]
	return syntax.Span{Start: first.place(span).Start, End: last.place(span).End}
}
