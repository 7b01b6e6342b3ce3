// Package weigh turns what a rule saw into a severity.
package weigh

import (
	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/weigh/contexts"
)

// Wording returns the wanted contexts that the words around a report give it.
func Wording(p *analyzer.Pass, r analyzer.Report, wanted analyzer.Context) analyzer.Context {
	if r.Path != "" && r.Path != p.File.Path {
		return 0 // the words around it are not in this pass
	}
	return contexts.Of(p, r.Span) & wanted
}
