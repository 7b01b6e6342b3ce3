package substring

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringOfN(rapid.RuneFrom([]rune("e zк")), 0, 6, -1)
		literal := piece.Draw(t, "literal")
		text := strings.Repeat(piece.Draw(t, "filler"), rapid.IntRange(0, 300).Draw(t, "times")) + piece.Draw(t, "end")
		for _, text := range []string{text, text + literal} {
			if got, want := Index(text, literal), strings.Index(text, literal); got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}
