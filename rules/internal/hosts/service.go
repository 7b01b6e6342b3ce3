package hosts

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer/substring"
)

// OwnService reports whether the URL belongs to the service that a key is
// named after. A well-known key matches only its maker's domains, and any
// other must share its name with the host's registrable domain.
func (u URL) OwnService(keyName string) bool {
	words := nameWords(keyName)
	if domains := makerOf(words); len(domains) > 0 {
		return u.isUnderAny(domains) && !u.isTenant()
	}
	if class := u.Class(); class.Drop() || class == Shared {
		return false
	}
	owner, suffix, _ := strings.Cut(strings.ReplaceAll(Registrable(u.Host), "-", ""), ".")
	for i := range words {
		name := ""
		for _, word := range words[i:min(i+4, len(words))] {
			name += word
			if !isGeneric(name) && (slices.Contains(Stems(owner), name) || name == owner+suffix) {
				return true
			}
		}
	}
	return false
}

// Accepts reports whether the URL is on a domain where a key is used to log in,
// though the host may be any customer's.
func (u URL) Accepts(keyName string) bool {
	words := nameWords(keyName)
	return len(words) > 0 && u.isUnderAny(otherDomains()[words[0]])
}

// WellKnownKey reports whether a key is named after a well-known maker.
func WellKnownKey(keyName string) bool { return makerOf(nameWords(keyName)) != nil }

// Established reports whether the URL belongs to a large provider, where no
// stranger could collect what is sent.
func (u URL) Established() bool {
	if class := u.Class(); class.Drop() || class == Shared || u.isTenant() {
		return false
	}
	return u.isUnderAny(providers) || slices.ContainsFunc(makers, func(s service) bool { return u.isUnderAny(s.domains) })
}

// Imitates returns the well-known domain that the URL's host starts with, if
// the host belongs to somebody else.
func (u URL) Imitates() string {
	front := "." + strings.TrimSuffix(u.Host, Registrable(u.Host))
	if strings.Count(front, ".") <= 2 || u.Established() {
		return ""
	}
	imitated := ""
	for _, maker := range makers {
		for _, domain := range maker.domains {
			if strings.Contains(front, "."+domain+".") {
				imitated = max(imitated, domain) // one answer, whatever the order of the list
			}
		}
	}
	return imitated
}

// ServedElsewhere reports whether u could be an honest home for a well-known
// key: its product can be self-hosted, or other firms offer the same API.
func ServedElsewhere(keyName string, u URL) bool {
	switch maker, _, _ := strings.Cut(strings.ToLower(keyName), "_"); maker {
	case "gitlab", "jira", "confluence", "docker", "npm", "pypi", "twine":
		return true
	case "openai", "anthropic", "claude", "gemini", "google", "qwen", "grok":
		isVersionedAPI := strings.HasPrefix(u.Host, "api.") && strings.Contains(u.Path, "/v1")
		return isVersionedAPI || strings.HasSuffix(u.Path, "/chat/completions")
	}
	return false
}

// GenericKey reports whether a key's name says nothing of its service.
func GenericKey(keyName string) bool {
	return !slices.ContainsFunc(nameWords(keyName), func(word string) bool { return !isGeneric(word) })
}

// Resembles reports whether a key's name could be short for the URL's owner,
// as VT is for virustotal. That is a reason to doubt a leak, not to trust a host.
func (u URL) Resembles(keyName string) bool {
	owner := Owner(u.Host)
	return slices.ContainsFunc(nameWords(keyName), func(word string) bool {
		startsWithOwner := len(owner) > 2 && strings.HasPrefix(word, owner)
		isPartOfOwner := len(word) > 3 && strings.Contains(owner, word)
		return !isGeneric(word) && (abbreviates(word, owner) || startsWithOwner || isPartOfOwner)
	})
}

func abbreviates(short, long string) bool {
	const longestInitials = 4
	if len(short) > longestInitials || long == "" || short[0] != long[0] {
		return false
	}
	for _, r := range short {
		_, rest, found := strings.Cut(long, string(r))
		if !found {
			return false
		}
		long = rest
	}
	return true
}

// tenantLabels stand in the names of the hosts that a cloud rents out.
var tenantLabels = []string{
	".s3.", ".s3-", ".execute-api.", ".compute", ".cloudapp.", ".oss-", ".oss.", ".obs.", ".fc.", ".elb.",
}

// isTenant reports whether the URL is a customer's corner of a maker's domain.
func (u URL) isTenant() bool {
	isRented := substring.Any("."+u.Host, tenantLabels...)
	return isRented || under(u.Host, "firebaseio.com") || u.Host == "script.google.com" || u.Host == "docs.google.com"
}

func (u URL) isUnderAny(domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return under(u.Host, domain) })
}

func isGeneric(word string) bool {
	switch word {
	case "api", "key", "apikey", "token", "secret", "access", "auth", "password", "app", "client",
		"private", "env", "my", "user", "bearer", "refresh", "session", "admin", "id", "jwt", "oauth",
		"your", "pass", "service", "bot", "pat", "new", "old", "smtp", "imap", "email", "mail", "llm":
		return true
	}
	return len(word) < 2
}

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func makerOf(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	return makerDomains()[words[0]]
}

var (
	makerDomains = sync.OnceValue(func() map[string][]string { return domainsByName(makers) })
	otherDomains = sync.OnceValue(func() map[string][]string { return domainsByName(otherNames) })
)

func domainsByName(services []service) map[string][]string {
	domains := map[string][]string{}
	for _, s := range services {
		for _, name := range s.names {
			domains[name] = s.domains
		}
	}
	return domains
}
