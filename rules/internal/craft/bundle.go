package craft

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Bundle says which bundled files an agent can learn of.
type Bundle struct {
	PointedTo      bool     // SKILL.md points to one that says something
	Orphans        []string // the reference files that nothing points to
	EntryScripts   int
	Undocumented   string   // an entry script that no Markdown names
	UnnamedScripts []string // the scripts that nothing names
	HasLicenceFile bool
}

// searchBudget keeps the work on a skill of a thousand files within one keystroke.
const searchBudget = 4 << 20 // bytes

// ReadBundle looks at the files of a skill, given its references.
func ReadBundle(skill *analyzer.Skill, references []analyzer.Reference) Bundle {
	var b Bundle
	if len(skill.Files) == 1 {
		return b
	}
	n := newMentions(skill, references)
	for _, file := range skill.Files {
		switch {
		case file == skill.Entry || file.Nested:
		case isLicence(file.Path):
			b.HasLicenceFile = true
		case isScript(file):
			b.addScript(n, file)
		case IsReferenceFile(file):
			b.addReference(n, file)
		}
	}
	b.Orphans = unnamed(skill, b.Orphans)
	return b
}

func (b *Bundle) addReference(n *mentions, file *analyzer.File) {
	// Links and code spans are all known. Only a search for plain prose is cut short.
	mayBeOrphan := !n.referenced[file.Path] && n.budget > 0
	inEntry := n.fromEntry[file.Path] || (mayBeOrphan || !b.PointedTo && n.budget > 0) && n.inEntry(file)
	b.PointedTo = b.PointedTo || inEntry && isWorthReading(file)
	if mayBeOrphan && !inEntry && !isForPeople(file.Path) {
		b.Orphans = append(b.Orphans, file.Path)
	}
}

// isWorthReading reports whether a reference file says something beyond its headings and notes.
func isWorthReading(file *analyzer.File) bool {
	const minWords, ample = 2, 4 << 10
	if file.Language != syntax.Markdown || len(file.Text) > ample {
		return hasContentWords(file.Text[:min(len(file.Text), ample)], minWords)
	}
	words, meter := 0, newMeter("")
	for _, block := range file.Blocks() {
		if content := block.Content.In(file.Text); block.Kind != syntax.Heading && !isFiller(content) && words < minWords {
			words += meter.measure(content).Words
		}
	}
	return words >= minWords
}

// unnamed returns those of the paths whose last element no other file holds. It
// reads the skill once for each extension, however many paths there are.
func unnamed(skill *analyzer.Skill, paths []string) []string {
	const maxExtensions = 8
	waiting, lengths := map[string][]string{}, map[string][]int{}
	for _, file := range paths {
		name := path.Base(file)
		ending := cmp.Or(path.Ext(name), name)
		if known, seen := lengths[ending]; seen || len(lengths) < maxExtensions {
			waiting[name] = append(waiting[name], file)
			if !slices.Contains(known, len(name)) {
				lengths[ending] = append(known, len(name))
			}
		}
	}
	for ending, sizes := range lengths {
		for _, file := range skill.Files {
			for end := range ends(file.Text, ending) {
				for _, size := range sizes {
					if name := file.Text[max(0, end-size):end]; waiting[name] != nil {
						waiting[name] = slices.DeleteFunc(waiting[name], func(p string) bool { return p != file.Path })
					}
				}
			}
		}
	}
	return slices.DeleteFunc(paths, func(file string) bool { return !slices.Contains(waiting[path.Base(file)], file) })
}

func (b *Bundle) addScript(n *mentions, file *analyzer.File) {
	folder, name := path.Split(file.Path)
	entry := folder == "" || folder == "scripts/" || folder == "bin/"
	stem := strings.TrimSuffix(name, path.Ext(name))
	isNamed := func() bool {
		return n.inFiles(file, name, isMarkdown) || folder != "" && n.inFiles(file, folder+stem+" ", isMarkdown)
	}
	if n.referenced[file.Path] || n.budget <= 0 || isNamed() {
		if entry {
			b.EntryScripts++
		}
		return
	}
	// A script that another one loads is no entry. Imports drop the extension.
	if n.inFiles(file, stem, isCode) || n.hasTwin(file, folder+stem) || n.budget <= 0 {
		return
	}
	if entry {
		b.EntryScripts++
		b.Undocumented = cmp.Or(b.Undocumented, file.Path)
	}
	if !n.contains(n.skill.Entry, "scripts."+stem) && (entry || !n.folderInEntry(file)) {
		b.UnnamedScripts = append(b.UnnamedScripts, file.Path)
	}
}

// projectFiles are those that a repository has for people, or for other purposes.
var projectFiles = []string{
	"readme", "changelog", "contributing", "security", "agents", "claude", "notice", "skill", "spec", "sources",
}

// isForPeople reports whether a file is named as the documents at the top of a repository are, like VERSION.md.
func isForPeople(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	words := WordsOf(stem)
	isShouted := stem == strings.ToUpper(stem) && stem != strings.ToLower(stem)
	isProjectFile := isShouted || words.Starts(" readme", " skill")
	return isProjectFile && !strings.Contains(name, "/") && !words.Has(" reference", " example", " forms ", " api ")
}

