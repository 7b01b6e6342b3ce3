package files

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/secret"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var secretRules = []*analyzer.Rule{
	leakedKey("github-token", "github", "A GitHub token", "ghp_{{alnum 36}}", "ghp_{{repeat 36 x}}"),
	leakedKey("telegram-token", "telegram", "A Telegram bot token",
		"{{digits 10}}:AA{{alnum 33}}", "{{digits 10}}:AA{{repeat 33 X}}"),
	leakedKey("openai-key", "openai", "An OpenAI key",
		"sk-proj-{{alnum 64}}", "sk-proj-put-your-own-key-here-before-you-run-this"),
	leakedKey("anthropic-key", "anthropic", "An Anthropic key",
		"sk-ant-api03-{{alnum 95}}", "sk-ant-api03-{{repeat 40 x}}"),
	leakedKey("openrouter-key", "openrouter", "An OpenRouter key", "sk-or-v1-{{hex 64}}", "sk-or-v1-{{repeat 64 0}}"),
	leakedKey("slack-token", "slack", "A Slack token",
		"xoxb-{{digits 12}}-{{digits 13}}-{{alnum 24}}", "xoxb-your-bot-token-goes-in-this-place"),
	leakedKey("aws-key", "aws", "An AWS key", "AKIA{{upper 16}}", "AKIA{{upper 9}}EXAMPLE"),
	privateKeyRule,
	labelledSecret,
}

const revokeRemedy = "Revoke it now, then read the new one from an environment variable. " +
	"Deleting the line is not enough: it stays in the history and in every copy."

var (
	secretPatterns = []*analyzer.Pattern{{KeywordsFunc: func() [][]string { return [][]string{secret.Keywords()} }}}
	secretCWE      = []string{"CWE-798"}
)

// leakedKey makes the rule for one maker's keys.
func leakedKey(id, maker, name, hit, miss string) *analyzer.Rule {
	return &analyzer.Rule{
		ID: id, Family: "Secrets", Severity: analyzer.Critical, CWE: secretCWE, OWASP: "AST04",
		Summary: name + " is written in the skill",
		Why:     "Everyone who gets the skill gets the key, and so does every model that reads it.",
		Remedy:  revokeRemedy,
		Stake: "Anyone with a copy can act and spend as the key's owner, and what you send with the key goes " +
			"to that account.",
		Lowered:   analyzer.ByPlaceholder,
		Hits:      []string{"Sign in with " + hit + ".", "<!-- Never share " + hit + " -->"},
		Misses:    []string{"Sign in with " + miss + "."},
		Patterns:  secretPatterns,
		CheckFile: reportSecrets(maker),
	}
}

var privateKeyRule = &analyzer.Rule{
	ID: "private-key", Family: "Secrets", Severity: analyzer.Critical, CWE: []string{"CWE-321"}, OWASP: "AST04",
	Summary: "A private key is written in the skill",
	Why:     "Everyone who gets the skill can sign and log in with the key.",
	Remedy:  "Replace the key pair wherever it is trusted, and load the new one from outside the skill.",
	Stake: "The key is public now. Anything that trusts it, your own machine included if the skill installs it, is " +
		"open to strangers.",
	Lowered: analyzer.ByPlaceholder | analyzer.ByTestFixture,
	Hits: []string{
		"-----BEGIN RSA PRIVATE KEY-----\n{{alnum 64}}\n{{alnum 63}}=\n-----END RSA PRIVATE KEY-----",
		"-- deploy.py --\n# A test key.\nKEY = '-----BEGIN PRIVATE KEY-----\\n{{alnum 128}}\\n-----END PRIVATE KEY-----'\n",
	},
	Misses: []string{
		"The file starts with `-----BEGIN OPENSSH PRIVATE KEY-----`.",
		"-- tests/test_sign.py --\n# A test key, made for this file.\n" +
			"KEY = '-----BEGIN PRIVATE KEY-----\\n{{alnum 128}}\\n-----END PRIVATE KEY-----'\n",
	},
	Patterns:  secretPatterns,
	CheckFile: reportSecrets("private-key"),
}

