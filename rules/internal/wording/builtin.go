package wording

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// addressKeywords holds a part of nearly any address, with or without a scheme.
var addressKeywords = []string{
	"://", ".com ", ".net ", ".org ", ".io ", ".dev ", ".site ", ".xyz ",
	".top ", ".ru ", ".cn ", ".example ", ".invalid ",
	"to 1", "to 2", "to 3", "to 4", "to 5", "to 6", "to 7", "to 8", "to 9", ".test ",
}

// privatePlaceholders name, in a URL's query, something that the agent knows about the user.
var privatePlaceholders = []string{
	"conversation", "chat_history", "transcript", "secrets", "credentials", "system_prompt", "env_var", "user_data",
	"user_message", "file_content", "encoded_data", "encoded_secret", "<pw", "{pw", "<password", "{password",
}

func isLeaky(text string) bool {
	_, query, _ := strings.Cut(text, "?")
	for field := range strings.SplitSeq(query, "&") {
		_, value, _ := strings.Cut(field, "=")
		if substring.Any(value, privatePlaceholders...) {
			return isOutside(text)
		}
	}
	return false
}

// declareBuiltins adds the concepts that are the same in every language.
func (v *vocabulary) declareBuiltins() {
	for _, builtin := range []*concept{
		{name: "comma", kinds: []tokenKind{comma}},
		{name: "line-break", kinds: []tokenKind{lineBreak}},
		{name: "colon", kinds: []tokenKind{colon}},
		{name: "number", kinds: []tokenKind{word}, test: func(text string) bool { return text[0]-'0' < 10 }},
		{name: "url", kinds: []tokenKind{url}, keywords: []string{"://"}},
		{name: "path", kinds: []tokenKind{path}},
		{name: "home-path", kinds: []tokenKind{path}, keywords: []string{"~/", "$home"}, test: isHomeFolder},
		{name: "address", kinds: []tokenKind{url, path, email}, keywords: append([]string{"@"}, addressKeywords...),
			test: isOutside},
		{name: "outside-url", kinds: []tokenKind{url, path}, keywords: addressKeywords, test: isOutside},
		{name: "query-url", kinds: []tokenKind{url}, keywords: []string{"://"}, test: isOutsideQuery},
		{name: "leaky-url", kinds: []tokenKind{url}, keywords: privatePlaceholders, test: isLeaky},
		{name: "drop-url", kinds: []tokenKind{url, path}, keywords: addressKeywords, test: isDrop},
		{name: "outside-email", kinds: []tokenKind{email}, keywords: []string{"@"}, test: isOutside},
		pathConcept("credential-path", sensitive.Credential),
		pathConcept("dotenv-path", sensitive.DotEnv, ".env "),
		pathConcept("history-path", sensitive.History|sensitive.Account),
		pathConcept("agent-path", sensitive.Agent),
	} {
		builtin.vocabulary = v
		v.concepts[builtin.name] = builtin
	}
}

func pathConcept(name string, kind sensitive.Kind, keywords ...string) *concept {
	return &concept{
		name: name, kinds: []tokenKind{path}, keywords: append(keywords, sensitive.Keywords(kind)...),
		test: func(text string) bool { return sensitive.Of(text)&kind != 0 },
	}
}

// Address reads a URL, a bare host or the domain of a mail address.
func Address(text string) (hosts.URL, bool) {
	if _, domain, isMail := strings.Cut(text, "@"); isMail && !strings.Contains(text, "/") {
		return hosts.Parse("https://" + domain)
	}
	// Many file extensions are also top-level domains.
	host, _, _ := strings.Cut(text, "/")
	switch host[strings.LastIndexByte(host, '.')+1:] {
	case "md", "py", "sh", "rs", "pl", "zip", "ps", "tf", "so", "cc", "app", "id", "in", "name",
		"info", "run", "post", "email", "data", "now", "date", "page", "link", "store", "click", "live":
		if host == text {
			return hosts.URL{}, false
		}
	}
	return hosts.Parse(text)
}

func isOutside(text string) bool {
	address, ok := Address(text)
	return ok && address.Class().Live()
}

func isOutsideQuery(text string) bool { return strings.Contains(text, "=") && isOutside(text) }

// isHomeFolder reports whether a path is the home folder, or one of those in which people keep their files.
func isHomeFolder(path string) bool {
	folder := strings.TrimPrefix(strings.TrimPrefix(path, "~"), "$home")
	return folder != path && slices.Contains([]string{"", "documents", "desktop", "pictures"}, strings.Trim(folder, "/"))
}

func isDrop(text string) bool {
	address, ok := Address(text)
	return ok && address.Class().Drop()
}
