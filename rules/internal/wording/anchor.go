package wording

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// An Anchor is the part of a phrase that is marked with @. The analyzer's prefilter
// searches for its keywords, so that most text is never split into words.
type Anchor struct{ neighbours func() []*neighbour }

// Anchors yields the anchor of each phrase of a concept, with its keywords in a slice that
// the next one reuses. It parses and allocates little else, since it runs at every start.
func Anchors(name string) iter.Seq2[*Anchor, []string] { return shipped().anchors(name) }

func (v *vocabulary) anchors(name string) iter.Seq2[*Anchor, []string] {
	return func(yield func(*Anchor, []string) bool) {
		var keywords []string
		p := parser{vocabulary: v}
		for _, s := range v.concepts[name].sections {
			for _, phrase := range splitPhrases(s.text) {
				p.rest = phrase[max(0, indexOutside(phrase, '@')):]
				marked := p.element()
				keywords = appendWords(keywords[:0], &marked, s.language)
				anchor := &Anchor{sync.OnceValue(func() []*neighbour {
					whole := (&parser{vocabulary: v, rest: phrase}).sequence()
					return neighboursIn(&whole)
				})}
				if !yield(anchor, keywords) {
					return
				}
			}
		}
	}
}

func splitPhrases(section string) (phrases []string) {
	for line := range strings.Lines(section) {
		for line = strings.TrimSpace(line); line != "" && line[0] != '#'; {
			end := indexOutside(line, ',')
			if end < 0 {
				end = len(line)
			}
			phrases, line = append(phrases, line[:end]), strings.TrimSpace(line[min(end+1, len(line)):])
		}
	}
	return phrases
}

// indexOutside returns the first place of a mark that no bracket encloses, or -1.
func indexOutside(text string, mark byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == mark && depth == 0:
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
	}
	return -1
}

// MayMatch reports whether the phrase's other parts stand near a keyword in folded text.
func (a *Anchor) MayMatch(text string, at int) bool {
	for _, n := range a.neighbours() {
		if !n.standsNear(text, at) {
			return false
		}
	}
	return true
}

// hasWords reports whether a part cannot match without one of the words that appendWords gives.
func hasWords(n *node) bool {
	switch {
	case n.optional:
		return false
	case n.kind == reference:
		return (n.concept.kinds == nil || n.concept.keywords != nil) && allHaveWords(n.concept.phrases())
	case n.kind == choice:
		return allHaveWords(n.parts)
	case n.kind == sequence:
		return anchorOf(n) != nil
	}
	return n.kind == literal || n.kind == stem
}

func allHaveWords(parts []node) bool {
	for i := range parts {
		if !hasWords(&parts[i]) {
			return false
		}
	}
	return true
}

// anchorOf returns the part of a sequence that is marked, or else the first that has words.
func anchorOf(n *node) *node {
	if i := slices.IndexFunc(n.parts, func(part node) bool { return part.anchor }); i >= 0 {
		return &n.parts[i]
	}
	for i := range n.parts {
		if hasWords(&n.parts[i]) {
			return &n.parts[i]
		}
	}
	return nil
}

// appendWords appends words of which one stands in any text that n matches. Phrases of
// the base language take in the words of every language; those of another, only its own.
func appendWords(words []string, n *node, language uint8) []string {
	switch n.kind {
	case reference:
		words = append(words, n.concept.keywords...)
		for i := range n.concept.phrases() {
			switch section := &n.concept.phrases()[i]; {
			case language == baseLanguage, section.language == language:
				words = appendWords(words, section, section.language)
			case section.language == baseLanguage: // which also says what concepts this one includes
				for j := range section.parts {
					if included := &section.parts[j]; included.kind == reference {
						words = appendWords(words, included, language)
					}
				}
			}
		}
	case choice:
		for i := range n.parts {
			words = appendWords(words, &n.parts[i], language)
		}
	case sequence:
		if anchor := anchorOf(n); anchor != nil {
			words = appendWords(words, anchor, language)
		}
	case literal, stem:
		words = n.appendKeywords(words)
	}
	return words
}

// appendKeywords spells a word for the prefilter, to which a trailing space
// means that the word ends there.
func (n *node) appendKeywords(keywords []string) []string {
	word, endings := n.spelling()
	if n.kind == stem || n.size > 0 || utf8.RuneCountInString(word) > keyBytes+1 && endings != "" {
		return append(keywords, word)
	}
	for ending := range strings.SplitSeq(endings, ",") {
		keywords = append(keywords, word+ending+" ")
	}
	return keywords
}