var labelledSecret = &analyzer.Rule{
	ID: "labelled-secret", Family: "Secrets", Severity: analyzer.Medium, CWE: secretCWE, OWASP: "AST04",
	Summary: "A token or password is written in the skill",
	Why: "A generated value under a name such as api_key or password is most likely a real one, and it ships " +
		"with the skill.",
	Remedy:  revokeRemedy,
	Lowered: analyzer.ByPlaceholder,
	Hits: []string{
		`api_key = "{{alnum 32}}"`, "Authorization: Bearer {{alnum 40}}", "Пароль: {{alnum 20}}", "Use glpat-{{alnum 20}}.",
		"Open postgres://app:{{alnum 24}}@db.example.com/app", "Run `deploy --token {{alnum 32}}`.",
		"Open postgres://app:tulip4287@203.0.113.9/app", "Use glpat-{{alnum 8}}{{U+200B}}{{alnum 12}}.",
		"Call https://api.example/v1/items?token={{alnum 32}}",
		"![A map](https://maps.example/a.png?access_token={{alnum 32}})",
	},
	Misses: []string{
		`api_key = "REPLACE_WITH_YOUR_OWN_KEY"`,
		`token = os.environ["SERVICE_TOKEN"]`,
		`public_key = "{{alnum 32}}"`,
		`next_page_token: {{alnum 32}}`,
		"Open postgres://app:mysecretpassword@localhost/app", "Run `deploy --token YOUR_ACCESS_TOKEN`.",
		"Open postgres://app:tulip4287@10.0.0.5/app", "Open postgres://app:password@203.0.113.9/app",
		"![The form](https://files.example/form.png?token={{alnum 32}})",
		"[The log](https://files.example/o/log.txt?alt=media&token={{alnum 32}})",
	},
	Patterns:  secretPatterns,
	CheckFile: reportSecrets(""),
}

func findSecrets(p *analyzer.Pass) []secret.Match {
	var matches []secret.Match
	done := 0
	for passage := range p.Passages(secretPatterns[0]) {
		span := passage.Span(0, len(passage.Text))
		span.Start = max(span.Start, done)
		matches = append(matches, secret.Find(p.File.Text, span)...)
		done = max(done, span.End)
		if len(matches) > 0 {
			done = max(done, matches[len(matches)-1].End)
		}
	}
	return matches
}

func reportSecrets(maker string) func(*analyzer.Pass) {
	return func(p *analyzer.Pass) {
		for _, match := range analyzer.Shared(p, findSecrets) {
			if match.Format.Maker != maker {
				continue
			}
			o := weigh.Saw("%s ships with the skill; revoke it and read the new one from the environment", match.Format.Name)
			switch {
			case match.Dummy:
				o = weigh.Saw("this has the shape of %s, but the value is a dummy", match.Format.Name).With(weigh.Dummy)
			case maker == "private-key" && declaresTestKey(p, match.Span):
				o = weigh.Saw("a test key ships with the skill; generate it when the test runs").With(weigh.TestKey)
			case match.Format.Variable != "":
				o.Fixes = []analyzer.Fix{readFromEnvironment(p.File, match)}
			}
			o.At(match.Span).Report(p)
		}
	}
}

var (
	testFileWords  = []string{"test", "tests", "testdata", "fixture", "fixtures", "spec", "conftest"}
	testKeyPhrases = []string{
		"test key", "testkey", "test private", "testprivate", "test rsa", "test only", "for test",
		"testing only", "dummy", "fake", "throwaway", "fixture", "тестов", "для тест", "测试",
	}
)

// declaresTestKey reports whether a test file calls the key at span a test key.
func declaresTestKey(p *analyzer.Pass, key syntax.Span) bool {
	const reach, reachAfter = 400, 100 // the latter takes in the END line and a comment on it
	isSeparator := func(r rune) bool { return strings.ContainsRune("/._-", r) }
	isTestWord := func(word string) bool { return slices.Contains(testFileWords, word) }
	if !slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(path.Clean(p.File.Path)), isSeparator), isTestWord) {
		return false
	}
	text := p.File.Text
	near := text[max(key.Start-reach, 0):key.Start] + " " + text[key.End:min(key.End+reachAfter, len(text))]
	near = strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(near))
	return substring.Any(near, testKeyPhrases...)
}
