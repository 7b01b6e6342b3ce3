// Package rules holds every guard rule, lint rule and craft signal.
package rules

import (
	"slices"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/guard"
	"github.com/skill-ls/skill-ls/rules/internal/guard/code"
	"github.com/skill-ls/skill-ls/rules/internal/guard/prose"
	"github.com/skill-ls/skill-ls/rules/internal/lint"
)

// version rises whenever the same bytes may get another result.
const version = 4

// Suite returns the rules, ready for analyzer.Analyze.
func Suite() *analyzer.Suite { return suite() }

var suite = sync.OnceValue(func() *analyzer.Suite {
	s := guard.NewSuite(slices.Concat(guard.Rules(), lint.Rules()))
	s.Version, s.Signals = version, lint.Signals()
	s.Surveys = append([]*analyzer.Survey{code.Capabilities, prose.Addresses}, lint.Surveys()...)
	return s
})
