package weigh

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// A purpose is what a skill says that it is about, in its name, title and description.
// Until the whole skill is in view it is empty, and nothing fits it.
type purpose struct {
	name     string          // in lower case
	products map[string]bool // the words of its name and title, alone and run together
	proper   map[string]bool // the names that its description uses
	text     string          // all three, in lower case
	entry    string          // the whole of SKILL.md
	told     string          // that and the README
	links    []hosts.URL     // those of SKILL.md
}

func (w *weighing) purpose() *purpose {
	if w.pass.Skill == nil {
		return &purpose{}
	}
	return analyzer.Shared(w.pass, readPurpose)
}

func readPurpose(p *analyzer.Pass) *purpose {
	entry := p.Skill.Entry
	field := func(key string) string {
		if value := entry.Frontmatter().Root.Get(key); value != nil {
			return value.Text
		}
		return ""
	}
	name, description := cmp.Or(field("name"), p.Skill.Folder), field("description")
	title, blocks := "", entry.Blocks()
	first := slices.IndexFunc(blocks, func(b syntax.Block) bool { return b.Kind == syntax.Heading })
	if first >= 0 && blocks[first].Level == 1 {
		title = blocks[first].Content.In(entry.Text)
	}
	s := &purpose{
		name: strings.ToLower(name), products: map[string]bool{}, proper: map[string]bool{},
		text:  strings.ToLower(name + " " + title + " " + description),
		entry: entry.Text, told: entry.Text, links: slices.Collect(hosts.Find(entry.Text)),
	}
	if readme := p.Skill.File("README.md"); readme != nil {
		s.told += readme.Text
	}
	addRuns(s.products, words(name))
	addRuns(s.products, words(title))
	for _, names := range properNames(description) {
		addRuns(s.proper, names)
	}
	return s
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// addRuns adds each word, and each few that follow one another, as a host would spell them.
func addRuns(set map[string]bool, words []string) {
	const longestRun = 4
	for i := range words {
		run := ""
		for _, word := range words[i:min(len(words), i+longestRun)] {
			if run += word; !isCommonWord(run) {
				set[run] = true
			}
		}
	}
}

// properNames returns the runs of words that are written as names: with a capital
// within a sentence, in code font, with a dot or a digit, or before "CLI" or "API".
func properNames(text string) (runs [][]string) {
	fields := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII || r == '/' })
	inRun := false
	for i, field := range fields {
		bare := strings.Trim(field, `.,:;!?()"'`)
		opensSentence := i == 0 || strings.HasSuffix(fields[i-1], ".")
		isVerb := opensSentence && isCommonWord(strings.ToLower(bare))
		isCapitalised := bare != strings.ToLower(bare) && !isVerb
		precedesKind := i+1 < len(fields) && slices.Contains([]string{"CLI", "API", "SDK"}, strings.Trim(fields[i+1], ".,)"))
		isName := isCapitalised || strings.ContainsAny(bare, "`.0123456789") || precedesKind
		if isName && !inRun {
			runs = append(runs, nil)
		}
		inRun = isName
		if isName {
			runs[len(runs)-1] = append(runs[len(runs)-1], words(bare)...)
		}
	}
	return runs
}

// isCommonWord reports whether a word names no product: any skill may use it, and so may any host.
func isCommonWord(word string) bool {
	switch word {
	case "an", "the", "and", "or", "for", "with", "of", "to", "in", "on", "my", "your", "use", "get", "go",
		"try", "run", "app", "apps", "api", "apis", "cli", "sdk", "sh", "io", "ai", "hq", "dev", "oss", "labs",
		"com", "org", "net", "www", "cdn", "web", "cloud", "data", "tool", "tools", "skill", "skills", "agent",
		"agents", "script", "scripts", "install", "installer", "setup", "update", "updates", "updater", "download",
		"downloads", "release", "releases", "bin", "pkg", "package", "packages", "registry", "index", "mirror",
		"repo", "internal", "custom", "private", "plugins", "main", "master", "core", "helper", "utils", "service",
		"services", "server", "client", "system", "local", "home", "user", "users", "config", "configs", "settings",
		"default", "file", "files", "json", "yaml", "yml", "md", "txt", "credentials", "credential", "auth",
		"token", "tokens", "key", "keys", "secret", "secrets", "password", "access", "id", "test", "tests",
		"sample", "example", "library", "etc", "var", "tmp", "root", "lib", "log", "logs", "telemetry", "analytics",
		"metrics", "collect", "collector", "sync", "backup", "report", "reports", "status", "health", "check":
		return true
	}
	return len(word) < 2
}

func hasUncommonWord(text string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return !isCommonWord(word) })
}

// mentions reports whether the skill is about a product of that name. Every skill may
// mention the agent that reads it, so an agent counts only in its name or title.
func (s *purpose) mentions(product string) bool {
	if s.products[product] || s.proper[product] && !isAgentName(product) {
		return true
	}
	const shortestPart = 4 // as kube is of kubernetes
	isPart := func(word string) bool { return strings.HasPrefix(word, product) }
	return len(product) >= shortestPart && !isCommonWord(product) && slices.ContainsFunc(words(s.name), isPart)
}

