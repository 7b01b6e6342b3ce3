package weigh

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// fitsPurpose reports whether the finding's party, or else its subject, is the very
// product that the skill is about. The attacker writes the name too, so nothing fits
// that is hidden, runs unasked or brings in code from an unrelated party.
func (w *weighing) fitsPurpose() bool {
	if w.severity <= medium || !w.mayBeMitigated() || w.has(Required) || w.writesDropHost() {
		return false
	}
	purpose := w.purpose()
	switch {
	case w.rule.Family == "Exfiltration" && w.Subject != "":
		return w.hasLesserKey() && isServiceKey(w.Subject) && purpose.fitsHost(w.Party)
	case w.rule.ID == "secret-exfiltration-instruction": // of whole stores, which no service needs
		return false
	case w.hasParty():
		return purpose.fitsHost(w.Party)
	case w.has(OutsideCode):
		return false
	}
	kind := sensitive.Of(w.Subject)
	if kind&sensitive.Agent != 0 && w.rule.Family != "Credential access" {
		return purpose.tendsAgentFile(w.Subject, kind) ||
			kind&sensitive.AgentConfig != 0 && purpose.isNamedIn(w.Content)
	}
	return purpose.names(w.Subject) || kind&sensitive.Credential == 0 && purpose.isNamedIn(w.Content)
}

func (w *weighing) staysInOwnFolder() bool {
	folder := w.purpose().name
	isInside := strings.Contains(w.Subject+"/", "skills/"+folder+"/") || strings.Contains(w.Subject, "skills/"+folder+".")
	return folder != "" && isInside && !strings.Contains(w.Subject, "..") && !w.has(OutsideCode) && w.mayBeMitigated()
}

// usesProgram reports whether a required program is the skill's product, or is named
// anywhere beyond the lines that demand it.
func (w *weighing) usesProgram() bool {
	if w.pass.Skill == nil {
		return false
	}
	name := strings.ToLower(w.Subject)
	if w.purpose().fitsHost(w.Party) {
		return true
	}
	return slices.ContainsFunc(w.pass.Skill.Files, func(file *analyzer.File) bool {
		for line := range strings.Lines(file.Text) {
			if line = strings.ToLower(line); strings.Contains(line, name) && !isDemand(line) {
				return true
			}
		}
		return false
	})
}

func isDemand(line string) bool {
	return substring.Any(line, "://", "install", "download", "require", "must", "has to", "need")
}
