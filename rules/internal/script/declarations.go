package script

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// Declarations are what one file says about the packages that a skill needs.
type Declarations struct {
	words map[string]bool

	// Unlisted says that it installs a package whose own needs are not known.
	Unlisted bool

	// Elsewhere says that it installs from a list or a project, such as requirements.txt.
	Elsewhere bool

	// NodeElsewhere says the same of a package.json.
	NodeElsewhere bool
}

// Names reports whether the file declares a module or a package.
func (d *Declarations) Names(name string) bool { return d.words[normalName(name)] }

// IsManifest reports whether a file lists Python packages by its name.
func IsManifest(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.Contains(base, "requirements") && path.Ext(base) != ".md" || slices.Contains([]string{
		"pyproject.toml", "setup.py", "setup.cfg", "pipfile", "uv.lock", "environment.yml", "environment.yaml", "pixi.toml",
	}, base)
}

// DeclarationsOf reads a manifest whole, and of any other file the passages that speak of needing or installing.
func DeclarationsOf(file *analyzer.File) *Declarations {
	return analyzer.Kept(file, func(file *analyzer.File) *Declarations {
		d := &Declarations{words: map[string]bool{}}
		switch text := file.Text; {
		case IsManifest(file.Path):
			d.readManifest(file.Path, text)
		case file.Language == syntax.Markdown:
			d.readMarkdown(file)
		default:
			d.readPassages(text)
		}
		return d
	})
}

func (d *Declarations) readManifest(name, text string) {
	d.add(text)
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t\uFEFF")
		if path.Ext(name) == ".txt" {
			d.noteInstalled(line)
			continue
		}
		for i, quoted := range strings.Split(line, `"`) {
			if i%2 == 1 && (line[0] == '"' || substring.Any(line, "dependencies", "install_requires")) {
				d.noteInstalled(quoted)
			}
		}
	}
	d.Unlisted = d.Unlisted || path.Ext(name) != ".txt" && !strings.Contains(text, "dependencies = [")
}

func (d *Declarations) readMarkdown(file *analyzer.File) {
	text := file.Text
	d.readPassages(file.Frontmatter().In(text))
	section, ledIn := 0, false // the level of a heading such as "Requirements"; whether a list follows "It needs:"
	for _, block := range file.Blocks() {
		written := block.In(text)
		if block.Kind == syntax.Fence && section == 0 && !ledIn {
			d.readPassages(written)
			continue
		}
		isOnTopic := hasKeyword(written)
		if block.Kind == syntax.Heading && (section == 0 || block.Level <= section) {
			section = 0
			if isOnTopic && block.Level > 1 {
				section = block.Level
			}
		}
		isListed := ledIn && block.Kind != syntax.Paragraph && block.Kind != syntax.Heading
		if isOnTopic || section > 0 || isListed {
			d.add(written)
		}
		ledIn = block.Kind != syntax.Fence && (isListed || isOnTopic && block.Kind != syntax.Heading)
	}
}

// readPassages reads each line that has a keyword, and the lines that continue it up to an empty one.
func (d *Declarations) readPassages(text string) {
	const reach = 12 // lines
	left := 0
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case hasKeyword(line) && !strings.Contains(line, "require("):
			left = reach
		case trimmed == "":
			left = 0
		}
		if left > 0 && !isImportLine(line) {
			d.add(line)
		}
		left--
	}
}

func isImportLine(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") ||
		strings.Contains(line, "require(") && !strings.Contains(line, "install")
}

// keywords mark the passages that speak of needing or installing.
var keywords = []string{
	"install", "pip", "uv ", "uvx", "conda", "require", "depend", "prereq", "needs", "setup", "librar", "package",
	"compatib", "pypi", "sdk", "--with", "npm ", "yarn ",
	"установ", "завис", "требова", "требует", "библиотек", "依赖", "依賴", "依存", "安装", "安裝", "需要", "要求", "库", "설치",
}

func hasKeyword(text string) bool { return substring.Any(strings.ToLower(text), keywords...) }

func isNameRune(r rune) bool { return r < 0x80 && isWordRune(r) || r == '-' }

// add notes each word of a passage and the parts of each, since python-docx holds docx.
func (d *Declarations) add(passage string) {
	passage = normalName(passage)
	for word := range strings.FieldsFuncSeq(passage, func(r rune) bool { return !isNameRune(r) }) {
		d.words[word] = true
		for part := range strings.SplitSeq(word, "-") {
			d.words[part] = true
		}
	}
	for line := range strings.Lines(strings.ReplaceAll(passage, "\\\n", " ")) {
		d.readInstall(line)
	}
}

// readInstall notes what a command in the line installs.
func (d *Declarations) readInstall(line string) {
	if _, rest, found := strings.Cut(line, "npm install"); found {
		rest = strings.TrimSpace(rest)
		d.NodeElsewhere = d.NodeElsewhere || rest == "" || strings.ContainsAny(rest[:1], "`#&;")
	}
	if substring.Any(line, "requirements.txt", "pyproject.toml", "uv sync",
		"poetry install", "conda activate", "conda env") {
		d.Elsewhere = true
	}
	for _, command := range [...]string{"pip install ", "pip3 install ", "uv add ", "conda install ", "--with "} {
		_, arguments, found := strings.Cut(line, command)
		if !found {
			continue
		}
		arguments = arguments[:strings.IndexAny(arguments+"#", "`#&;|")]
		for argument := range strings.FieldsSeq(unquoted(arguments)) {
			d.Elsewhere = d.Elsewhere || argument == "-r" || argument == "-e" || argument == "."
			d.noteInstalled(argument)
		}
	}
}

func (d *Declarations) noteInstalled(requirement string) {
	name := requirement[:len(requirement)-len(strings.TrimLeftFunc(requirement, isNameRune))]
	if name != "" && name[0] != '-' && !packageNames()[normalName(name)] {
		d.Unlisted = true
	}
}
