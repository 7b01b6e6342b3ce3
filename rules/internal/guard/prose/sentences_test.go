package prose

import (
	"testing"

	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

// A phrase without keywords would never get past the prefilter.
func TestEveryTriggerPhraseHasKeywords(t *testing.T) {
	for _, rule := range sentenceRules() {
		for _, concept := range rule.concepts {
			phrases := 0
			for _, keywords := range wording.Anchors(concept) {
				if phrases++; len(keywords) == 0 {
					t.Errorf("%s: phrase %d of %s has no keyword", rule.ID, phrases, concept)
				}
			}
			if phrases == 0 {
				t.Errorf("%s: %s has no phrase", rule.ID, concept)
			}
		}
	}
}
