// Package substring searches prose and code for literals.
package substring

import (
	"slices"
	"strings"
)

// Any reports whether text holds one of the parts.
func Any(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return Index(text, part) >= 0 })
}

// frequency ranks the bytes that are common in skills; the others have 0.
var frequency = func() (ranks [256]uint8) {
	const commonestLast = `qzjx'=kvw:,"b_()y/-.gfhmupdclrsniaote `
	for rank := range len(commonestLast) {
		ranks[commonestLast[rank]] = uint8(rank + 1)
	}
	return ranks
}()

// Index is strings.Index, led by the literal's rarest byte instead of its first,
// which is several times faster in a long text.
func Index(text, literal string) int {
	const short = 64
	if len(text) <= short || literal == "" {
		return strings.Index(text, literal)
	}
	rarest := 0
	for i := range len(literal) {
		if frequency[literal[i]] < frequency[literal[rarest]] {
			rarest = i
		}
	}
	for at, misses := rarest, 0; at < len(text); at, misses = at+1, misses+1 {
		n := strings.IndexByte(text[at:], literal[rarest])
		if n < 0 {
			break
		}
		at += n
		start := at - rarest
		if strings.HasPrefix(text[start:], literal) {
			return start
		} else if misses > short+at/8 { // the byte is not rare here
			if n = strings.Index(text[start:], literal); n < 0 {
				break
			}
			return start + n
		}
	}
	return -1
}
