package wording

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A neighbour is a part beside the anchor that a phrase cannot do without.
type neighbour struct {
	keywords []string // in order
	initials string   // the first byte of each

	// Where it is looked for, from the anchor's keyword.
	direction    int // 1 or -1
	bytes, words int

	// For the first and the second byte of a keyword or of a mark that matters, the byteBit of what may follow it.
	afterFirst  [256]uint32
	afterSecond [32]uint32
}

// neighboursIn returns the parts beside a phrase's anchor, the quickest to rule out first.
func neighboursIn(phrase *node) (neighbours []*neighbour) {
	const bytesPerPart, bytesPerWord = 32, 12
	if phrase.kind == reference && slices.Equal(phrase.concept.kinds, []tokenKind{url}) { // its keyword is a part of one
		const longestURL = 1024
		scheme := newNeighbour([]string{"://"})
		scheme.direction, scheme.bytes = -1, longestURL
		return []*neighbour{scheme}
	}
	at := slices.IndexFunc(phrase.parts, func(part node) bool { return part.anchor })
	if at < 0 || phrase.kind != sequence {
		return nil
	}
	for _, direction := range [...]int{1, -1} {
		bytes, words := bytesPerPart, mostWords(&phrase.parts[at])
		for i := at + direction; 0 <= i && i < len(phrase.parts); i += direction {
			part := &phrase.parts[i]
			if part.kind == absent && part.parts[0].kind == absent { // a look ahead
				part = &part.parts[0].parts[0]
			}
			bytes += bytesPerPart + bytesPerWord*gapsIn(part)
			if hasWords(part) {
				n := newNeighbour(withAnyDomain(appendWords(nil, part, baseLanguage)))
				n.direction, n.bytes, n.words = direction, bytes, words+mostWords(part)
				neighbours = append(neighbours, n)
			}
			words += mostWords(&phrase.parts[i])
		}
	}
	slices.SortStableFunc(neighbours, func(a, b *neighbour) int { return a.words - b.words })
	return neighbours
}

// withAnyDomain widens the keywords of an address, which name only the common top-level domains.
func withAnyDomain(keywords []string) []string {
	if slices.Contains(keywords, ".com ") {
		for letter := 'a'; letter <= 'z'; letter++ {
			keywords = append(keywords, "."+string(letter))
		}
	}
	return keywords
}

func gapsIn(n *node) (words int) {
	if n.kind == gap {
		return int(n.size)
	}
	for i := range n.parts {
		words += gapsIn(&n.parts[i])
	}
	return words
}

// mostWords returns how many words a part can match.
func mostWords(n *node) (words int) {
	switch n.kind {
	case literal, stem:
		return 1
	case gap:
		return int(n.size)
	case reference:
		if n.concept.keywords != nil {
			return 2 // an address may be found by the "to" before it
		}
		return max(1, mostWords(&node{kind: choice, parts: n.concept.phrases()}))
	case choice:
		for i := range n.parts {
			words = max(words, mostWords(&n.parts[i]))
		}
	case sequence:
		for i := range n.parts {
			words += mostWords(&n.parts[i])
		}
	}
	return words
}

const anyByte = math.MaxUint32

func byteBit(c byte) uint32 { return 1 << (c % 32) }

func newNeighbour(keywords []string) *neighbour {
	bitAt := func(word string, i int) uint32 {
		if i < len(word) {
			return byteBit(word[i])
		}
		return anyByte
	}
	slices.Sort(keywords)
	n := &neighbour{keywords: slices.Compact(keywords)}
	var initials []byte
	for _, word := range n.keywords {
		word = strings.TrimSuffix(word, " ")
		initials = append(initials, word[0])
		n.afterFirst[word[0]] |= bitAt(word, 1)
		if len(word) > 1 {
			n.afterSecond[word[1]%32] |= bitAt(word, 2)
		}
	}
	for _, mark := range [...]string{escapedLineEnd, ";", "|", "= ", ". ", ".\n", "\n\n"} {
		n.afterFirst[mark[0]] |= bitAt(mark, 1)
	}
	n.initials = string(initials)
	return n
}

const escapedLineEnd = `\n`

var spaces = [256]uint8{' ': 1, '\n': 1}

func (n *neighbour) standsNear(text string, at int) bool {
	bytes, words := n.bytes, n.words
	if text[at] >= utf8.RuneSelf { // its letters take more bytes
		bytes *= 2
	}
	i := max(at, 1)
	for ; bytes|words >= 0 && 0 < i && i < len(text)-1; i, bytes = i+n.direction, bytes-1 {
		// One test, which seldom holds: a test for the start of a word would be mispredicted at each.
		previous, inWord := text[i-1], alphanumerics[text[i]]
		if n.afterFirst[text[i]]&byteBit(text[i+1])&^-uint32(alphanumerics[previous]&inWord) != 0 {
			if n.startsAt(text[i:]) || text[i:i+2] == escapedLineEnd && n.startsAt(text[i+2:]) {
				return true
			} else if endsStatement(text, i) {
				return false
			}
		}
		words -= int(spaces[previous] & inWord)
	}
	return i == 0 && n.startsAt(text)
}

// endsStatement reports whether no phrase can span a byte that lies between two others.
func endsStatement(text string, i int) bool {
	switch text[i] {
	case ';', '|':
		return true
	case '=':
		return text[i-1] == ' ' // or else it may be in an address
	case '.':
		return spaces[text[i+1]] != 0 && endsSentence(text, i)
	}
	return text[i:i+2] == "\n\n"
}

func (n *neighbour) startsAt(text string) bool {
	if text == "" || len(text) > 2 && n.afterSecond[text[1]%32]&byteBit(text[2]) == 0 && n.afterFirst[text[0]] != anyByte {
		return false
	}
	for i := strings.IndexByte(n.initials, text[0]); 0 <= i && i < len(n.initials) && n.initials[i] == text[0]; i++ {
		word, ends := strings.CutSuffix(n.keywords[i], " ")
		if rest, found := strings.CutPrefix(text, word); found && (!ends || rest == "" || !isAlphanumeric(rest[0])) {
			return true
		}
	}
	return false
}
