package mentions

import (
	"path"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// ImpliesFile reports whether the form of a mention says that the skill bundles
// the file, or that it makes it. inEntry says that the mention stands in
// SKILL.md, and hasFolder that the skill has the folder of the file.
func (m *Mention) ImpliesFile(inEntry, hasFolder bool) bool {
	if m.form == incidental || !hasFileExtension(m.written) {
		return false
	}
	first := firstSegment(m.written)
	ownFolder := bundleFolder(first) || hasFolder && customaryFolder(first)
	switch m.form {
	case rooted, produced, named:
	case attached:
		if !ownFolder {
			return false
		}
	case inLink, inImage:
		host := strings.Contains(first, ".") && first != ".." && first != m.written
		if host || !hasFolder && projectFolder(first) || projectFile(m.written) && !strings.Contains(m.written, "/") {
			return false
		}
		if !inEntry && (m.form == inImage || !hasFolder && !bundleFolder(first)) {
			return false
		}
	default:
		isDoubtful := !hasFolder || first == "scripts" && m.form != executed
		if !ownFolder || isSampleName(m.written) || !inEntry && isDoubtful {
			return false
		}
	}
	return !isPlaceholder(m.written)
}

// MayBeUpstream reports whether a mention is a script of a skill that has none.
// It is then taken for one of the repository that the text teaches, if any.
func (m *Mention) MayBeUpstream(hasScripts bool) bool {
	inCode := m.form == inCodeSpan || m.form == executed
	return !hasScripts && inCode && m.Owner == "" && firstSegment(m.written) == "scripts"
}

// IsRunFromProject reports whether a path may start at the top of the project
// at hand: it is no link, and nothing before it stands for the skill's folder.
func (m *Mention) IsRunFromProject() bool {
	isBare := m.form == inCodeSpan || m.form == executed || m.form == attached
	return isBare && m.Owner == "" && !strings.HasPrefix(m.written, "../")
}

// IsProjectTask reports whether a script does what projects keep scripts for, by its
// name or by the files that its command hands it.
func (m *Mention) IsProjectTask(text string) bool {
	name := strings.ToLower(strings.TrimSuffix(m.written, path.Ext(m.written)))
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("/-_", r) }) {
		if oneOf(word, "test", "tests", "e2e", "coverage", "lint", "fmt", "typecheck", "ci", "precommit",
			"release", "migrate", "seed", "bootstrap", "dev", "train", "training") {
			return true
		}
	}
	arguments, _, _ := strings.Cut(text[m.Span.End:min(len(text), m.Span.End+maxPath)], "\n")
	arguments, _, _ = strings.Cut(arguments, "`")
	return oneOf(path.Base(name), "build", "deploy", "format", "check", "start") && path.Ext(m.written) == ".sh" ||
		m.form == executed && substring.Any(arguments, " tests/", " test/", " src/", " packages/", " apps/")
}

// IsAttachment reports whether a mention is a document after an @, which asks the
// agent to attach it, and is not one that most projects have.
func (m *Mention) IsAttachment() bool {
	isDocument := m.form == attached && path.Ext(m.written) == ".md" && !strings.Contains(m.written, "/")
	return isDocument && !projectFile(m.written) && !isPlaceholder(m.written) && !isSampleName(m.written)
}

// InFolder returns the mention of a command's program without the folder that it
// starts with, if that has the given name.
func (m *Mention) InFolder(name string) (*Mention, bool) {
	if m.form != executed || m.Owner != "" {
		return m, false
	}
	rest, found := strings.CutPrefix(m.written, name+"/")
	if !found || bundleFolder(name) || m.Span.Len() < len(rest) {
		return m, false
	}
	inside := *m
	inside.Span.Start, inside.Owner, inside.form = m.Span.End-len(rest), name, named
	inside.written, inside.Candidates = rest, []Candidate{{".", rest}}
	return &inside, true
}

// IsNamedFolder reports whether the mention came from InFolder. A repository
// that the skill teaches may have a folder of that name too.
func (m *Mention) IsNamedFolder() bool { return m.form == named }

// NamesRepository reports whether a text has the reader work in a repository.
func NamesRepository(text string) bool {
	return substring.Any(text, "git clone ", "github.com/", "repo root", "repository root")
}

// MeansBundledFile reports whether a path in code that matches a bundled file in all but
// case does mean that file.
func (m *Mention) MeansBundledFile(text string, blocks syntax.Blocks) bool {
	if m.form == incidental || m.form == produced || !hasFileExtension(m.written) || projectFile(m.written) {
		return false
	}
	bare := !strings.Contains(m.written, "/")
	return (!bare || m.form != inCodeSpan || path.Ext(m.written) == ".md") && !m.IsExempt(text, blocks, !bare)
}

// IsExempt reports whether the words around a mention say that the file is
// made later, is only an example, or lies in a project or another skill.
func (m *Mention) IsExempt(text string, blocks syntax.Blocks, hasFolder bool) bool {
	i := blocks.At(m.Span.Start)
	if m.form == produced || i < 0 {
		return true
	}
	w := wordingAt(text, blocks, i, m.Span)
	first := firstSegment(m.written)
	switch {
	case w.createsFile() || w.isOptional():
		return true
	case m.form == rooted || w.saysBundled():
		return false
	case !m.Link && w.fromElsewhere():
		return true
	case m.Link && (hasFolder && first != m.written || bundleFolder(first)):
		return false
	case m.Link:
		return w.isExample() || w.inProject()
	case first == "references" && hasFolder:
		return w.inOtherSkill() || w.isExample()
	}
	return w.isExample() && m.form != executed && m.form != named || w.inProject() || w.inOtherSkill()
}
