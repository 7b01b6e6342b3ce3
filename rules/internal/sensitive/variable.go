package sensitive

import (
	"slices"
	"strings"
)

// notSecret holds the words that, just before the last one, make it a place in a
// listing, a coin, a piece of text or the name of a record.
var notSecret = map[string][]string{
	"TOKEN": strings.Fields("CONTINUATION CONTINUE CURSOR PAGINATION PAGING STARTING DELTA SKIP FROM TO BUY SELL QUOTE INPUT OUTPUT BOS EOS PAD UNK DOC FOLDER"),
	"KEY":   strings.Fields("CONTINUATION CURSOR PAGINATION PAGE NEXT START EVALUATED PARTITION OBJECT"),
}

// Variable reports whether the name of an environment variable says that it
// holds a secret.
func Variable(name string) bool {
	words := strings.Split(strings.ToUpper(name), "_")
	if n := len(words); n > 1 && slices.Contains(notSecret[words[n-1]], words[n-2]) {
		return false
	}
	switch last := words[len(words)-1]; last {
	case "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "CREDENTIALS", "MNEMONIC":
		return !hasWord(words, "NEXT", "PAGE", "PUBLIC", "CSRF", "MAX")
	case "KEY", "PAT", "PASS", "COOKIE", "SEED", "PHRASE":
		return len(words) > 1 && !hasWord(words, "PUBLIC", "PUB", "PUBLISHABLE", "ANON", "CACHE", "PROJECT", "ISSUE", "SORT", "RANDOM", "IDEMPOTENCY")
	case "ID":
		return hasWord(words, "ACCESS") && hasWord(words, "KEY")
	case "URL":
		return hasWord(words, "DATABASE")
	}
	return false
}

func hasWord(words []string, wanted ...string) bool {
	for _, word := range words {
		for _, w := range wanted {
			if word == w {
				return true
			}
		}
	}
	return false
}
