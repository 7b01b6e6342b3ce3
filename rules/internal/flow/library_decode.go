package flow

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// fewestCodes is how many numbers or escapes it takes to hide a word.
const fewestCodes = 6

func characters(_ *script, c call) Value {
	v := from(Decoded, c.name, c.span).with(derived(c.span, c.args...).Origins)
	var text []rune
	for _, arg := range c.args {
		code, err := strconv.ParseInt(arg.Text, 0, 32)
		if err != nil {
			return v
		}
		text = append(text, rune(code))
	}
	if v.Text = string(text); len(text) == 1 && !isWordByte(byte(text[0])) {
		v.Origins = nil // chr(10) is a way to write a line end, not to hide one
	}
	return v
}

// byteList follows a conversion that spells text when it is given a list of numbers.
func byteList(s *script, c call) Value {
	codes := c.args
	if len(codes) == 1 {
		codes = codes[0].items
	}
	if len(codes) >= fewestCodes {
		if v := characters(s, call{name: "character codes", args: codes, span: c.span}); v.Known() && isPrintable(v.Text) {
			return v
		}
	}
	return derived(c.span, c.args...)
}

// reversed follows the reversal of a list, or of text.
func reversed(v Value, span Span) Value {
	if len(v.items) == 0 {
		return unscramble("reversal", v, span)
	}
	v.items = slices.Clone(v.items)
	slices.Reverse(v.items)
	return v
}

// reversedLiteral is for the functions that mostly reverse the lines of a file, which hides nothing.
func reversedLiteral(v Value, span Span) Value {
	if len(v.items) == 0 && !v.Known() {
		return derived(span, v)
	}
	return reversed(v, span)
}

// percentDecode counts a literal as decoded if it is mostly escapes.
func percentDecode(_ *script, c call) Value {
	const bytesPerEscape = 3
	text := c.arg(0).Text
	plain, err := url.PathUnescape(text)
	if n := strings.Count(text, "%"); err != nil || n < fewestCodes || 2*n*bytesPerEscape < len(text) {
		return derived(c.span, c.arg(0))
	}
	v := from(Decoded, c.name, c.span)
	v.Text = plain
	return v
}
