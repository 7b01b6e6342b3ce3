package lsp

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules"
)

// A mention is a word that may name a file, and is no analyzer.Reference: a path in
// a script, in prose or in the label of a link. When the file moves, a mention that
// surely means it follows, and one that may is reported.
type mention struct {
	*view
	span    analyzer.Span
	labelOf string // the target of the link whose label it is in
}

func (m mention) text() string { return m.span.In(m.file.Text) }

func isPathRune(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.N) || strings.ContainsRune("_-./", r)
}

func isPathWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isPathRune(r) })
}

// pathWords yields the runs of characters that paths are made of, less a full stop.
func pathWords(text string) iter.Seq[analyzer.Span] {
	return func(yield func(analyzer.Span) bool) {
		end := 0
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isPathRune(r) }) {
			start := end + strings.Index(text[end:], word)
			end = start + len(word)
			word = strings.TrimRight(word, ".")
			if word != "" && !yield(analyzer.Span{Start: start, End: start + len(word)}) {
				return
			}
		}
	}
}

func (s *session) eachMention(skill snapshot) iter.Seq[mention] {
	references := map[string][]analyzer.Reference{}
	for _, reference := range skill.Skill.References() {
		references[reference.From] = append(references[reference.From], reference)
	}
	return func(yield func(mention) bool) {
		for _, file := range skill.Skill.Files {
			v, ahead := s.viewIn(skill, file.Path), references[file.Path]
			if v == nil || file.Nested {
				continue
			}
			slices.SortFunc(ahead, func(a, b analyzer.Reference) int { return a.Span.Start - b.Span.Start })
			for span := range pathWords(file.Text) {
				for len(ahead) > 0 && ahead[0].Span.End <= span.Start {
					ahead = ahead[1:]
				}
				m := mention{view: v, span: span}
				if len(ahead) > 0 && ahead[0].Span.Overlaps(span) {
					continue
				} else if len(ahead) > 0 && endsLabel(file.Text[span.End:ahead[0].Span.Start]) {
					m.labelOf = ahead[0].Target
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// endsLabel reports whether gap leads from within a link's label to its destination.
func endsLabel(gap string) bool {
	label, isLink := strings.CutSuffix(strings.TrimSuffix(gap, "<"), "](")
	return isLink && !strings.ContainsAny(label, "[]\n")
}

// follow rewrites the mentions of what moves, and returns the places of those
// that it cannot be sure of.
func (s *session) follow(c *change, skill snapshot, moves moves) (doubtful []string) {
	note := func(file *analyzer.File, offset int) {
		name := rules.Suite().Display(moves.after(file.Path))
		doubtful = append(doubtful, fmt.Sprintf("%s:%d", name, file.Position(offset).Line))
	}
	for m := range s.eachMention(skill) {
		span, next, isSure := m.moved(moves)
		switch {
		case isSure && next == span.In(m.file.Text):
		case isSure && isPathWord(next): // a space, say, would need the quoting of its language
			c.replace(m.view, span, next)
		case isSure, slices.ContainsFunc(moves, m.mayMean):
			note(m.file, m.span.Start)
		}
	}
	for _, moved := range moves {
		for _, file := range skill.Skill.Files {
			if at := unreferenced(skill.Skill, file, moved.from); at >= 0 {
				note(file, at)
			}
		}
	}
	return slices.Compact(doubtful)
}

// unreferenced finds a path that is no single word, and so in no mention. It returns -1 for none.
func unreferenced(skill *analyzer.Skill, file *analyzer.File, name string) int {
	if isPathWord(name) {
		return -1
	}
	for at := 0; ; at += len(name) {
		n := strings.Index(file.Text[at:], name)
		if at += n; n < 0 {
			return -1
		}
		covers := func(r analyzer.Reference) bool { return r.From == file.Path && touches(r.Span, at) }
		if !slices.ContainsFunc(skill.References(), covers) {
			return at
		}
	}
}

// moved returns the path in a mention and how it must read after the moves, if it
// surely names a part of the skill.
func (m mention) moved(moves moves) (span analyzer.Span, next string, isSure bool) {
	if m.labelOf != "" && m.text() == path.Base(m.labelOf) && path.Ext(m.labelOf) != "" {
		return m.span, path.Base(moves.after(m.labelOf)), true
	}
	span, bases := m.inSkill()
	written := span.In(m.file.Text)
	for _, base := range bases {
		if target := path.Join(base, written); m.holds(target) {
			next = relativeTo(moves.after(base), moves.after(target))
			if base != "." && base == path.Dir(m.file.Path) {
				next = relativeTo(path.Dir(moves.after(m.file.Path)), moves.after(target))
			}
			if next == relativeTo(base, target) {
				return span, written, true
			}
			return span, spelledLike(written, next, false), true
		}
	}
	return span, "", false
}

// inSkill returns the part of a mention that may be a path in the skill, and the
// folders from which it may start.
func (m mention) inSkill() (analyzer.Span, []string) {
	span, word, bases := m.span, m.text(), []string{path.Dir(m.file.Path), "."}
	before := m.file.Text[syntax.LineAt(m.file.Text, span.Start).Start:span.Start]
	if at := m.folderAt(); at >= 0 {
		span.Start = at + len(m.Skill.Folder+"/")
		return span, bases[1:]
	}
	switch first, _, hasSlash := strings.Cut(word, "/"); {
	case !hasSlash && m.file.Language == syntax.Markdown && path.Ext(word) != "":
	case !hasSlash:
		return span, nil
	case strings.HasSuffix(before, "$"), first == "": // it starts at a variable, or at the top of the disk
		span.Start += len(first + "/")
		if !m.isOwnFolder(before[strings.LastIndexAny(before, "${%")+1:] + first) {
			return span, nil
		}
	}
	return span, bases
}

// isOwnFolder reports whether a variable is named as those that hold the folder of
// the skill or of its script are.
func (m mention) isOwnFolder(variable string) bool {
	variable = strings.ToLower(strings.Trim(variable, `})"%`))
	isPluginRoot := m.Skill.Plugin && strings.HasSuffix(variable, "plugin_root")
	isScriptFolder := slices.Contains([]string{"basedir", "script_dir", "__dirname"}, variable)
	return isPathWord(variable) && (strings.Contains(variable, "skill") || isPluginRoot || isScriptFolder)
}

// folderAt returns where the skill's own folder stands in a path to one of its
// files, such as skills/pdf/run.py, or -1.
func (m mention) folderAt() int {
	word, folder := m.text(), m.Skill.Folder
	at := strings.LastIndex("/"+word, "/"+folder+"/")
	if at < 0 || strings.HasPrefix(word, "//") || m.holds(word) || !m.holds(word[at+len(folder+"/"):]) {
		return -1
	}
	return m.span.Start + at
}

// holds reports whether name is a file of the skill, or a folder below its top.
func (sn snapshot) holds(name string) bool {
	name = path.Clean(name)
	files := sn.Skill.Files
	byPath := func(f *analyzer.File, name string) int { return strings.Compare(f.Path, name) }
	i, _ := slices.BinarySearchFunc(files, name+"/", byPath)
	return sn.Skill.File(name) != nil || i < len(files) && strings.HasPrefix(files[i].Path, name+"/")
}

// mayMean reports whether a mention that does not lead to a file may be part of
// a path to what moves, or import it.
func (m mention) mayMean(moved move) bool {
	word, name := m.text(), path.Base(moved.from)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if !strings.Contains(word, stem) || strings.HasPrefix(word, "//") {
		return false
	}
	isNewPath := strings.HasSuffix("/"+word, "/"+moved.to) // an editor asks again while it carries out a rename
	isCode := m.file.Language != syntax.Markdown
	line := syntax.LineAt(m.file.Text, m.span.Start).In(m.file.Text)
	switch {
	case isNewPath:
		return false
	case path.Ext(name) != "" && path.Base(word) == name:
		return isCode || word != name || name != path.Base(moved.to)
	case path.Base(word) == name && isCode:
		return word != name || strings.Contains(line, `"`+name+`"`) || strings.Contains(line, "'"+name+"'") || imports(line)
	}
	isModule := slices.Contains([]string{"", ".py", ".js", ".mjs", ".cjs", ".ts"}, path.Ext(name))
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '.' || r == '/' })
	return isModule && imports(line) && (isCode || len(parts) > 1) && slices.Contains(parts, stem)
}

func imports(line string) bool {
	return substring.Any(line, "import ", "import(", "require(", " from '", ` from "`, " -m ")
}

// followFolderName rewrites the paths that reach the skill's files through its folder.
func (s *session) followFolderName(c *change, skill snapshot, newName string) {
	for _, file := range skill.Skill.Files {
		v := s.viewIn(skill, file.Path)
		if v == nil || !strings.Contains(file.Text, skill.Skill.Folder+"/") {
			continue
		}
		for span := range pathWords(file.Text) {
			if at := (mention{view: v, span: span}).folderAt(); at >= 0 {
				c.replace(v, analyzer.Span{Start: at, End: at + len(skill.Skill.Folder)}, newName)
			}
		}
	}
}
