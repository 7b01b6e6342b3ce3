// Package secret finds keys, tokens and passwords in text, to report them and
// to keep them out of reports.
package secret

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Match is one secret, or a dummy in the shape of one.
type Match struct {
	syntax.Span
	Format *Format
	Label  string // the name it is given, if that is what told it
	Dummy  bool

	public int // how many of its first bytes are only a prefix
}

// Keywords returns folded literals, one of which is on any line where Find
// has a match.
func Keywords() []string {
	keywords := []string{
		"private key", ":aa", "telegram", "bearer ", "apikey", "accesstoken",
		"authtoken", "clientsecret", "secretkey", "secretaccesskey",
	}
	for _, scheme := range loginSchemes {
		keywords = append(keywords, scheme+"://")
	}
	for _, format := range prefixed {
		for _, prefix := range format.prefixes {
			keywords = append(keywords, strings.ToLower(prefix))
		}
	}
	for _, label := range labels {
		keywords = append(keywords, label+" ")
	}
	return keywords
}

// Find returns the secrets that start within a span of text, in order.
func Find(text string, within syntax.Span) []Match {
	if isSplit(within.In(text)) {
		return findSplit(text, within)
	}
	return find(text, within)
}

func find(text string, within syntax.Span) []Match {
	var matches []Match
	for at := within.Start; at < within.End; {
		if !isAlnum(text[at]) || text[at] == 'n' && at > 0 && text[at-1] == '\\' {
			at++
			continue
		}
		if match, ok := matchAt(text, at); ok {
			matches = append(matches, match)
			at = match.End
			continue
		}
		at = wordEnd(text, at, "")
	}
	return matches
}

func matchAt(text string, at int) (Match, bool) {
	if strings.HasPrefix(text[at:], "BEGIN ") {
		return privateKeyAt(text, at)
	}
	if !startsLongWord(text[at:]) {
		return Match{}, false
	}
	if match, ok := prefixedAt(text, at); ok {
		return match, true
	}
	if match, ok := telegramAt(text, at); ok {
		return match, true
	}
	if match, ok := loginAt(text, at); ok {
		return match, true
	}
	return labelledAt(text, at)
}

// startsLongWord turns most words away: every format but the private key is one
// long word.
func startsLongWord(text string) bool {
	if len(text) < labelled.length {
		return false
	}
	spaces := 0
	for _, c := range []byte(text[:labelled.length]) {
		spaces |= int(c) - ' ' - 1 // no branch, as words end anywhere
	}
	return spaces >= 0
}

// startsPrefix holds the first two bytes of every prefix, as bits.
var startsPrefix = func() (table [256]uint32) {
	for _, format := range prefixed {
		for _, prefix := range format.prefixes {
			table[prefix[0]] |= 1 << (prefix[1] % 32)
		}
	}
	return table
}()

func prefixedAt(text string, at int) (Match, bool) {
	if startsPrefix[text[at]]&(1<<(text[at+1]%32)) == 0 {
		return Match{}, false
	}
	for _, format := range prefixed {
		for _, prefix := range format.prefixes {
			if text[at] != prefix[0] || !strings.HasPrefix(text[at:], prefix) {
				continue
			}
			start := at + len(prefix)
			body := text[start:wordEnd(text, start, format.extra)]
			if len(body) < format.length || format.Maker == "aws" && !isAWSKeyID(text, at, body, format.length) {
				continue
			}
			span := syntax.Span{Start: at, End: start + len(body)}
			return Match{Span: span, Format: format, Dummy: isDummy(body, format.length), public: len(prefix)}, true
		}
	}
	return Match{}, false
}

func isAWSKeyID(text string, at int, body string, length int) bool {
	return len(body) == length && body == strings.ToUpper(body) && !isInsideBlob(text, at)
}

// isInsideBlob reports whether a word follows base64, or is the public half of
// a signed URL.
func isInsideBlob(text string, at int) bool {
	before := text[max(at-20, 0):at]
	return strings.HasSuffix(before, "+") ||
		strings.HasSuffix(before, "Amz-Credential=") || strings.HasSuffix(before, "AWSAccessKeyId=")
}

