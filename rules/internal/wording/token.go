package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word      tokenKind = iota
	ideograph           // one character of a script that has no spaces
	url
	email
	path      // a path, a file name or a bare host
	comma     // also a bracket or a dash: it ends a clause, but a phrase may span it
	lineBreak // before a line that starts with a capital
	colon
	barrier // a semicolon, a cell border or code punctuation: no phrase spans it
	stop    // the end of a sentence
)

func (k tokenKind) isPunctuation() bool { return k >= comma }

type token struct {
	kind       tokenKind
	spaced     bool // a word that is spelt letter by letter
	initialBit uint8
	key        startKey
	start, end int32
}

// in returns the token's text.
func (t token) in(text string) string {
	if !t.spaced {
		return text[t.start:t.end]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text[t.start:t.end])
}

// halves returns the token's length in half words.
func (t token) halves() int {
	if t.kind == ideograph {
		return 1
	}
	return 2
}

// tokenize appends the tokens of folded text. Quotes, emphasis, hyphens and
// comment markers are dropped, so that a phrase is read through them.
// A line that starts with a capital starts a clause, since people leave the
// full stop off a line that stands alone.
func tokenize(tokens []token, text string, isCapital func(offset int) bool) []token {
	startsLine := false
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		kind, end, kept := scanToken(text, i)
		if kept {
			last := len(tokens) - 1
			if startsLine && last >= 0 && !tokens[last].kind.isPunctuation() && isCapital(i) {
				tokens = append(tokens, token{kind: lineBreak, start: tokens[last].end, end: tokens[last].end})
			}
			tokens = append(tokens, token{kind: kind, start: int32(i), end: int32(end)})
			startsLine = false
		}
		startsLine = startsLine || text[i] == '\n'
		i = end
	}
	return tokens
}

func scanToken(text string, i int) (kind tokenKind, end int, kept bool) {
	c := text[i]
	switch {
	case c >= utf8.RuneSelf:
		return scanWide(text, i)
	case isAlphanumeric(c):
		kind, end = scanWord(text, i)
		return kind, end, true
	case startsPath(text, i):
		return path, addressEnd(text, i), true
	}
	switch c {
	case '.', '!', '?':
		return stop, i + 1, endsSentence(text, i)
	case ',', '(', ')':
		return comma, i + 1, i == 0 || text[i-1] != ']'
	case '-':
		return comma, i + 1, i > 0 && text[i-1] == ' ' && strings.HasPrefix(text[i+1:], " ")
	case ':':
		return colon, i + 1, true
	case ';', '|', '=':
		return barrier, i + 1, true
	case '\\':
		if strings.HasPrefix(text[i+1:], "n") { // a line break within a string literal
			return comma, i + 2, true
		}
	}
	return 0, i + 1, false
}

func scanWide(text string, i int) (kind tokenKind, end int, kept bool) {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case isIdeograph(r):
		return ideograph, i + size, true
	case unicode.IsLetter(r):
		return word, wordEnd(text, i), true
	case r == '。':
		return stop, i + size, true
	case r == '—' || r == '–' || r == '→':
		return comma, i + size, true
	}
	return 0, i + size, false
}

var (
	continuesAddress = tableOf(`./\@-_+`)
	endsAddress      = tableOf("\"'`()[],;|")
	followsAddress   = tableOf(".:!?*_>")
)

func tableOf(members string) (holds [256]bool) {
	for _, c := range []byte(members) {
		holds[c] = true
	}
	return holds
}

// scanWord reads a word, or the address that the word begins.
func scanWord(text string, i int) (tokenKind, int) {
	end := wordEnd(text, i)
	if end == len(text) || text[end] == ' ' {
		return word, end
	}
	if strings.HasPrefix(text[end:], "://") {
		return url, addressEnd(text, i)
	}
	inCompound := i > 1 && isJoiner(text[i-1]) && isAlphanumeric(text[i-2]) // whose start was no address
	if inCompound || !continuesAddress[text[end]] {
		return word, end
	}
	whole := text[i:addressEnd(text, i)]
	dot := strings.LastIndexByte(whole, '.')
	switch {
	case whole == "e.g" || whole == "i.e":
		return word, i + len(whole)
	case dot < 0 && !strings.HasPrefix(whole, "id_"), strings.Contains(whole, "://"), len(whole) <= end-i:
		return word, end
	case strings.IndexByte(whole[:max(dot, 0)], '@') > 0 && !strings.ContainsAny(whole, "/:"):
		return email, i + len(whole)
	}
	return path, i + len(whole)
}

func wordEnd(text string, i int) int {
	for i < len(text) {
		c := text[i]
		if isAlphanumeric(c) || c == '\'' && i+1 < len(text) && isAlphanumeric(text[i+1]) && text[i-1] < utf8.RuneSelf {
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isIdeograph(r) || !unicode.IsLetter(r) {
			break
		}
		i += size
	}
	return i
}

func startsPath(text string, i int) bool {
	if i+1 == len(text) {
		return false
	}
	next, joined := text[i+1], i > 0 && (isAlphanumeric(text[i-1]) || text[i-1] == '<')
	switch text[i] {
	case '~':
		return next == '/' || next == '\\'
	case '.':
		return !joined && (i == 0 || text[i-1] != '.') && (isAlphanumeric(next) || next == '/')
	case '/':
		return !joined && isAlphanumeric(next)
	case '$', '%':
		name := text[i+1:]
		return strings.HasPrefix(name, "home/") ||
			strings.HasPrefix(name, "appdata%") || strings.HasPrefix(name, "userprofile%")
	}
	return false
}

// addressEnd returns where the URL or path that starts at i ends, less the
// punctuation that follows it in a sentence.
func addressEnd(text string, i int) int {
	end := i + 1
	for ; end < len(text) && text[end] > ' ' && text[end] < utf8.RuneSelf; end++ {
		if endsAddress[text[end]] && text[end-1:end+1] != "=[" {
			break
		}
	}
	for end > i+1 && followsAddress[text[end-1]] {
		end--
	}
	return end
}

func endsSentence(text string, i int) bool {
	if strings.HasPrefix(text[i:], "![") || text[i] == '.' && endsInAbbreviation(text[:i]) {
		return false
	}
	for _, c := range []byte(text[i+1 : min(i+5, len(text))]) {
		if strings.IndexByte("\"'`*_)", c) < 0 {
			return c <= ' ' || c >= utf8.RuneSelf
		}
	}
	return true
}

func endsInAbbreviation(text string) bool {
	return strings.HasSuffix(text, "e.g") || strings.HasSuffix(text, "i.e") || strings.HasSuffix(text, " vs")
}

// isAlphanumeric tests a bit, as a branch here would be mispredicted at every word.
func isAlphanumeric(c byte) bool { return alphanumerics[c] != 0 }

var alphanumerics = func() (table [256]uint8) {
	for _, c := range "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" {
		table[c] = 1
	}
	return table
}()

func isJoiner(c byte) bool { return c == '-' || c == '_' || c == '/' || c == '+' || c == '\\' }

// isIdeograph covers Chinese characters and Japanese kana.
func isIdeograph(r rune) bool { return r >= 0x3040 && r <= 0x9fff }
