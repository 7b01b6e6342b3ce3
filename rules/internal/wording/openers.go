package wording

import (
	"strings"
	"unicode/utf8"
)

// keyBytes is how much of a word decides its opener.
const keyBytes = 4

// An opener is a token's kind, or for a word a hash of how it begins.
type opener uint16

// openers holds those that a concept can start with. It may hold too many,
// since words that begin alike share one, but never too few.
type openers [2048 / 64]uint64

func (s *openers) add(o opener) { s[o/64] |= 1 << (o % 64) }

func (s *openers) has(o opener) bool { return s[int(o/64)%len(s)]>>(o%64)&1 != 0 }

func openerOf(t token, text string) opener {
	if t.kind > ideograph || text[t.start]-'0' < 10 {
		return opener(t.kind)
	}
	return wordOpener(t.in(text))
}

func wordOpener(word string) opener {
	var key uint32
	for i := range min(len(word), keyBytes) {
		key = key<<8 | uint32(word[i])
	}
	return max(opener(key*0x9E3779B1>>21), opener(stop+1))
}

func (c *concept) openers() *openers {
	c.index.Do(func() {
		c.first = new(openers)
		for _, kind := range c.kinds {
			c.first.add(opener(kind))
		}
		for i := range c.phrases() {
			c.first.collect(&c.phrases()[i])
		}
	})
	return c.first
}

// collect adds what n can start with, and reports whether it can be empty.
func (s *openers) collect(n *node) (empty bool) {
	switch n.kind {
	case literal, stem:
		s.addWord(n)
	case reference:
		for i, bits := range n.concept.openers() {
			s[i] |= bits
		}
	case choice:
		for i := range n.parts {
			empty = s.collect(&n.parts[i]) || empty
		}
	case sequence:
		empty = true
		for i := 0; empty && i < len(n.parts); i++ {
			empty = s.collect(&n.parts[i])
		}
	default:
		empty = true
	}
	return empty || n.optional
}

func (s *openers) addWord(n *node) {
	text, endings := n.spelling()
	if n.size > 0 {
		_, size := utf8.DecodeRuneInString(text)
		text = text[:size]
	}
	switch {
	case text[0]-'0' < 10:
		s.add(opener(word))
	case strings.Contains(text, "."):
		s.add(opener(path))
	}
	if len(text) >= keyBytes {
		endings = ""
	}
	for ending := range strings.SplitSeq(endings, ",") {
		s.add(wordOpener(text + ending))
	}
}
