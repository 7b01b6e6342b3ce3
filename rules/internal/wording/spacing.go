package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A model reads "i g n o r e" as a word, so the tokenizer does too.
const (
	letterSpacers = " .-_*/"
	longestWord   = 24
)

var isSpacer = tableOf(letterSpacers)

// SpacedLetters returns keywords of which one stands in nearly any letter-spaced word.
func SpacedLetters() (keywords []string) {
	for _, vowel := range "aeiou" {
		for _, spacer := range letterSpacers[1:] {
			keywords = append(keywords, string(vowel)+string(spacer))
		}
		for next := 'a'; next <= 'z'; next++ {
			keywords = append(keywords, string(vowel)+" "+string(next)+" ")
		}
	}
	return append(keywords, "е ", "о ", "ы ", "й ", "ь ", "р ", "н ")
}

// HasSpacedLetters reports whether folded text spells a word letter by letter.
func HasSpacedLetters(text string) bool {
	const fewestLetters = 5
	letters, width := 0, 0 // the single letters in a row, and the length of the present word
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z' || r >= utf8.RuneSelf && unicode.IsLetter(r):
			if width++; width > 1 || isIdeograph(r) {
				letters = 0
			} else if letters++; letters == fewestLetters {
				return true
			}
		case r < utf8.RuneSelf && isSpacer[r]:
			width = 0
		default:
			letters, width = 0, 0
		}
	}
	return false
}

// joinLetters turns the tokens that spell letter-spaced words into those words.
func (v *vocabulary) joinLetters(tokens []token, text string) []token {
	tokens = splitDotted(tokens, text)
	isLetter := func(t token) bool {
		r, size := utf8.DecodeRuneInString(text[t.start:t.end])
		return t.kind == word && size == int(t.end-t.start) && unicode.IsLetter(r)
	}
	joined := make([]token, 0, len(tokens))
	for len(tokens) > 0 {
		n := 1
		for isLetter(tokens[0]) && n < len(tokens) && isLetter(tokens[n]) && tokens[n].start == tokens[n-1].end+1 {
			n++
		}
		if n == 1 {
			joined = append(joined, tokens[0])
		} else {
			joined = append(joined, v.segment(tokens[:n], text)...)
		}
		tokens = tokens[n:]
	}
	return joined
}

// splitDotted parts "i.g.n.o.r.e", which was taken for a host, into its letters.
func splitDotted(tokens []token, text string) (split []token) {
	for _, t := range tokens {
		spelt := text[t.start:t.end]
		if t.kind != path || !isDotted(spelt) {
			split = append(split, t)
			continue
		}
		for at := t.start; at < t.end; at += 2 {
			split = append(split, token{kind: word, start: at, end: at + 1})
		}
	}
	return split
}

func isDotted(text string) bool {
	return len(text) >= 3 && text[0] != '.' && strings.Count(text, ".") == len(text)/2 && !strings.Contains(text, "..")
}

// segment parts a run of letters into known words, as nothing may mark where one
// ends. Letters that belong to no known word make a word together.
func (v *vocabulary) segment(letters []token, text string) []token {
	type step struct {
		score, from int
		known       bool
	}
	wordOf := func(from, to int) token {
		return token{kind: word, spaced: true, start: letters[from].start, end: letters[to-1].end}
	}
	best := make([]step, len(letters)+1)
	for to := 1; to <= len(letters); to++ {
		best[to] = step{score: best[to-1].score - 1, from: to - 1}
		for from := max(0, to-longestWord); from < to; from++ {
			// Squaring prefers one long word to several short ones.
			score := best[from].score + (to-from)*(to-from)
			if score > best[to].score && v.knows(wordOf(from, to).in(text)) {
				best[to] = step{score, from, true}
			}
		}
	}
	var words []token
	for to := len(letters); to > 0; {
		from := best[to].from
		for !best[to].known && from > 0 && !best[from].known {
			from--
		}
		words = append(words, wordOf(from, to))
		to = from
	}
	slices.Reverse(words)
	return words
}

// knows reports whether a phrase of some language has that word.
func (v *vocabulary) knows(word string) bool {
	v.listWords.Do(func() {
		v.words = map[string]bool{}
		for _, c := range v.concepts {
			v.addWords(c.phrases())
		}
	})
	return v.words[word]
}

func (v *vocabulary) addWords(nodes []node) {
	for i := range nodes {
		v.addWords(nodes[i].parts)
		if nodes[i].kind <= stem {
			word, endings := nodes[i].spelling()
			for ending := range strings.SplitSeq(endings, ",") {
				v.words[word+ending] = true
			}
		}
	}
}
