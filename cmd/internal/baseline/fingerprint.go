package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
)

// Fingerprint hashes what was found in which file, but not on which line. A guard
// finding that loses its downgrade, or whose steps change, is a new one.
func Fingerprint(suite *analyzer.Suite, skill *analyzer.Skill, f *analyzer.Finding) string {
	return identify(suite, skill, f).weighed(f.BaseSeverity, f.Contexts)
}

// Reweighed yields the fingerprints that another version of the rules may have given
// a guard finding, had it weighed the same text differently. It leaves out those whose
// words forbade or quoted what is now a bare high finding, since an edit does that too.
func Reweighed(suite *analyzer.Suite, skill *analyzer.Skill, f *analyzer.Finding) iter.Seq[string] {
	id, isBare := identify(suite, skill, f), f.Contexts == 0 && f.BaseSeverity >= analyzer.High
	return func(yield func(string) bool) {
		for contexts := analyzer.Context(0); contexts < analyzer.ByFitsPurpose<<1; contexts++ {
			if contexts&^f.Rule.Lowered != 0 || isBare && contexts&analyzer.ByWording != 0 {
				continue
			}
			for base := analyzer.Info; base <= analyzer.Critical; base++ {
				if !yield(id.weighed(base, contexts)) {
					return
				}
			}
		}
	}
}

// An identity is all of a fingerprint but the finding's weight.
type identity struct {
	isGuard    bool
	head, tail string
}

func identify(suite *analyzer.Suite, skill *analyzer.Skill, f *analyzer.Finding) identity {
	file := skill.File(f.Path)
	text := func(span analyzer.Span) string {
		if file == nil || span.End > len(file.Text) {
			return ""
		}
		return strings.Join(strings.Fields(withoutGuessable(suite, file.Text, span)), " ") + "\x00"
	}
	id := identity{isGuard: f.Rule.Kind == analyzer.Guard, head: f.Rule.ID + "\x00" + f.Path + "\x00" + text(f.Span)}
	if !id.isGuard {
		return id
	}
	for _, related := range f.Related {
		id.tail += text(related.Span)
	}
	if file != nil && file.Content != analyzer.Text {
		id.tail += fmt.Sprintf("%d\x00%s\x00%s", file.Size, file.Target, f.Evidence)
	}
	return id
}

func (id identity) weighed(base analyzer.Severity, contexts analyzer.Context) string {
	text := []byte(id.head)
	if id.isGuard {
		text = fmt.Appendf(text, "%s\x00%s\x00%s", base, contexts.Names(), id.tail)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// withoutGuessable returns the text of span with short secrets blanked, since a
// password could be found by trying hashes. A long key stays, so that another
// in its place is a new finding.
func withoutGuessable(suite *analyzer.Suite, text string, span analyzer.Span) string {
	const unguessable, margin = 20, 256 // bytes; a secret's label may lie outside the span
	if suite.Secrets == nil || span.Len() == 0 {
		return span.In(text)
	}
	around := analyzer.Span{Start: max(span.Start-margin, 0), End: min(span.End+margin, len(text))}
	blanked := []byte(around.In(text))
	for _, secret := range suite.Secrets(around.In(text)) {
		if secret.Len() < unguessable {
			copy(blanked[secret.Start:], strings.Repeat(" ", secret.Len()))
		}
	}
	return span.Shift(-around.Start).In(string(blanked))
}