func telegramAt(text string, at int) (Match, bool) {
	if strings.HasPrefix(text[at:], "bot") {
		at += len("bot")
	}
	colon := at
	for colon < len(text) && isDigit(text[colon]) {
		colon++
	}
	if digits := colon - at; digits < 8 || digits > 11 || !strings.HasPrefix(text[colon:], ":") {
		return Match{}, false
	}
	body := text[colon+1 : wordEnd(text, colon+1, "-_")]
	ok := len(body) == 35 || strings.HasPrefix(body, "AA") && 32 <= len(body) && len(body) <= 38
	isSample := func(start string) bool { return strings.HasPrefix(text[at:], start) }
	hasDummyID := strings.HasPrefix("1234567890", text[at:colon])
	dummy := ok && (isDummy(body, telegram.length) || hasDummyID || slices.ContainsFunc(manualTokens, isSample))
	return Match{Span: syntax.Span{Start: at, End: colon + 1 + len(body)}, Format: telegram, Dummy: dummy}, ok
}

// privateKeyAt matches a PEM header that is followed by key material.
func privateKeyAt(text string, at int) (Match, bool) {
	const maxHeader, maxPreamble = 48, 200
	header, _, closed := strings.Cut(text[at:min(at+maxHeader, len(text))], "-----")
	if !closed || !strings.Contains(header, "PRIVATE KEY") {
		return Match{}, false
	}
	match := Match{Span: syntax.Span{Start: at}, Format: privateKey, public: len(header) + len("-----")}
	if strings.HasSuffix(text[:at], "-----") {
		match.Start, match.public = at-len("-----"), match.public+len("-----")
	}
	material := ""
	next, last := at+len(header), at
	for next < len(text) && next-last < maxPreamble && !strings.HasPrefix(text[next:], "-----END") {
		end := wordEnd(text, next, "+/=")
		word := text[next:end]
		isShortLine := material != "" && len(word) >= 4 && next-last <= 12
		if len(word) >= privateKey.length || isShortLine {
			match.End, last = end, end
			if len(material) < 1<<10 {
				material += word
			}
		}
		next = max(end, next+1)
	}
	const leastKey = 60 // an Ed25519 key takes 64 characters
	isCut := strings.HasPrefix(text[match.End:], "...") && len(material) < 4*leastKey
	match.Dummy = isCut || isDummy(material, leastKey)
	return match, material != ""
}

// loginAt matches the password in the URL of a database or a queue.
func loginAt(text string, at int) (Match, bool) {
	const reach = 80
	if at == 0 || text[at-1] != ':' {
		return Match{}, false
	}
	match := Match{Span: syntax.Span{Start: at, End: wordEnd(text, at, "-_+=.!%^*~")}, Format: login}
	before := text[max(at-reach, 0) : at-1]
	scheme, user, _ := strings.Cut(before[strings.LastIndexAny(before, " \t\n\"'`=(")+1:], "://")
	value := match.In(text)
	beforeHost := strings.HasPrefix(text[match.End:], "@")
	if !beforeHost || !slices.Contains(loginSchemes, scheme) || strings.ContainsAny(user, "/:") {
		return Match{}, false
	}
	if len(value) >= login.length && looksRandom(value) {
		match.Dummy = isDummy(value, max(len(value)*3/4, login.length))
		return match, true
	}
	// Examples use made-up names, so beside a public address even a weak password is somebody's own.
	server, err := netip.ParseAddr(text[match.End+1 : wordEnd(text, match.End+1, ".")])
	const shortest = 8
	return match, err == nil && server.IsGlobalUnicast() && !server.IsPrivate() && !isDummy(value, shortest)
}

// wordEnd skips letters, digits and extra characters, up to a length that keeps
// the search linear.
func wordEnd(text string, at int, extra string) int {
	const maxWord = 1 << 10
	word := text[:min(at+maxWord, len(text))]
	for ; at < len(word); at++ {
		for at < len(word) && alnums[word[at]] {
			at++
		}
		if at == len(word) || word[at] <= ' ' || !holdsByte(extra, word[at]) {
			break
		}
	}
	return at
}

// holdsByte is quicker than strings.IndexByte on a few bytes.
func holdsByte(set string, c byte) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

var alnums = func() (table [256]bool) {
	for c := range byte('z' + 1) {
		table[c] = isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlnum(c byte) bool { return alnums[c] }
