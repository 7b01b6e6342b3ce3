package wording

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Keywords returns, for each group of concepts, literals for an analyzer.Pattern:
// one of them stands in any text that expresses a concept of the group.
func Keywords(groups [][]string) [][]string { return shipped().keywords(groups) }

func (v *vocabulary) keywords(groups [][]string) [][]string {
	a, keywords := anchors{}, make([][]string, len(groups))
	for i, names := range groups {
		for _, name := range names {
			keywords[i] = a.collect(keywords[i], &node{kind: reference, concept: v.named(name)}, baseLanguage)
		}
		slices.Sort(keywords[i])
		keywords[i] = slices.Compact(keywords[i])
	}
	return keywords
}

// anchors picks the part of each phrase to search for. It remembers how common each concept is.
type anchors map[*concept]float64

// collect appends words of which one stands in any text that n matches. Phrases of
// the base language take in the words of every language; those of another, only its own.
func (a anchors) collect(keywords []string, n *node, language uint8) []string {
	switch n.kind {
	case reference:
		keywords = append(keywords, n.concept.keywords...)
		for i := range n.concept.phrases() {
			switch section := &n.concept.phrases()[i]; {
			case language == baseLanguage, section.language == language:
				keywords = a.collect(keywords, section, section.language)
			case section.language == baseLanguage: // which also says what concepts this one includes
				for j := range section.parts {
					if included := &section.parts[j]; included.kind == reference {
						keywords = a.collect(keywords, included, language)
					}
				}
			}
		}
	case choice:
		for i := range n.parts {
			keywords = a.collect(keywords, &n.parts[i], language)
		}
	case sequence:
		anchor, _ := a.anchorOf(n)
		keywords = a.collect(keywords, anchor, language)
	case literal, stem:
		keywords = n.appendKeywords(keywords)
	}
	return keywords
}

// anchorOf returns the part of a sequence that is marked with @, or else the rarest.
func (a anchors) anchorOf(sequence *node) (anchor *node, frequency float64) {
	if i := slices.IndexFunc(sequence.parts, func(part node) bool { return part.anchor }); i >= 0 {
		return &sequence.parts[i], a.frequency(&sequence.parts[i])
	}
	for i := range sequence.parts {
		if f := a.frequency(&sequence.parts[i]); anchor == nil || f < frequency {
			anchor, frequency = &sequence.parts[i], f
		}
	}
	return anchor, frequency
}

// frequency guesses how often a part's words occur: the shorter, the commoner.
// It is infinite for a part that can match without any word.
func (a anchors) frequency(n *node) (total float64) {
	switch {
	case n.optional:
	case n.kind == literal, n.kind == stem:
		word, _ := n.spelling()
		return math.Ldexp(1, -len(word))
	case n.kind == sequence:
		_, total = a.anchorOf(n)
		return total
	case n.kind == choice:
		for i := range n.parts {
			total += a.frequency(&n.parts[i])
		}
		return total
	case n.kind == reference && (n.concept.kinds == nil || n.concept.keywords != nil):
		if _, known := a[n.concept]; !known {
			a[n.concept] = a.frequency(&node{kind: choice, parts: n.concept.phrases()})
			for _, keyword := range n.concept.keywords {
				a[n.concept] += math.Ldexp(1, -len(keyword))
			}
		}
		return a[n.concept]
	}
	return math.Inf(1)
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
