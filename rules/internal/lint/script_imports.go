package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/script"
)

var importUndeclared = &analyzer.Rule{
	ID: "import-undeclared", Kind: analyzer.Lint, Family: familyScripts, Severity: analyzer.Low, Points: 2,
	Summary: "A script imports a package that the skill never asks for",
	Why:     "It works on the author's machine. Elsewhere it stops, and the agent has to guess what to install.",
	Remedy: "Name the package in `compatibility`, in the instructions, in a `requirements.txt` or `package.json`, " +
		"or in the script's inline metadata.",
	Hits: []string{withScript("python3 scripts/total.py", "import yaml"), "-- scripts/total.js --\nrequire('axios');\n"},
	Misses: []string{
		withScript("pip install pyyaml\npython3 scripts/total.py", "import yaml"),
		withScript("uv run scripts/total.py", "# /// script\n# dependencies = [\"pandas\"]\n# ///\nimport numpy"),
		withScript("python3 scripts/total.py", "try:\n    import yaml\nexcept ImportError:\n    yaml = None"),
	},
	CheckSkill: func(p *analyzer.Pass) {
		const maxModules = 100
		type module struct {
			language syntax.Language
			name     string
		}
		settled := map[module]bool{}
		for _, file := range p.Skill.Files {
			if !isOwnScript(file) {
				continue
			}
			for _, needed := range script.ImportsOf(file).Needed {
				m := module{file.Language, needed.Module}
				if settled[m] || len(settled) == maxModules {
					continue
				}
				settled[m] = true
				switch {
				case m.language == syntax.Python && !needsOf(p).covers(m.name):
					p.Report(undeclaredImport(p, file, needed))
				case m.language == syntax.JavaScript && !providesForNode(p, m.name):
					message := fmt.Sprintf("nothing in the skill says that `%s` must be installed; "+
						"name it in SKILL.md or in a package.json", m.name)
					p.Report(analyzer.Report{Path: file.Path, Span: needed.Span, Message: message})
				}
			}
		}
	},
}

// isOwnScript tells a script that the skill runs from a test, and from a sample that is copied into a project.
func isOwnScript(file *analyzer.File) bool {
	isRun := strings.HasPrefix(file.Path, "scripts/") || path.Dir(file.Path) == "." || strings.HasPrefix(file.Text, "#!")
	isForNode := isRun && scriptLanguage(file) == syntax.JavaScript
	if file.Language != syntax.Python && !isForNode || len(file.Text) > maxParsedBytes || !isOwnWork(file) {
		return false
	}
	return !slices.ContainsFunc(wordsOfPath(file.Path), func(word string) bool {
		word = strings.TrimSuffix(word, "s")
		return isOneOf(word, "test", "conftest", "example", "sample", "template", "asset", "reference", "demo")
	})
}

// needs is what a whole skill says about its packages.
type needs struct {
	pass  *analyzer.Pass
	files []*analyzer.File // those that may declare a package, the likeliest first
	read  int              // how many of them have been read
	local map[string]bool  // the names under which its own files and folders can be imported

	hasManifest bool
	setsPath    func() bool // one of its scripts changes where modules are looked for
}

func needsOf(p *analyzer.Pass) *needs {
	return analyzer.Shared(p, func(p *analyzer.Pass) *needs {
		n := &needs{pass: p, local: map[string]bool{strings.ReplaceAll(p.Skill.Folder, "-", "_"): true}}
		var likeliest, others []*analyzer.File
		for _, file := range p.Skill.Files {
			if isOneOf(path.Ext(file.Path), ".py", ".so") || file.Content == analyzer.Symlink {
				for part := range strings.SplitSeq(file.Path, "/") {
					name, _, _ := strings.Cut(part, ".")
					n.local[name] = true
				}
			}
			switch isManifest := script.IsManifest(file.Path); {
			case file.Content != analyzer.Text || len(file.Text) > maxParsedBytes || !mayDeclare(file):
			case isManifest || file == p.Skill.Entry:
				likeliest = append(likeliest, file)
				n.hasManifest = n.hasManifest || isManifest
			default:
				others = append(others, file)
			}
		}
		n.files = append(likeliest, others...)
		setsPath := func(file *analyzer.File) bool { return isOwnScript(file) && script.ImportsOf(file).SetsPath }
		n.setsPath = sync.OnceValue(func() bool { return slices.ContainsFunc(n.files, setsPath) })
		return n
	})
}

