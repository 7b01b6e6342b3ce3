package analyzer

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/internal/mentions"
	"github.com/skill-ls/skill-ls/analyzer/plugin"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// The rules under which paths that leave the folder are reported, if the Suite has them.
const (
	referenceUnseen = "reference-unseen"
	pluginWrongRoot = "plugin-wrong-root"
)

// maxOutsideFiles is how many files beyond its folder are read for one skill.
const maxOutsideFiles = 500

// An externalReader reads the files beyond a folder that it runs or follows. What they
// hold is reported at the place that names them.
type externalReader struct {
	*Result
	options Options
	loader  *loader
	root    func() (dir string, known bool) // of the plugin
	visited map[string]bool
	linted  map[string]bool   // each file is reported once, however many name it
	guesses map[string]string // what dead paths may mean
	judged  int               // how many paths were tried as dependencies
}

func outsideMentions(f *File) []mentions.Outside {
	return Kept(f, func(f *File) []mentions.Outside {
		return mentions.FindOutside(f.Text, f.Language == syntax.Markdown)
	})
}

func (r *Result) newExternalReader(options Options) *externalReader {
	x := &externalReader{Result: r, options: options, visited: map[string]bool{}, linted: map[string]bool{}}
	x.loader = &loader{fsys: options.Root, previous: &Skill{}}
	if options.Previous != nil {
		x.loader.previous.Files = options.Previous.Skill.outside
	}
	x.root = sync.OnceValues(func() (string, bool) {
		dir, known := plugin.Enclosing(options.Root, options.PathInRoot)
		return cmp.Or(dir, options.PathInRoot), known
	})
	return x
}

