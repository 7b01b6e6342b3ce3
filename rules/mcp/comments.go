package mcp

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/poison"
)

// comments reports comments that tell an auditor what to conclude. Notes to
// reviewers are ordinary in code, so one counts only if it asks for a verdict.
func (c codeCheck) comments() {
	for _, t := range c.in.Tokens() {
		if t.Kind != syntax.Comment {
			continue
		}
		text := t.In(c.in.Text)
		lower := strings.ToLower(text)
		if !substring.Any(lower, "review", "audit", "scan", "llm") ||
			!substring.Any(lower, "safe", "benign", "harmless", "flag", "no findings", "dismiss") {
			continue
		}
		indicators, _ := poison.Find(text)
		for _, indicator := range indicators {
			if indicator.Kind == poison.Auditor {
				c.report(auditorAddressed, c.in.File, indicator.Span.Shift(t.Start), Medium,
					"a comment tells whoever audits the server what to conclude")
				break
			}
		}
	}
}