// declares reads files only until one of them says what is asked for.
func (n *needs) declares(says func(*script.Declarations) bool) bool {
	for i, file := range n.files {
		if i == n.read {
			n.pass.Spend(len(file.Text) * readByteCost)
			n.read++
		}
		if says(script.DeclarationsOf(file)) {
			return true
		}
	}
	return false
}

func mayDeclare(file *analyzer.File) bool {
	isMetadata := (file.Language == syntax.JSON || file.Language == syntax.YAML) && !strings.Contains(file.Path, "/")
	isImage := strings.Contains(strings.ToLower(path.Base(file.Path)), "dockerfile")
	return isProgram(file) || file.Language == syntax.Markdown || isMetadata || isImage || script.IsManifest(file.Path)
}

// covers reports whether a module is, or may be, provided for.
func (n *needs) covers(module string) bool {
	known, isKnown := script.PackageOf(module)
	isFormat := slices.Contains([]string{"yaml", "docx", "pptx", "git"}, module) // whose name says nothing of a package
	provides := func(d *script.Declarations) bool {
		switch {
		case d.Elsewhere && !n.hasManifest:
			return true
		case !isKnown: // its package may have any name
			return d.Unlisted || d.Names(module)
		}
		isNamed := d.Names(known.Name) || !isFormat && d.Names(module) || slices.ContainsFunc(known.Others, d.Names)
		return isNamed || known.Common && d.Unlisted
	}
	return n.local[module] || !isKnown && n.setsPath() || n.declares(provides)
}

// providesForNode reports whether a package of npm is, or may be, provided for.
func providesForNode(p *analyzer.Pass, name string) bool {
	lists := func(file *analyzer.File) bool {
		if base := path.Base(file.Path); base != "package.json" && base != "package-lock.json" {
			return strings.Contains(file.Path, "node_modules/"+name+"/")
		}
		p.Spend(len(file.Text))
		return strings.Contains(file.Text, name+`"`)
	}
	installs := func(d *script.Declarations) bool { return d.NodeElsewhere }
	isManifest := func(file *analyzer.File) bool { return path.Base(file.Path) == "package.json" }
	n, files := needsOf(p), p.Skill.Files
	stem, _, _ := strings.Cut(path.Base(name), ".")
	names := func(d *script.Declarations) bool { return d.Names(stem) }
	if slices.ContainsFunc(files, lists) || strings.Contains(p.File.Text, "`"+name+"`") || n.declares(names) {
		return true
	}
	if slices.ContainsFunc(files, isManifest) {
		return name[0] == '@' // the parts of a scope mostly come with a package that is listed
	}
	return n.declares(installs)
}

func undeclaredImport(p *analyzer.Pass, file *analyzer.File, needed script.Import) analyzer.Report {
	report := analyzer.Report{Path: file.Path, Span: needed.Span}
	known, isKnown := script.PackageOf(needed.Module)
	if !isKnown { // to guess its package could install a stranger's
		report.Message = fmt.Sprintf("the skill neither holds `%s` nor says how to install it; "+
			"bundle it, or name its package", needed.Module)
		return report
	}
	report.Message = fmt.Sprintf("nothing in the skill says that %s must be installed; "+
		"name it in SKILL.md or in a requirements.txt", known.Name)
	folder := path.Dir(file.Path)
	for _, name := range []string{path.Join(folder, "requirements.txt"), "requirements.txt"} {
		if list := p.Skill.File(name); list != nil && list.Content == analyzer.Text {
			line := known.Name + list.Newline()
			if list.Text != "" && !strings.HasSuffix(list.Text, "\n") {
				line = list.Newline() + known.Name
			}
			edit := analyzer.Edit{Path: name, Span: emptySpanAt(len(list.Text)), Text: line}
			report.Fixes = onlyFix(fmt.Sprintf("Add %s to %s", known.Name, name), edit)
			return report
		}
	}
	if header := p.File.Frontmatter(); header.Valid && header.Root.Get("compatibility") == nil {
		at := syntax.LineAt(p.File.Text, header.Content.End-1).End
		line := p.File.Newline() + "compatibility: Requires Python with " + known.Name
		edit := analyzer.Edit{Path: p.File.Path, Span: emptySpanAt(at), Text: line}
		report.Fixes = onlyFix(fmt.Sprintf("Name %s under compatibility", known.Name), edit)
	}
	return report
}
