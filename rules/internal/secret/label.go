package secret

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// labelledAt matches a value that follows a name such as api_key.
func labelledAt(text string, at int) (Match, bool) {
	label, ok := labelBefore(text, at)
	if !ok {
		return Match{}, false
	}
	match := Match{Span: syntax.Span{Start: at, End: wordEnd(text, at, "-_+/=.!@#%^*~")}, Format: labelled, Label: label}
	value := strings.TrimRight(match.In(text), ".")
	match.End = at + len(value)
	if len(value) == awsSecret.length && namesAWSSecret(label) && hasMixedCase(value) {
		match.Format, match.Dummy = awsSecret, isDummy(value, awsSecret.length)
		return match, looksRandom(value)
	}
	rest := text[match.End:]
	endsArgument := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")
	isCode := strings.HasPrefix(rest, "(") || strings.HasSuffix(text[:at], " ") && endsArgument
	if len(value) < labelled.length || isCode {
		return Match{}, false
	}
	if !namesSecret(label) || opensOneFile(label, text[:at]) || !looksRandom(value) {
		return Match{}, false
	}
	isCut := strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…")
	match.Dummy = isCut || isSampleToken(value) || isDummy(value, max(len(value)*3/4, labelled.length))
	return match, true
}

func namesAWSSecret(label string) bool {
	lower := strings.ToLower(label)
	return strings.Contains(lower, "secret") && (strings.Contains(lower, "aws") || strings.Contains(lower, "access"))
}

// opensOneFile reports whether a value that follows some text is the token in the
// address of one picture, film or Firebase download, which is there to be shared.
func opensOneFile(label, before string) bool {
	const reach = 200
	before = before[max(len(before)-reach, 0):]
	address, query, inQuery := strings.Cut(before[strings.LastIndexAny(before, " \t\n\"'`(")+1:], "?")
	extension := strings.ToLower(address[strings.LastIndexByte(address, '.')+1:])
	isMedia := slices.Contains([]string{"png", "jpg", "jpeg", "gif", "webp", "svg", "avif", "mp4", "webm"}, extension)
	return inQuery && label == "token" && (isMedia || strings.HasPrefix(query, "alt=media&"))
}

// namesSecret tells api_key from cache_key, and token from page_token.
func namesSecret(label string) bool {
	lower := strings.ToLower(label)
	if strings.HasSuffix(lower, "key") {
		isConstant := label == strings.ToUpper(label) && lower != "key"
		return !substring.Any(lower, notSecret...) && (substring.Any(lower, secretKeys...) || isConstant)
	}
	return strings.Contains(lower, "pass") || strings.Contains(lower, "secret") || !substring.Any(lower, notSecret...)
}

// labelBefore returns the name that the value at an offset is assigned to, if
// it is the name of a secret.
func labelBefore(text string, at int) (string, bool) {
	const reach = 64
	before := trimPadding(text[max(at-reach, 0):at])
	if strings.HasSuffix(before, "Bearer") {
		return "token", true
	}
	if flag := before[strings.LastIndexByte(before, ' ')+1:]; slices.Contains(secretFlags, flag) {
		return flag, true
	}
	name := strings.TrimSuffix(before, "：")
	for name != "" && (name[len(name)-1] == ':' || name[len(name)-1] == '=' || name[len(name)-1] == '>') {
		name = name[:len(name)-1]
	}
	if len(name) == len(before) {
		return "", false
	}
	name = trimPadding(name)
	name = name[strings.LastIndexAny(name, " \t\n\"'`*([{,?&$;")+1:]
	lower := strings.ToLower(name)
	if lower == "key" && strings.Contains(strings.ToLower(before), "api key") {
		return "api_key", true
	}
	return name, slices.ContainsFunc(labels, func(label string) bool { return strings.HasSuffix(lower, label) })
}

var isPadding = [256]bool{' ': true, '\t': true, '"': true, '\'': true, '`': true, '*': true, ']': true}

func trimPadding(text string) string {
	for text != "" && isPadding[text[len(text)-1]] {
		text = text[:len(text)-1]
	}
	return text
}