// IsReferenceFile reports whether a file is there for the agent to read.
func IsReferenceFile(file *analyzer.File) bool {
	top, _, nested := strings.Cut(file.Path, "/")
	name := strings.ToLower(path.Base(file.Path))
	stem, _, _ := strings.Cut(name, ".")
	switch {
	case file.Content != analyzer.Text, file.Nested, isLicence(name):
		return false
	case stem == "" || stem[0] == '_' || top[0] == '.':
		return false
	case slices.Contains(projectFiles, strings.TrimRight(strings.TrimSuffix(stem, "_cn"), "_")):
		return false
	case top == "references" || top == "reference":
		return true
	}
	return isMarkdown(file) && (!nested || slices.Contains([]string{"docs", "rules", "resources", "guides"}, top))
}

func isLicence(name string) bool {
	upper := strings.ToUpper(name[:min(len(name), len("LICENSE"))])
	return (upper == "LICENSE" || upper == "LICENCE" || upper == "COPYING") && !strings.Contains(name, "/")
}

func isScript(file *analyzer.File) bool {
	folder, name := path.Split(file.Path)
	if folder != "" && !strings.HasPrefix(folder, "scripts/") && folder != "bin/" || file.Content != analyzer.Text {
		return false
	}
	isTest := strings.HasPrefix(name, "test_") || substring.Any(name, ".test.", "_test.") || name == "conftest.py"
	isSupport := hasPrefix(name, "_", ".") || strings.Contains(name, ".config.") || strings.HasSuffix(name, ".d.ts")
	if isTest || isSupport || substring.Any(folder, "/test", "node_modules") {
		return false
	}
	switch file.Language {
	case syntax.Shell, syntax.Python, syntax.JavaScript, syntax.PowerShell, syntax.Batch:
		return true
	}
	return strings.HasPrefix(file.Text, "#!") || hasSuffix(name, ".rb", ".pl", ".php", ".go", ".R")
}

// mentions finds out whether a file is named anywhere, even in plain prose.
type mentions struct {
	skill      *analyzer.Skill
	referenced map[string]bool // by any file
	fromEntry  map[string]bool
	folders    map[string]bool // whether SKILL.md names a folder as a whole
	budget     int
}

func newMentions(skill *analyzer.Skill, references []analyzer.Reference) *mentions {
	n := &mentions{skill, make(map[string]bool, len(skill.Files)), map[string]bool{}, map[string]bool{}, searchBudget}
	for _, reference := range references {
		if reference.From != reference.Target {
			n.referenced[reference.Target] = true
		}
		if reference.From == skill.Entry.Path {
			n.fromEntry[reference.Target] = true
		}
	}
	return n
}

func (n *mentions) contains(file *analyzer.File, word string) bool {
	n.budget -= len(file.Text) + 64
	return word != "" && substring.Index(file.Text, word) >= 0
}

func (n *mentions) inEntry(file *analyzer.File) bool {
	name, entry := path.Base(file.Path), n.skill.Entry
	stem := strings.TrimSuffix(name, ".md")
	return n.folderInEntry(file) || n.contains(entry, name) ||
		n.contains(entry, strings.ToUpper(stem)+".md") || n.contains(entry, "`"+stem+"`")
}

// folderInEntry reports whether SKILL.md points to a folder above the file, by
// itself or with a glob or a placeholder.
func (n *mentions) folderInEntry(file *analyzer.File) bool {
	for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
		named, known := n.folders[folder]
		if !known {
			named = n.fromEntry[folder] || namesFolder(n.skill.Entry, folder)
			n.folders[folder] = named
			n.budget -= len(n.skill.Entry.Text)
		}
		if named {
			return true
		}
	}
	return false
}

func namesFolder(entry *analyzer.File, folder string) bool {
	for span := range places(entry, folder+"/") {
		_, after := around(entry.Text, span)
		name := after[:strings.IndexAny(after+" ", " `)\"'/,")]
		if name == "" || name == "." || strings.ContainsAny(name, "*{<[$") {
			return true
		}
	}
	return false
}

func (n *mentions) inFiles(file *analyzer.File, word string, among func(*analyzer.File) bool) bool {
	return slices.ContainsFunc(n.skill.Files, func(other *analyzer.File) bool {
		return n.budget > 0 && other != file && among(other) && n.contains(other, word)
	})
}

// hasTwin reports whether a documented script has the same name in another
// language, as build.sh beside build.ps1.
func (n *mentions) hasTwin(file *analyzer.File, stem string) bool {
	return slices.ContainsFunc([]string{".sh", ".ps1", ".py", ".js", ".ts"}, func(extension string) bool {
		return stem+extension != file.Path && n.referenced[stem+extension]
	})
}

func isAnyText(file *analyzer.File) bool  { return file.Content == analyzer.Text }
func isMarkdown(file *analyzer.File) bool { return file.Language == syntax.Markdown }
func isCode(file *analyzer.File) bool     { return isAnyText(file) && !isMarkdown(file) }
