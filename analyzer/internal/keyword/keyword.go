// Package keyword finds thousands of literals in one pass over folded text.
//
// It hashes the first bytes at each word start instead of walking an
// automaton, so that building it costs microseconds at every start-up.
//
// A literal that starts with a Latin or Cyrillic letter or a digit matches only
// at the start of a word, which may follow the escape \n of a string. One that
// ends in a space matches only where the word ends, whatever follows.
package keyword

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

const (
	filterBits = 14
	hashBits   = 17
	tableBits  = 14
)

// prefixSizes are the lengths by which literals are hashed.
var prefixSizes = [...]int{2, 3, 4, 5, 6, 8}

// A Set is literals, each with a number. Its zero value is empty.
//
// A word start passes two filters before any literal is compared. Both run
// without branches, which would be mispredicted at every other word.
type Set struct {
	entries  []entry
	literals [][]string // by id

	// filter has, for the hash of three bytes, a bit for each of prefixSizes by
	// which a literal that starts with them is hashed.
	filter [1 << filterBits]uint8
	hashes [1 << hashBits / 8]uint8 // a bit for the hash of each literal's prefix
	heads  [1 << tableBits]uint16   // one more than an index into entries
}

// An entry is small, so that all of them stay in the processor's cache.
type entry struct {
	head      uint64 // its first eight bytes
	id, index uint16
	next      uint16
	size      uint8 // up to longLiteral
	ends      bool
}

// longLiteral is the size of any literal that its head does not hold.
const longLiteral = 9

// slotOf gives for each size an index into prefixSizes.
var slotOf = func() (slots [longLiteral + 1]uint8) {
	for slot, least := range prefixSizes {
		for size := least; size < len(slots); size++ {
			slots[size] = uint8(slot)
		}
	}
	return slots
}()

// Grow makes room for n more literals.
func (s *Set) Grow(n int) { s.entries = slices.Grow(s.entries, n) }

// Add puts literals into the set, under the next id. It panics if one is too short to hash.
func (s *Set) Add(literals []string) {
	for index, literal := range literals {
		text, ends := spelling(literal)
		if len(text) < prefixSizes[0] || len(s.entries) == math.MaxUint16 {
			panic(fmt.Sprintf("keyword %q is too short, or one too many", literal))
		}
		size := uint8(min(len(text), longLiteral))
		s.add(entry{head: load(text, 0), id: uint16(len(s.literals)), index: uint16(index), size: size, ends: ends})
	}
	s.literals = append(s.literals, literals)
}

func spelling(literal string) (text string, ends bool) {
	text, ends = strings.CutSuffix(literal, " ")
	for len(text) > 1 && text[0] == ' ' && (text[1] == ' ' || isWordByte(text[1])) {
		text = text[1:] // Scan does not stop at such a space
	}
	return text, ends
}

func (s *Set) add(e entry) {
	slot := slotOf[e.size]
	h := hash(e.head, slot)
	s.hashes[h/8] |= 1 << (h % 8)
	e.next = s.heads[h>>(hashBits-tableBits)]
	s.entries = append(s.entries, e)
	s.heads[h>>(hashBits-tableBits)] = uint16(len(s.entries))
	s.filter[filterHash(e.head)] |= 1 << slot
	if e.size > 2 {
		return
	}
	for third := range uint64(256) {
		if !e.ends || !isWordByte(byte(third)) {
			s.filter[filterHash(e.head|third<<16)] |= 1 << slot
		}
	}
}

// A Hit is a place where a literal starts.
type Hit struct {
	ID, Index uint16 // Index counts the literals that were added under the ID
	Offset    int32
}

// chunkSize is how much text goes through one filter before the next.
const chunkSize = 1024

// A chunk has eight bytes to spare, so that a word can be loaded anywhere.
type chunk [chunkSize + 8]byte

// A candidate is an offset in a chunk, below its bits for prefixSizes.
type candidate uint32

func (c candidate) offset() int { return int(c % chunkSize) }

// Scan appends every hit in text to hits, by offset.
func (s *Set) Scan(text string, hits []Hit) []Hit { return s.ScanUpTo(math.MaxInt, text, hits) }

// ScanUpTo is Scan, but stops soon after it has more hits than most.
func (s *Set) ScanUpTo(most int, text string, hits []Hit) []Hit {
	var padded chunk
	var candidates [chunkSize]candidate
	var carry uint64
	for base := 0; base < len(text) && len(hits) <= most; base += chunkSize {
		bytes := &padded
		if base+len(padded) <= len(text) {
			bytes = (*chunk)(unsafe.Slice(unsafe.StringData(text[base:]), len(padded)))
		} else {
			clear(padded[copy(padded[:], text[base:]):])
		}
		n := s.filterByStart(bytes, min(len(text)-base, chunkSize), &carry, &candidates)
		for _, c := range s.filterByPrefix(bytes, candidates[:n]) {
			w := binary.LittleEndian.Uint64(bytes[c.offset():])
			for slots := uint8(c / chunkSize); slots != 0 && base+c.offset() < len(text); slots &= slots - 1 {
				hits = s.verify(text, base+c.offset(), w, uint8(bits.TrailingZeros8(slots)), hits)
			}
		}
	}
	return hits
}

