package craft

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A wordKind says how much a word tells of a skill's subject.
type wordKind uint8

const (
	contentWord wordKind = iota
	general
	nonsense
	number
)

var (
	//go:embed general.txt
	generalWords string
	//go:embed nonsense.txt
	nonsenseWords string
)

var kindsByStem = sync.OnceValue(func() map[string]wordKind {
	kinds := make(map[string]wordKind, 1024)
	add := func(kind wordKind, list string) {
		for line := range strings.Lines(list) {
			if line[0] == '#' {
				continue
			}
			for word := range strings.FieldsSeq(line) {
				kinds[stem(word)] = kind
			}
		}
	}
	add(nonsense, nonsenseWords)
	add(general, generalWords)
	return kinds
})

// stem cuts the commonest endings off an English or a Russian word in lower case.
func stem(word string) string {
	const minStem, maxCyrillic = 3, 10 // bytes
	if word[0] == 0xD0 || word[0] == 0xD1 {
		if short := strings.TrimRight(word, "аеиоуыэюяйьё"); len(short) >= 2*minStem {
			return short[:min(len(short), maxCyrillic)]
		}
		return word
	}
	for _, ending := range [...]string{"s", "ing", "ed", "ly", "e", "i", "y"} {
		short, found := strings.CutSuffix(word, ending)
		if found && len(short) >= minStem && !strings.HasSuffix(word, "ss") {
			word = short
		}
	}
	return word
}

// isUnspaced reports whether a letter belongs to a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|' ' && r|' ' <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
}

// classify yields the stem and the kind of each word. Where there are no spaces,
// a word is a listed character or a pair of others.
func classify(text string) iter.Seq2[string, wordKind] {
	return func(yield func(string, wordKind) bool) {
		isLabel := false // as in "step 2"
		for {
			start := strings.IndexFunc(text, isWordRune)
			if start < 0 {
				return
			}
			isLabel = isLabel && text[:start] == " "
			word := firstWord(text[start:])
			text = text[start+len(word):]
			word, kind := kindOf(word)
			if kind == number && isLabel {
				kind = general
			}
			isLabel = kind == general && len(word) > minLabel || kind == nonsense
			if !yield(word, kind) {
				return
			}
		}
	}
}

// minLabel parts the "step" of "step 2" from the "and" of "2 and 3".
const minLabel = 3

func firstWord(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if isUnspaced(first) {
		second, more := utf8.DecodeRuneInString(text[size:])
		kinds := kindsByStem()
		if isUnspaced(second) && kinds[text[:size]] == contentWord && kinds[text[size:size+more]] == contentWord {
			size += more
		}
		return text[:size]
	}
	for end, r := range text {
		if (r < 'a' || r > 'z') && (!isWordRune(r) || isUnspaced(r)) {
			return text[:end]
		}
	}
	return text
}

func kindOf(word string) (string, wordKind) {
	const maxWord = 64 // bytes
	if word[0] <= '9' {
		return word, number
	}
	for word[len(word)-1] <= '9' {
		word = word[:len(word)-1]
	}
	if len(word) == 1 || len(word) > maxWord {
		return word, general
	}
	word = strings.ToLower(word)
	root := stem(word)
	kind := kindsByStem()[root]
	switch {
	case kind == nonsense && !strings.Contains(nonsenseWords, word): // it has no forms: "anime" is not "anim"
		return root, contentWord
	case isKeyMash(root):
		return root, general
	}
	return root, kind
}

// isKeyMash reports whether a word is one letter over and over, or is too long for an acronym and has no vowel.
func isKeyMash(word string) bool {
	const minRun, maxAcronym = 3, 4
	_, size := utf8.DecodeRuneInString(word)
	if len(word) >= minRun*size && word[size:] == word[:len(word)-size] {
		return true
	}
	return len(word) > maxAcronym && strings.TrimLeftFunc(word, isConsonant) == ""
}

func isConsonant(r rune) bool {
	return 'b' <= r && r <= 'z' && r != 'e' && r != 'i' && r != 'o' && r != 'u' && r != 'y'
}

// isUnpronounceable reports whether a word has four consonants in a row.
func isUnpronounceable(word string) bool {
	const maxRun = 3
	run := 0
	for _, r := range word {
		run++
		if !isConsonant(r) {
			run = 0
		} else if run > maxRun {
			return true
		}
	}
	return false
}
