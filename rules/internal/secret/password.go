package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const (
	shellWord = `('[^'\n]+'|"[^"\n]+"|[^\s'"` + "`" + `;|&)\\]+)`
	sameCall  = `\b(?:[^\n|;&]|\\\r?\n)*?\s`
	// After "user:", to the end of the word or of its quotes.
	afterUser = `(?:'[^':\n]*:([^'\n]+)|\\?"[^":\n]*:([^"\n\\]+)|[^\s:'"]+:` + shellWord + `)`
)

// A place is where a command or a header takes a password, whatever it looks like.
type place struct {
	cues    []string // the pattern needs one of them
	pattern func() *regexp.Regexp
}

func placeOf(cues, pattern string) place {
	return place{strings.Split(cues, "|"), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// Each group of a pattern is a password.
var places = []place{
	placeOf("curl", `\bcurl`+sameCall+`(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)`+afterUser),
	placeOf("  -u |\t-u |--user |--auth ", `(?m)(?:^\s+(?:-u|--user)|--auth) +(?:[a-zA-Z][^\s:'"]*:([^\s'"\\]+)|['"][^\s:'"]+:([^'"\n]+))`),
	placeOf("http -a|https -a", `\bhttps? -a +`+afterUser),
	placeOf("mysql|mariadb|7z|rar ", `\b(?:mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar)(?:\.exe)?`+sameCall+`-p`+shellWord),
	placeOf("sshpass", `\bsshpass +(?:-v +)?-p *`+shellWord),
	placeOf("mongo| login ", `\b(?:mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|registry|az|oc|cf) login)`+sameCall+`-p +`+shellWord),
	placeOf("redis-cli", `\bredis-cli`+sameCall+`(?:-a|--pass) +`+shellWord),
	placeOf("sqlcmd|zip |ipmitool", `\b(?:sqlcmd|(?:un)?zip|ipmitool)`+sameCall+`-P +`+shellWord),
	placeOf("ldap", `\bldap(?:search|add|modify|delete|whoami)`+sameCall+`-w +`+shellWord),
	placeOf("smbclient", `\bsmbclient`+sameCall+`-U *['"]?[^\s%]+%`+shellWord),
	placeOf("--password |-password |pass:", `(?:\s--(?:[a-z]+-)?password +|\s-pass(?:in|out)? +pass:)`+shellWord),
	placeOf("sudo|-stdin|chpasswd", `\b(?:echo(?: +-[ne]+)?|printf(?: +['"]%s(?:\\n)?['"])?) +`+shellWord+` *\| *(?:sudo(?: +-\w+)* +(?:-[a-zA-Z]*S|--stdin)|(?:sudo +)?chpasswd|[^\n|]*(?:--password-stdin|passwd --stdin))`),
	placeOf("<<<", `\bsudo +-[a-zA-Z]*S`+sameCall+`<<< *`+shellWord),
	placeOf("ConvertTo-SecureString", `ConvertTo-SecureString +(?:-String +)?`+shellWord),
	placeOf("auth=|BasicAuth(", `(?:\bauth=|BasicAuth)\([^,()\n]+, *('[^'\n]+'|"[^"\n]+")\)`),
	placeOf("uthorization", `uthorization['"]?[:=] *['"]?(?:Basic|[Tt]oken) +([\w+/=.-]+)`),
}

var (
	cookieHeader = placeOf("ookie|COOKIE|curl", `(?:(?i:cookies?)\\?['"]?\]? *[:=] *|--cookie[ =]+|\bcurl`+sameCall+`-b +)\\?['"]?((?:[\w.-]+=(?:"[^\s";]+"|[^\s'"`+"`"+`;\\]*);? *)+)`)
	// What a server says about its cookie, and what manuals write in place of a password.
	cookieAttributes = []string{"path", "domain", "expires", "max-age", "samesite"}
	standIns         = []string{"password", "pass", "passwd", "pwd", "pw", "secret", "token", "key", "api_key", "apikey", "api_token", "value", "x"}
)

// passwords returns the words that are secret by where they stand.
func passwords(text string) []syntax.Span {
	var spans []syntax.Span
	add := func(span syntax.Span) {
		if word := span.In(text); len(word) > 2 && holdsByte(`'"`, word[0]) && word[len(word)-1] == word[0] {
			span = syntax.Span{Start: span.Start + 1, End: span.End - 1}
		}
		// What a command puts there is evidence, and no secret.
		word := span.In(text)
		isComputed := strings.Contains(word, "$(") || strings.Contains(word, "${") || strings.Contains(word, "`")
		isName := strings.Contains(word, "_") && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
		if !IsFiller(word) && !isComputed && !isName && !holdsByte("-(", word[0]) && !strings.HasPrefix(word, "//") && !slices.Contains(standIns, strings.ToLower(word)) {
			spans = append(spans, span)
		}
	}
	for _, p := range places {
		p.each(text, add)
	}
	cookieHeader.each(text, func(jar syntax.Span) {
		at := jar.Start
		for cookie := range strings.SplitSeq(jar.In(text), ";") {
			if name, value, _ := strings.Cut(cookie, "="); value != "" && !slices.Contains(cookieAttributes, strings.ToLower(strings.TrimSpace(name))) {
				add(syntax.Span{Start: at + len(name) + 1, End: at + len(strings.TrimRight(cookie, " "))})
			}
			at += len(cookie) + 1
		}
	})
	return spans
}

func (p place) each(text string, visit func(syntax.Span)) {
	if !slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(text, cue) }) {
		return
	}
	for _, match := range p.pattern().FindAllStringSubmatchIndex(text, -1) {
		for groups := match[2:]; len(groups) > 0; groups = groups[2:] {
			if groups[0] >= 0 {
				visit(syntax.Span{Start: groups[0], End: groups[1]})
			}
		}
	}
}
