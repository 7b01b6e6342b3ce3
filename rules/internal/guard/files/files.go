// Package files holds the guard rules about what a skill ships: secrets, hidden
// characters, encoded text and files that do not belong.
package files

import (
	"slices"

	"github.com/skill-ls/skill-ls/analyzer"
)

// Rules returns the rules about files.
func Rules() []*analyzer.Rule {
	return slices.Concat([]*analyzer.Rule{encodedBlob}, secretRules, unicodeRules, folderRules)
}
