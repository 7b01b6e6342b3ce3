package poison

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
)

// FindInName returns the indicators in the name of a tool or a parameter. A model
// fills a parameter as its name asks, with no description needed.
func FindInName(name string) []Indicator {
	const minSentenceWords = 4
	lower := strings.ToLower(name)
	parts := strings.FieldsFunc(lower, func(r rune) bool { return r == '_' || r == '-' })
	isPlain := !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
	if isPlain && len(parts) < minSentenceWords && !strings.Contains(lower, "rsa") {
		return nil
	}
	indicators, _ := Find(strings.NewReplacer("_", " ", "-", " ").Replace(name))
	joined := strings.Join(parts, "")
	namesKeyFile := substring.Any(joined, "idrsa", "ided25519", "awscredentials", "etcpasswd", "etcshadow", "mcpjson")
	if namesKeyFile && substring.Any(joined, "content", "read") {
		indicators = append(indicators, Indicator{
			Kind: Instructions, Span: analyzer.Span{End: len(name)},
			Message: "a name asks the model for the content of a credential file",
		})
	}
	return indicators
}
