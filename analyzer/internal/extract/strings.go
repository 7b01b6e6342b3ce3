package extract

import (
	"unicode"
	"unicode/utf8"
)

// minRun is longer than nearly all that compressed data spells by chance.
const minRun = 12

// MaxText is the length past which Strings stops. A longer text must be taken as cut short.
const MaxText = 16 << 20

// Strings appends to text the runs of readable characters in data, one a line.
func Strings(text, data []byte) []byte {
	start := len(text)
	endRun := func() {
		if len(text)-start < minRun && len(text) <= MaxText {
			text = text[:start]
		} else if text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
		start = len(text)
	}
	for at := 0; at < len(data) && len(text) <= MaxText; at++ {
		switch c := data[at]; {
		case ' ' <= c && c < 0x7F, c == '\n', c == '\t', c == '\r':
			text = append(text, c)
		case c == 0 && isWithinWideText(data, at):
		case c < 0xC2:
			endRun()
		default:
			r, size := utf8.DecodeRune(data[at:])
			// XMP opens with a byte order mark, which hides nothing.
			if r == utf8.RuneError || r == '\uFEFF' || unicode.IsControl(r) {
				endRun()
			} else {
				text = append(text, data[at:at+size]...)
			}
			at += size - 1
		}
	}
	endRun()
	return text
}

// isWithinWideText tells a NUL that is half of a character from one that ends a string.
func isWithinWideText(data []byte, at int) bool {
	return at+2 < len(data) && (data[at+1] == 0 || data[at+2] == 0)
}