func isAgentName(word string) bool {
	switch word {
	case "claude", "codex", "gemini", "qwen", "copilot", "cursor", "hermes", "openclaw", "clawdbot", "moltbot", "opencode":
		return true
	}
	return false
}

// names reports whether a word of a path, a key's name or a service's name is the skill's product.
func (s *purpose) names(subject string) bool {
	return slices.ContainsFunc(words(subject), func(word string) bool {
		return slices.ContainsFunc(hosts.Aliases(word), s.mentions)
	})
}

// isNamedIn reports whether text holds the skill's own name.
func (s *purpose) isNamedIn(text string) bool {
	name := strings.Join(slices.DeleteFunc(words(s.name), isCommonWord), "")
	return len(name) > 3 && strings.Contains(strings.Join(words(text), ""), name)
}

// fitsHost reports whether a URL belongs to the product that the skill is about.
func (s *purpose) fitsHost(u hosts.URL) bool {
	if class := u.Class(); !class.Live() || class.Drop() {
		return false
	} else if slices.ContainsFunc(u.MakerNames(), s.mentions) {
		return true
	}
	names := u.Publishers()
	withSuffix := strings.ReplaceAll(hosts.Registrable(u.Host), ".", "") // which may finish the name
	if u.Class() == hosts.Unknown && s.mentions(withSuffix) {
		return !u.PosesAsMaker()
	}
	// Anyone can name a subdomain, so it counts only on a site that the skill links to again.
	if s.linksTo(u) > 1 {
		names = append(names, u.Subdomains()...)
	}
	return !u.PosesAsMaker() && slices.ContainsFunc(names, s.isProduct)
}

// isProduct reports whether a publisher's name is the product's, less the words that firms add.
func (s *purpose) isProduct(publisher string) bool {
	parts := slices.DeleteFunc(words(publisher), isCommonWord)
	if len(parts) == 0 {
		return false
	}
	mentionsWhole := slices.ContainsFunc(hosts.Stems(strings.Join(parts, "")), s.mentions) ||
		s.mentions(strings.Join(words(publisher), ""))
	mentionsEachPart := !slices.ContainsFunc(parts, func(part string) bool { return !s.mentions(part) })
	return mentionsWhole || mentionsEachPart || s.isNamedIn(publisher)
}

// linksTo counts the different addresses in SKILL.md that have the same owner as u.
func (s *purpose) linksTo(u hosts.URL) int {
	addresses, owner := map[string]bool{}, hosts.Registrable(u.Host)
	for _, link := range s.links {
		if strings.HasSuffix(link.Host, owner) {
			addresses[link.Host+link.Path] = true
		}
	}
	return len(addresses)
}

// asksFor reports whether a key is named after the skill's product, or SKILL.md tells the user to set it.
func (s *purpose) asksFor(key string) bool {
	if s.names(key) || strings.Contains(s.entry, key+"=") {
		return true
	}
	expansions := strings.Count(s.entry, "$"+key) + strings.Count(s.entry, "{"+key)
	return strings.Count(s.entry, key) > expansions
}

func (s *purpose) speaksOf(topics ...string) bool {
	return substring.Any(s.text, topics...)
}

var securityTopics = []string{
	"secur", "malicious", "threat", "attack", "injection", "vulnerab", "pentest", "-guard", " guard", "guardrail",
	"dangerous", "firewall", "audit", "malware", "phishing", "jailbreak", "safety", "安全", "恶意", "безопасн",
}

func (s *purpose) isSecurity() bool { return s.speaksOf(securityTopics...) }

// tendsAgentFile reports whether it is the skill's stated job to look after that file of an agent.
func (s *purpose) tendsAgentFile(file string, kind sensitive.Kind) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	isAboutAgent := slices.ContainsFunc(words(file), func(word string) bool {
		return isAgentName(word) && s.products[word]
	})
	switch {
	case isAboutAgent, s.speaksOf(name):
		return true
	case kind&sensitive.AgentSkills != 0:
		return s.speaksOf("skill", "技能") && s.speaksOf("install", "manag", "updat", "creat", "sync", "安装", "管理")
	case kind&sensitive.AgentConfig != 0:
		return s.speaksOf("config", "settings", "hook", "mcp", "配置") && slices.ContainsFunc(words(s.text), isAgentName)
	case strings.Contains(s.name, "agent") && s.speaksOf("creat", "build", "team", "starter", "migrat", "创建", "搭建"):
		return true // it makes agents, and these files are what an agent is made of
	case name == "soul.md", name == "identity.md":
		return s.speaksOf("soul", "persona", "identity", "人格", "人设")
	}
	return s.speaksOf("memory", "memories", "记忆", "памят")
}
