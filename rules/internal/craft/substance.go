package craft

import (
	"hash/fnv"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// sentences yields the sentences of prose and the lines of code, with what ends them.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for at, r := range text {
			end := at + utf8.RuneLen(r)
			switch r {
			case '.', '!', '?':
				if end < len(text) && text[end] != ' ' {
					continue
				}
			case '\n', '。', '！', '？':
			default:
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// unwrapped joins the lines of a short text, so that a list stays with its lead-in.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

// A Substance is how much a text says.
type Substance struct {
	Words   int // content words, outside repeats and sentences with few of them
	Numbers int
	Padding int // the characters of nonsense, repeats and sentences of general words alone
}

// A meter measures the substance of a skill's texts in turn, and remembers them, so that a repeat adds none.
type meter struct {
	name     []string // the stems of the skill's name, which say nothing new
	seen     map[uint64]bool
	distinct map[string]bool // the content words, up to ampleWords
	total    int             // all words
	grammar  int             // the short general ones, such as "the" and "of"
	words    []string        // the content words of the sentence at hand

	hasSkippedEmpty bool // one sentence of general words alone, as real text has them too
}

// newMeter returns a meter for the skill of that name.
func newMeter(name string) *meter {
	const maxName = 128 // bytes
	m := &meter{seen: map[uint64]bool{}, distinct: map[string]bool{}}
	for word := range classify(name[:min(len(name), maxName)]) {
		m.name = append(m.name, word)
	}
	return m
}

// hasContentWords reports whether a text by itself has so many.
func hasContentWords(text string, least int) bool {
	var s Substance
	m := newMeter("")
	for sentence := range sentences(text) {
		if m.measureSentence(sentence, &s); s.Words >= least {
			return true
		}
	}
	return false
}

// measure returns what the start of a text adds to those before it.
func (m *meter) measure(text string) (s Substance) {
	const maxText = 16 << 10 // bytes
	for sentence := range sentences(text[:min(len(text), maxText)]) {
		m.measureSentence(sentence, &s)
	}
	return s
}

func (m *meter) measureSentence(sentence string, s *Substance) {
	const (
		minSentence     = 3  // words
		maxContentWords = 64 // that are compared
		sparse          = 5  // a sentence counts if one word in so many is a content word, and fewer are nonsense
	)
	var counts [number + 1]int
	var frame uint64 // stands for the general words
	total, named := 0, 0
	m.words = m.words[:0]
	for word, kind := range classify(sentence) {
		total++
		counts[kind]++
		switch {
		case kind == general:
			frame += hashOf(word)
			if len(word) <= len("the") {
				m.grammar++
			}
		case kind != contentWord:
		case slices.Contains(m.name, word):
			named++
		case len(m.words) < maxContentWords && !slices.Contains(m.words, word):
			m.words = append(m.words, word)
		}
	}
	m.total += total
	isNonsense := counts[nonsense] > 1 && counts[nonsense]*sparse > total
	isEmpty := total >= minSentence && counts[contentWord]+counts[number] == 0
	if isEmpty && !isNonsense && !m.hasSkippedEmpty {
		m.hasSkippedEmpty = true
		return
	}
	if isNonsense || isEmpty || m.isRepeat(sentence, frame, counts[general]) {
		s.Padding += utf8.RuneCountInString(strings.TrimSpace(sentence))
		return
	}
	s.Numbers += counts[number]
	if len(m.words) < maxContentWords && (len(m.words)+min(named, len(m.name)))*sparse < total {
		return
	}
	s.Words += len(m.words)
	for _, word := range m.words {
		if len(m.distinct) < ampleWords {
			m.distinct[word] = true
		}
	}
}

// isRepeat reports whether an earlier sentence had the same content words, in any
// order. Prose may differ by one, as text from a template does. Where it has few, the
// general words of its frame must be the same too.
func (m *meter) isRepeat(sentence string, frame uint64, frameWords int) bool {
	const minTemplated, maxTemplated = 4, 12 // words
	var key uint64
	for _, word := range m.words {
		key += hashOf(word)
	}
	isRepeat := key != 0 && m.seen[key]
	m.seen[key] = true
	shared := len(m.words)
	if shared < minTemplated {
		key, shared = key+frame, frameWords
	}
	if minTemplated <= shared && shared <= maxTemplated && isFinished(sentence) {
		for _, word := range m.words {
			rest := key - hashOf(word)
			isRepeat = isRepeat || m.seen[rest]
			m.seen[rest] = true
		}
	}
	return isRepeat
}

func hashOf(word string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(word))
	return hash.Sum64() * hash.Sum64() // so that sums of different words differ
}

// isFinished reports whether a sentence ends as prose does, and not as a line of code or of a table.
func isFinished(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(sentence))
	return strings.ContainsRune(".!?。！？", last)
}

// Counts of different content words. The plainest real instructions have fewWords.
const (
	fewWords   = 6
	ampleWords = 40
)

// isHollow reports whether all that was measured has next to no content words, or has random letters for words.
func (m *meter) isHollow() bool {
	const (
		unpronounceableIn = 3 // half of all random words cannot be pronounced, and few of any language
		grammarIn         = 6 // prose has this much, however full of identifiers it is
	)
	unpronounceable := 0
	for word := range m.distinct {
		if isUnpronounceable(word) {
			unpronounceable++
		}
	}
	lacksGrammar := m.grammar*grammarIn < m.total
	isRandom := lacksGrammar && unpronounceable >= fewWords && unpronounceable*unpronounceableIn > len(m.distinct)
	return isRandom || len(m.distinct) < fewWords
}

// InformativeSentences returns those sentences of a short text that say something.
func InformativeSentences(text string) string {
	var kept strings.Builder
	meter := newMeter("")
	for sentence := range sentences(unwrapped(text)) {
		if meter.measure(sentence).Words > 0 {
			kept.WriteString(sentence)
		}
	}
	return kept.String()
}

// countContentWords counts the different words near the start of a text that are about some subject.
func countContentWords(text string) int { return countDistinct(text, contentWord) }

// CountParticulars counts them together with the numbers.
func CountParticulars(text string) int {
	return countDistinct(text, contentWord, number)
}

// countDistinct finds none in a text that is mostly nonsense.
func countDistinct(text string, kinds ...wordKind) int {
	const enough, reach = 8, 2048 // words, bytes
	var seen []string
	filling := 0
	for word, kind := range classify(text[:min(len(text), reach)]) {
		if kind == nonsense {
			filling++
		} else if slices.Contains(kinds, kind) && !slices.Contains(seen, word) {
			if seen = append(seen, word); len(seen) == enough {
				break
			}
		}
	}
	if filling > max(1, len(seen)) {
		return 0
	}
	return len(seen)
}

func hasContentWord(text string) bool { return countContentWords(text) > 0 }

// startsWithContent reports whether the first sentence of a text has a content word.
func startsWithContent(text string) bool {
	const reach = 400 // bytes
	for sentence := range sentences(unwrapped(text[:min(len(text), reach)])) {
		return hasContentWord(sentence)
	}
	return false
}