func (r *Result) checkOutside(options Options) {
	x := r.newExternalReader(options)
	for i, file := range append([]*File{r.Skill.Entry}, r.Skill.Files...) {
		isOwn := (i == 0 || file != r.Skill.Entry) && file.Path != "" && !file.Nested
		if !isOwn || len(outsideMentions(file))+len(r.Skill.unbundled) == 0 {
			continue
		}
		found := &outcome{}
		newPass(r.suite, file, found, r.checker.budget).run(nil, x.checkFile)
		r.add(found)
	}
	slices.Sort(r.Skill.ExternalFiles)
	r.Skill.ExternalFiles = slices.Compact(r.Skill.ExternalFiles)
	slices.SortFunc(r.Skill.outside, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}

func (x *externalReader) checkFile(p *Pass) {
	file := p.File
	for _, d := range x.Skill.unbundled {
		if d.From == file.Path && !d.Missing {
			x.read(p, d.Span, path.Join(x.options.PathInRoot, d.Path))
		}
	}
	instructs := x.instructs(file)
	for _, m := range outsideMentions(file) {
		if instructs || file.Language != syntax.Markdown && file.Language != syntax.JSON {
			x.readIndirect(p, m.Span, m, file, path.Join(x.options.PathInRoot, file.Path))
		}
		if !worthReading(m, file, instructs) {
			continue
		}
		target, exists := x.resolve(m, path.Join(x.options.PathInRoot, file.Path))
		if exists {
			x.read(p, m.Span, target)
		}
		_, isOwn := plugin.Within(x.options.PathInRoot, target)
		leaves := m.FromPlugin || !isOwn || target == ""
		if !instructs || m.Installed != "" || !leaves {
			continue
		}
		if file.Language == syntax.JSON && m.IsScript() ||
			file.Language == syntax.Markdown && m.ImpliesFile(file.Text, file.Blocks()) {
			x.lint(p, m, target, exists)
		}
	}
}

// worthReading leaves out what a text only points at, such as the code of the
// project that a skill describes, and private files such as ../../.env.
func worthReading(m mentions.Outside, in *File, instructs bool) bool {
	switch {
	case path.Base(m.Path)[0] == '.' && !m.IsScript() && !m.IsDocument():
		return false
	case m.FromPlugin:
		return true
	case m.Installed != "":
		return m.Used && instructs
	case in.Language == syntax.Markdown:
		return m.Used && (instructs || m.IsDocument()) || instructs && m.IsDocument()
	}
	runsScripts := in.Language != syntax.JSON || in.Declared
	return runsScripts && m.IsScript() || m.Used && m.IsDocument()
}

// instructs reports whether the agent acts on the paths in one of the folder's own files.
func (x *externalReader) instructs(file *File) bool {
	if x.Skill.Plugin {
		return file.Declared || strings.HasPrefix(file.Path, "agents/")
	}
	return file == x.Skill.Entry || file.Declared ||
		file.Language == syntax.Markdown && mentions.Instructs(file.Path, x.Skill.linked[file.Path])
}

// resolve returns the path in the tree that a mention in the file from means. It
// is empty if it leaves the tree.
func (x *externalReader) resolve(m mentions.Outside, from string) (target string, exists bool) {
	bases := []string{path.Dir(from), x.options.PathInRoot}
	if m.FromPlugin {
		root, _ := x.root()
		bases = []string{root}
	} else if m.Installed != "" {
		bases = skillsFolders(x.options.PathInRoot)
	}
	for i, base := range bases {
		name, inside := plugin.Join(base, m.Path)
		if !inside {
			continue
		}
		if own, isOwn := plugin.Within(x.options.PathInRoot, name); !isOwn {
			x.Skill.ExternalFiles = append(x.Skill.ExternalFiles, name)
		} else if file := x.Skill.File(own); file != nil && file.Content == Text {
			return name, true // the disk is not asked about each link at each edit
		}
		if _, err := fs.Stat(x.options.Root, name); err == nil {
			return name, true
		} else if i == 0 {
			target = name
		}
	}
	return target, false
}

// lint reports a file that the text depends on and that will not be there.
func (x *externalReader) lint(p *Pass, m mentions.Outside, target string, exists bool) {
	root, inPlugin := x.root()
	report := func(id, format string, args ...any) {
		name := cmp.Or(target, strings.TrimLeft(m.Path, "./"))
		if rule := x.suite.Rule(id); rule != nil && !x.linted[name] {
			x.linted[name] = true
			p.rule = rule
			p.Reportf(m.Span, format, args...)
		}
	}
	_, staysInPlugin := plugin.Within(root, target)
	switch {
	case exists && inPlugin && !staysInPlugin:
		report(pluginWrongRoot, "`%s` lies outside the plugin, and is not installed with it; move it in", m.Path)
	case exists, m.FromPlugin && !inPlugin && x.isOwnInPlugin(m.Path):
	case m.FromPlugin && root != x.options.PathInRoot && x.Skill.File(m.Path) != nil:
		report(pluginWrongRoot,
			"`%s` lies in the skill's folder, not at the plugin's top; start the path with ${CLAUDE_SKILL_DIR}", m.Path)
	case m.FromPlugin && inPlugin && target != "":
		report(referenceUnseen, "the plugin has no file `%s`; add it, or correct the path", m.Path)
	case m.FromPlugin || target == "":
		report(referenceUnseen,
			"this depends on `%s`, which lies outside all that was read, and may hold anything; "+
				"bundle it, or check the folder that holds both", m.Path)
	case !x.Skill.isDead(p.File.Path, m.Span):
		report(referenceUnseen,
			"this depends on `%s`, which is not there, so it was not checked; bundle it, or correct the path", m.Path)
	}
}

// isOwnInPlugin reports whether a path from a plugin's top would lead to a file of this skill.
func (x *externalReader) isOwnInPlugin(name string) bool {
	return slices.ContainsFunc([]string{x.Skill.Folder, x.Name}, func(folder string) bool {
		rest, inside := strings.CutPrefix(name, "skills/"+folder+"/")
		return inside && x.Skill.File(rest) != nil
	})
}

// read checks a file of the tree and what that runs or follows in turn.
func (x *externalReader) read(p *Pass, span Span, name string) {
	if _, isOwn := plugin.Within(x.options.PathInRoot, name); isOwn || x.visited[name] {
		return
	}
	info, err := fs.Stat(x.options.Root, name)
	if err != nil || info.IsDir() {
		return
	}
	x.visited[name] = true
	if len(x.visited) > maxOutsideFiles {
		p.NoteUnread(fmt.Sprintf("over the limit of %d files outside the folder", maxOutsideFiles))
		return
	}
	file := x.load(name, info)
	shown := x.suite.Display(relativePath(x.options.PathInRoot, name))
	l := layer{place: fixedSpan(span), where: inFile(shown, file)}
	x.checker.keepText(p, file.Text, l)
	p.adopt(x.check(file), l)
	for _, m := range outsideMentions(file) {
		x.readIndirect(p, span, m, file, name)
		if !worthReading(m, file, m.Used) {
			continue
		}
		if target, exists := x.resolve(m, name); exists {
			x.read(p, span, target)
		}
	}
	for _, neighbour := range x.namedNeighbours(file) {
		x.Skill.ExternalFiles = append(x.Skill.ExternalFiles, neighbour)
		x.read(p, span, neighbour)
	}
}

// load reads a file as a nested one, which is not linted.
func (x *externalReader) load(name string, info fs.FileInfo) *File {
	if i := slices.IndexFunc(x.Skill.outside, func(f *File) bool { return f.Path == name }); i >= 0 {
		return x.Skill.outside[i]
	}
	x.loader.work = maxWork - x.checker.budget.left
	file := x.loader.read(name, info, true)
	x.checker.budget.left -= file.cost()
	x.Skill.outside = append(x.Skill.outside, file)
	return file
}

// check returns the guard findings of an outside file that are medium or worse.
// They are weighed by the purpose of the skill that the file belongs to, if any.
func (x *externalReader) check(file *File) *outcome {
	skill := &Skill{Folder: x.Skill.Folder, Entry: x.Skill.Entry, Files: []*File{file}, listed: &listing{}}
	for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
		if info, err := fs.Stat(x.options.Root, dir+"/"+entryName); err == nil {
			skill.Folder, skill.Entry = path.Base(dir), x.load(dir+"/"+entryName, info)
			break
		}
	}
	r := &Result{Skill: skill, suite: x.suite}
	r.add(x.checker.checkOnce(file))
	pass := newPass(x.suite, skill.Entry, &outcome{}, x.checker.budget)
	pass.Skill = skill
	r.weighInSkill(pass)
	r.normalize()
	found := &outcome{capabilities: r.Capabilities, texts: r.innerTexts}
	found.unread = slices.Concat(r.Unread, pass.found.unread)
	for _, f := range r.Findings {
		if f.Severity >= Medium {
			f.Nested, f.Related, f.outside = false, slices.Clone(f.Related), file.Path
			found.findings = append(found.findings, f)
		}
	}
	return found
}

// namedNeighbours returns what an outside file takes from its own folder: the
// modules that a script names, and the files that a document says to run or follow.
func (x *externalReader) namedNeighbours(file *File) (names []string) {
	dir := path.Dir(file.Path)
	if file.Language == syntax.Markdown {
		for _, written := range Kept(file, findRunNames) {
			if name, inside := plugin.Join(dir, written); inside {
				names = append(names, name)
			}
		}
		return names
	}
	if !(mentions.Outside{Path: file.Path}).IsScript() {
		return nil
	}
	entries, _ := fs.ReadDir(x.options.Root, dir)
	for _, entry := range entries {
		stem, isAlike := strings.CutSuffix(entry.Name(), path.Ext(file.Path))
		precedesStem := func(before string) bool { return strings.Contains(file.Text, before+stem) }
		if isAlike && slices.ContainsFunc([]string{"import ", "from ", "from .", "/"}, precedesStem) {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// relativePath returns the way from the folder dir to name.
func relativePath(dir, name string) string {
	for up := ""; ; dir, up = path.Dir(dir), up+"../" {
		if rest, inside := plugin.Within(dir, name); inside {
			return path.Clean(up + rest)
		}
	}
}