func (s *Set) filterByStart(bytes *chunk, size int, carry *uint64, candidates *[chunkSize]candidate) int {
	var n uint32
	for base := 0; base < size; base += blockSize {
		var starts uint64
		starts, *carry = wordStarts((*[blockSize + 8]byte)(bytes[base:]), *carry)
		for ; starts != 0; starts &= starts - 1 {
			i := uint32(base+bits.TrailingZeros64(starts)) % chunkSize
			slots := uint32(s.filter[filterHash(uint64(binary.LittleEndian.Uint32(bytes[i:])))])
			candidates[n%chunkSize] = candidate(slots*chunkSize | i)
			n += -slots >> 31
		}
	}
	return int(n)
}

func (s *Set) filterByPrefix(bytes *chunk, candidates []candidate) []candidate {
	n := 0
	for _, c := range candidates {
		w := binary.LittleEndian.Uint64(bytes[c.offset():])
		slots := uint32(c/chunkSize) & (1 | s.has(w, 1) | s.has(w, 2) | s.has(w, 3) | s.has(w, 4) | s.has(w, 5))
		candidates[n] = candidate(slots*chunkSize) | c%chunkSize
		n += int(-slots >> 31)
	}
	return candidates[:n]
}

// has returns the bit of a slot if a literal may start with that much of w.
func (s *Set) has(w uint64, slot uint8) uint32 {
	h := hash(w, slot)
	return uint32(s.hashes[h/8]) >> (h % 8) & 1 << slot
}

func (s *Set) verify(text string, at int, w uint64, slot uint8, hits []Hit) []Hit {
	for i := s.heads[hash(w, slot)>>(hashBits-tableBits)]; i != 0; i = s.entries[i-1].next {
		e := &s.entries[i-1]
		size := int(e.size)
		if w&(1<<(8*size)-1) != e.head || slotOf[size] != slot || at+size > len(text) {
			continue
		}
		word := text[at : at+size]
		if size == longLiteral {
			if word, _ = spelling(s.literals[e.id][e.index]); !strings.HasPrefix(text[at:], word) {
				continue
			}
		}
		if bounded(text, at, word, e.ends) {
			hits = append(hits, Hit{e.id, e.index, int32(at)})
		}
	}
	return hits
}

// blockSize is how many bytes one bit mask describes.
const blockSize = 64

// wordStarts returns a bit for each byte of a block at which a literal can
// start: all but the later bytes of words and characters, and spaces before a
// word or a space. The letter of an escape is no part of a word. The carry tells
// the next block whether the last byte was a letter or digit, or a backslash.
func wordStarts(block *[blockSize + 8]byte, carry uint64) (starts, next uint64) {
	const ones, high, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	inWord, escapes := carry&0x80, carry>>8
	for i := 0; i < blockSize; i += 8 {
		w := binary.LittleEndian.Uint64(block[i:])
		low := w &^ high
		word := ((low+(0x80-'a')*ones)&^(low+(0x7f-'z')*ones) | (low+(0x80-'0')*ones)&^(low+(0x7f-'9')*ones)) &^ w & high
		space := ^(((low ^ ' '*ones) + 0x7f*ones) | w) & high
		backslash := ^(((low ^ '\\'*ones) + 0x7f*ones) | w) & high
		word &^= backslash<<8 | escapes
		plainSpace := space & ((space | word) >> 8)
		continuation := w &^ (w << 1)
		starts |= (high &^ (plainSpace | continuation | word&(word<<8|inWord))) * gather >> 56 << (i % blockSize)
		inWord, escapes = word>>56, backslash>>56
	}
	return starts, inWord | escapes<<8
}

// Contains reports whether text holds the literal, by the rules of a Set.
func Contains(text, literal string) bool {
	word, ends := strings.CutSuffix(literal, " ")
	for at := 0; word != ""; at++ {
		n := strings.Index(text[at:], word)
		if n < 0 {
			return false
		}
		if at += n; bounded(text, at, word, ends) {
			return true
		}
	}
	return true
}

func bounded(text string, at int, word string, ends bool) bool {
	followsLetter := at > 0 && isWordByte(text[at-1]) || at > 1 && isCyrillicLead(text[at-2])
	if followsLetter && startsWord(word) && !strings.HasSuffix(text[:at], `\n`) {
		return false
	}
	return !ends || !startsWord(text[at+len(word):])
}

func startsWord(text string) bool {
	return text != "" && (isWordByte(text[0]) || isCyrillicLead(text[0]))
}

func isCyrillicLead(c byte) bool { return c == 0xD0 || c == 0xD1 }

func isWordByte(c byte) bool { return c-'a' < 26 || c-'0' < 10 }

func load(text string, at int) uint64 {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[at:]), 8))
	}
	var tail [8]byte
	copy(tail[:], text[at:])
	return binary.LittleEndian.Uint64(tail[:])
}

// hash mixes as many bytes of w as a slot stands for.
func hash(w uint64, slot uint8) uint64 {
	return bits.RotateLeft64(w<<((64-8*prefixSizes[slot])&63), 32) * 0x9E3779B97F4A7C15 >> (64 - hashBits)
}

func filterHash(w uint64) uint32 { return uint32(w) << 8 * 0x9E3779B1 >> (32 - filterBits) }
