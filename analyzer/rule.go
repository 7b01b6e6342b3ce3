package analyzer

import "io/fs"

// A Kind tells security rules from the rest.
type Kind uint8

// The kinds of rule. Guard findings cost safety; lint findings cost quality.
const (
	Guard Kind = iota
	Lint
)

func (k Kind) String() string {
	if k == Lint {
		return "lint"
	}
	return "guard"
}

// A Rule is one check with all that is known about it. Reports, the rule
// reference and the tests are generated from these values.
type Rule struct {
	ID       string
	Kind     Kind
	Family   string   // the heading it is listed under
	Severity Severity // the usual one; a Report may name another
	Points   int      // what a lint finding costs
	Mark     Mark     // set on the skill by any finding of this rule
	CWE      []string // such as "CWE-494"
	OWASP    string   // an OWASP Agentic Skills id, such as "AST01"

	Summary string // what was seen, in a line
	Why     string // why it matters
	Remedy  string // what the author should do
	Stake   string // what an installer risks, for rules that can block

	// Lowered is the set of contexts that may lower this rule's findings.
	Lowered Context

	// Hits must be reported at full severity. Misses must go unreported, or be
	// lowered. Each is the body of a SKILL.md, or a txtar archive of a skill's
	// files; see package analyzertest.
	Hits, Misses []string

	// Patterns lists every pattern that CheckFile uses. If there are any,
	// CheckFile runs only on files that hold a keyword of one of them.
	Patterns []*Pattern

	// CheckFile sees one text at a time: a file, a member of an archive, or
	// decoded text. It has no Pass.Skill, so its findings can be kept for as
	// long as the file is unchanged.
	CheckFile func(*Pass)

	// CheckSkill sees the whole skill on every analysis. Pass.File is SKILL.md.
	CheckSkill func(*Pass)

	// CheckPlugin sees a plugin or a marketplace, whose folder is dir in tree.
	// Pass.Skill holds its own files, and not those of the skills inside.
	CheckPlugin func(p *Pass, tree fs.FS, dir string)
}

// A Signal is a sign of good or poor craft that moves the quality score.
type Signal struct {
	ID      string
	Points  int    // earned if positive, lost if negative; zero if only worth showing
	Summary string // what it is, in a line
	Advice  string // the change that wins the points, as an order
	Detect  func(*Pass) Observation
}

// An Observation is what a Signal saw.
type Observation struct {
	Applies bool
	Moot    bool   // the advice makes no sense for this skill
	Path    string // where, if there is one place
	Span    Span
	Fixes   []Fix
}

// A Survey gathers facts that cost no points: CheckFile notes capabilities,
// and CheckSkill notes agents and tests. The fields work as in a Rule.
type Survey struct {
	Patterns   []*Pattern
	CheckFile  func(*Pass)
	CheckSkill func(*Pass)
}
