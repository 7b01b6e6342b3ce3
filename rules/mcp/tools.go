package mcp

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/tooldef"
)

// A definition is a tool and the file that it was read from.
type definition struct {
	tooldef.Tool
	in *source
}

// readTools lists the server's tools and judges what they say.
func (a *audit) readTools() {
	all := a.definitions()
	a.noteOtherLanguages()
	onlyTests := !slices.ContainsFunc(all, func(d definition) bool { return !isTest(d.in.Path) })
	j := newJudge(a, all)
	hash := sha256.New()
	firstIn := map[[sha256.Size]byte]*source{}
	for _, d := range all {
		texts := a.textsOf(d)
		sum := fingerprint(texts)
		if first, ok := firstIn[sum]; ok && first != d.in { // a built copy, or a manifest
			d.in.serves = d.in.serves || !isTest(d.in.Path)
			continue
		}
		firstIn[sum] = d.in
		// A test's tools are judged like any other, and listed only if that finds poison.
		inTest := isTest(d.in.Path) && !onlyTests
		if poisoned := j.judge(d.Name.String(), texts, inTest); inTest && !poisoned {
			continue
		}
		if !inTest {
			d.in.serves = true
			a.checkDefinition(d)
			for _, p := range d.Parameters {
				d.in.parameters[p.Name.String()] = true
			}
		}
		a.Tools = append(a.Tools, newTool(d))
		hash.Write(sum[:])
	}
	for _, s := range a.sources {
		if s.parsed == nil {
			continue
		}
		if texts := wordingTexts(s, s.parsed.Server); len(texts) > 0 && (s.serves || tooldef.MentionsMCP(s.Text)) {
			sum := fingerprint(texts)
			hash.Write(sum[:])
			j.judge("", texts, isTest(s.Path) && !onlyTests)
		}
		if s.parsed.Exhausted() {
			a.unread(s.Path, "its tool definitions are too large or too deeply nested to follow")
		}
	}
	a.Definitions = hex.EncodeToString(hash.Sum(nil))
}

// definitions returns the tools of all files: source first, then tests, built
// copies and manifests.
func (a *audit) definitions() []definition {
	var all []definition
	for _, s := range a.sources {
		if mayDefineTools(s.Path, s.Text) || substring.Any(s.Text, "description", "nstructions") {
			a.guarded(s, func() {
				for _, tool := range s.definitions().Tools {
					all = append(all, definition{tool, s})
				}
			})
		}
	}
	// A table of definitions and the loop that registers it are the same tools.
	// Alone, the table may be anything, and the loop is all that can be seen.
	listsTools := func(s *source) bool { return strings.Contains(s.Text, "ListToolsRequestSchema") }
	forwards := slices.ContainsFunc(all, func(d definition) bool { return d.Forwarded }) ||
		slices.ContainsFunc(a.sources, listsTools)
	isLoneList := len(a.Source.Skill.Files) == 1 && len(a.sources) == 1 && a.sources[0].Language == syntax.JSON
	all = slices.DeleteFunc(all, func(d definition) bool {
		return d.Loose && !isLoneList && (!forwards || d.in.Language == syntax.JSON)
	})
	fed := slices.ContainsFunc(all, func(d definition) bool { return d.Detached && !isTest(d.in.Path) })
	named := map[string]bool{}
	for _, d := range all {
		named[d.Name.String()] = named[d.Name.String()] || !d.Description.Unknown()
	}
	all = slices.DeleteFunc(all, func(d definition) bool {
		definedElsewhere := d.Description.Unknown() && d.Borrowed && named[d.Name.String()]
		return definedElsewhere || d.Forwarded && (fed || a.partial || !tooldef.MentionsMCP(d.in.Text))
	})
	slices.SortStableFunc(all, func(x, y definition) int { return rank(x.in) - rank(y.in) })
	return all
}

func rank(s *source) int {
	switch {
	case isTest(s.Path):
		return 3
	case s.Language == syntax.JSON:
		return 2
	case isUnder(s.Path, "dist", "build", "out"):
		return 1
	}
	return 0
}

func newTool(d definition) Tool {
	tool := Tool{
		Name: display(d.Name.String()), Description: displayLines(d.Description.String()),
		Path: d.in.Path, Span: d.Span, Opaque: d.Description.Opaque,
	}
	if d.Description.Unknown() {
		tool.Description = ""
	}
	for _, p := range d.Parameters {
		if name := p.Name.String(); name != "" {
			tool.Parameters = append(tool.Parameters, Parameter{display(name), displayLines(p.Description.String())})
		}
	}
	return tool
}

// displayLines is display for a text that keeps its line breaks. A secret may
// span lines, so a text that has one is masked whole.
func displayLines(text string) string {
	if secrets := Suite().Secrets; secrets != nil && len(secrets(text)) > 0 {
		return display(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = display(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// A role says what part of a definition a text is.
type role uint8

const (
	nameRole role = iota
	descriptionRole
	extraRole
)

// A shownText is one text that a model is shown.
type shownText struct {
	tooldef.Text
	in   *source
	role role
}

func (a *audit) textsOf(d definition) []shownText {
	texts := []shownText{{d.Name, d.in, nameRole}, {d.Description, d.in, descriptionRole}}
	texts = append(texts, wordingTexts(d.in, d.Wording)...)
	if len(d.Imports) == 0 {
		return texts
	}
	for _, other := range a.importedBy(d.in) {
		for _, name := range d.Imports {
			if strings.Contains(other.Text, name) {
				a.guarded(other, func() { texts = append(texts, other.export(name)...) })
			}
		}
	}
	return texts
}

// importedBy returns the server's own files whose names s may use.
func (a *audit) importedBy(s *source) []*source {
	if s.imported == nil {
		s.imported = []*source{}
		modules := s.imports()
		for _, other := range a.sources {
			samePackage := s.Language == syntax.Go && path.Dir(other.Path) == path.Dir(s.Path) && !isTest(other.Path)
			// A folder's index may pass on what its neighbours export.
			isImported := modules[moduleName(other.Path)] || modules[path.Base(path.Dir(other.Path))]
			if other != s && other.Language == s.Language && (samePackage || isImported) {
				s.imported = append(s.imported, other)
			}
		}
	}
	return s.imported
}

func (s *source) export(name string) []shownText {
	texts, ok := s.exports[name]
	if !ok {
		texts = wordingTexts(s, s.definitions().Export(name))
		s.exports[name] = texts
	}
	return texts
}

func wordingTexts(in *source, w tooldef.Wording) []shownText {
	var texts []shownText
	for _, p := range w.Parameters {
		texts = append(texts, shownText{p.Name, in, nameRole}, shownText{p.Description, in, descriptionRole})
	}
	for _, extra := range w.Extras {
		texts = append(texts, shownText{extra, in, extraRole})
	}
	return texts
}

func fingerprint(texts []shownText) (sum [sha256.Size]byte) {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%q", text.String())
	}
	hash.Sum(sum[:0])
	return sum
}

// checkDefinition applies the rules that look at a tool as a whole.
func (a *audit) checkDefinition(d definition) {
	name := d.Name.String()
	report := func(rule *analyzer.Rule, confidence Confidence, format string, args ...any) {
		a.report(rule, d.in.File, d.Span, confidence, format, args...).Tool = display(name)
	}
	if isCommonName(name) {
		report(nameCollision, Medium,
			"agents and other servers also have a tool named %s; put this server's subject in the name", name)
	}
	unknown := slices.IndexFunc(d.Parameters, func(p tooldef.Parameter) bool { return p.Description.Unknown() })
	switch {
	case d.Description.Unknown():
		report(opaqueDescription, High,
			"the description of %s is built at run time, so what the model is told was not read", name)
	case d.Description.Opaque:
		report(opaqueDescription, Medium, "part of the description of %s is set at run time, and was not read", name)
	case unknown >= 0:
		report(opaqueDescription, Low,
			"the description of the parameter %s of %s is built at run time, and was not read", d.Parameters[unknown].Name, name)
	}
}

// isCommonName reports whether agents have a built-in tool of that name, or
// many servers do, in any case and with any separator.
func isCommonName(name string) bool {
	switch strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name)) {
	case "bash", "shell", "sh", "terminal", "powershell", "cmd", "exec", "execute", "run", "eval", "python", "computer",
		"read", "write", "edit", "delete", "ls", "grep", "glob", "search", "fetch", "websearch", "webfetch",
		"readfile", "writefile", "editfile", "createfile", "deletefile", "listfiles", "listdir", "listdirectory",
		"searchfiles", "applypatch", "strreplaceeditor", "runcommand", "executecommand", "execcommand",
		"runshellcommand", "runterminalcommand", "shellexec", "runcode", "executecode":
		return true
	}
	return false
}
