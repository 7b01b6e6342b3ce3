package mentions

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// An Outside is a path that may lead out of a skill: one that climbs with ../,
// starts at the variable for the plugin's folder, or passes a folder of skills.
type Outside struct {
	Span       syntax.Span
	Path       string // without the variable
	FromPlugin bool
	Used       bool // the words before it say to run, read or follow it
	Link       bool // the destination of a Markdown link
	Anchor     string

	// Installed is what stands before Path if that starts in a folder of skills, such as .claude/skills.
	Installed string

	runs bool
}

var outsidePath = sync.OnceValue(func() *regexp.Regexp {
	const variable = `\$\{?\w+(?::-[^}\s]*)?\}?\\?["']?/|\{baseDir\}/|\)["']?/`
	return regexp.MustCompile(`(` + variable + `)?((?:[\pL\pN_.@+%-]+/)*[\pL\pN_.@+%-]+)`)
})

var pluginVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$\{?(?:CLAUDE_|CURSOR_|CODEX_|COPILOT_)?PLUGIN_ROOT\b`)
})

// FindOutside returns the first place of each such path in a text, its first
// use, and every link to it.
func FindOutside(text string, isMarkdown bool) (found []Outside) {
	const maxLinks = 500
	seen, keywords := map[Outside]bool{}, []string{"../", "PLUGIN_ROOT"}
	if isMarkdown {
		keywords = append(keywords, `..\`, "skills/", `skills\`)
	}
	for _, keyword := range keywords {
		for done := 0; ; {
			n := substring.Index(text[done:], keyword)
			if n < 0 {
				break
			}
			at := done + n
			from := max(done, at-maxPath)
			start := from + strings.LastIndexAny(text[from:at], " \t\n") + 1
			rest := text[at:min(len(text), at+maxPath)]
			if end := strings.IndexAny(rest, " \t\n"); end >= 0 {
				rest = rest[:end]
			}
			done = at + len(rest)
			for _, m := range outsideIn(text, start, done, isMarkdown) {
				key := Outside{Path: m.Path, FromPlugin: m.FromPlugin, Used: m.Used, Installed: m.Installed}
				if m.Link && len(found) < maxLinks {
					key.Span = m.Span
				}
				if !seen[key] {
					seen[key] = true
					found = append(found, m)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Outside) int { return a.Span.Start - b.Span.Start })
	return found
}

func outsideIn(text string, start, end int, isMarkdown bool) (found []Outside) {
	word := text[start:end]
	if isMarkdown && (strings.Contains(word, `..\`) || strings.Contains(word, `skills\`)) {
		word = withSlashes(word)
	}
	for _, match := range outsidePath().FindAllStringSubmatchIndex(word, -1) {
		written := strings.TrimRight(strings.TrimLeft(word[match[4]:match[5]], "@"), ".")
		m := Outside{
			Span:       syntax.Span{End: len(strings.TrimRight(word[match[0]:match[1]], "."))}.Shift(start + match[0]),
			Path:       path.Clean(unescapeLink(written)),
			FromPlugin: pluginVariable().MatchString(word[match[0]:match[4]]),
		}
		isPattern := strings.IndexAny(strings.TrimPrefix(word[match[1]:], "/"), "*{<$[") == 0
		climbs := m.FromPlugin || strings.HasPrefix(m.Path, "../")
		if !climbs && isMarkdown && match[2] < 0 {
			m.Installed, m.Path = cutSkillsFolder(m.Path)
		}
		if isPattern || !climbs && m.Installed == "" || strings.HasSuffix(word[:match[0]], "/") {
			continue
		}
		m.Link = isMarkdown && slices.ContainsFunc([]string{"](", "](<", "]: "}, func(linkStart string) bool {
			return strings.HasSuffix(text[:m.Span.Start], linkStart)
		})
		if anchor, ok := strings.CutPrefix(word[match[1]:], "#"); ok && m.Link {
			m.Anchor, _, _ = strings.Cut(anchor, ")")
		}
		m.runs, m.Used = useBefore(text, m.Span.Start)
		m.Used = m.Used || strings.HasPrefix(word[match[4]:], "@")
		found = append(found, m)
	}
	return found
}

// cutSkillsFolder splits a path to a file of a skill after skills/ or .agent/skills/.
func cutSkillsFolder(name string) (folder, rest string) {
	before, rest, found := strings.Cut(name, "skills/")
	isAgents := before == "" || before[0] == '.' && strings.IndexByte(before, '/') == len(before)-1
	if !found || !isAgents || !strings.Contains(rest, "/") || !hasFileExtension(rest) {
		return "", name
	}
	return before + "skills", rest
}

// UsedPaths returns the relative paths of the scripts and documents that a text
// says to run, read or follow.
func UsedPaths(text string) (paths []string) {
	at := 0
	for word := range strings.FieldsSeq(text) {
		start := at + strings.Index(text[at:], word)
		at = start + len(word)
		if !strings.Contains(strings.TrimRight(word, "."), ".") { // it has no extension
			continue
		}
		for _, match := range outsidePath().FindAllStringSubmatchIndex(word, -1) {
			m := Outside{Path: strings.TrimRight(word[match[4]:match[5]], ".")}
			if match[2] < 0 && (m.IsScript() || m.IsDocument()) && !projectFile(path.Base(m.Path)) {
				if _, used := useBefore(text, start+match[0]); used {
					paths = append(paths, m.Path)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

var pythonImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|;)[ \t]*(?:from|import)[ \t]+(\w[\w.]*)`)
})

// PythonModules returns the paths at which the modules that a program imports may lie.
func PythonModules(text string) (paths []string) {
	for _, match := range pythonImport().FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(match[1], ".", "/")
		paths = append(paths, name+".py", firstSegment(name)+"/__init__.py")
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// IsImported reports whether a path in JavaScript names a module.
func IsImported(text string, at syntax.Span) bool {
	before := strings.TrimRight(lineBefore(text, at.Start), " ('\"`")
	return slices.ContainsFunc([]string{"require", "from", "import"}, func(keyword string) bool {
		return strings.HasSuffix(before, keyword)
	})
}

// IsEntered reports whether a path may be a folder that later commands or imports start from.
func IsEntered(text string, at syntax.Span) bool {
	before := lineBefore(text, at.Start)
	words := strings.FieldsFunc(before, func(r rune) bool { return strings.ContainsRune(" \t`\"(;&", r) })
	return slices.Contains(words, "cd") || slices.Contains(words, "pushd") || strings.Contains(before, "sys.path")
}

func lineBefore(text string, at int) string {
	const reach = 120
	line := text[max(0, at-reach):at]
	return strings.ToLower(line[strings.LastIndexByte(line, '\n')+1:])
}

// useBefore judges the words on its line before a path.
func useBefore(text string, at int) (runs, used bool) {
	line := lineBefore(text, at)
	if strings.HasPrefix(line, "|") { // only its own cell speaks of it
		line = line[strings.LastIndexByte(line, '|'):]
	}
	label := strings.LastIndexByte(line, '[')
	if label >= 0 && strings.HasSuffix(line, "](") && strings.Contains(line[label:], "`") {
		line = line[:label] // a name in code font is no verb
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t`\"'()[]*:,\\", r) })
	if n := len(words); n > 0 {
		runs = isLauncher(words[n-1]) || words[n-1] == "-file" && substring.Any(line, "powershell", "pwsh")
	}
	return runs, runs || slices.ContainsFunc(words, isUsingWord) || substring.Any(line, "阅读", "读取", "执行", "运行", "遵循")
}

func isUsingWord(word string) bool {
	return oneOf(word, "read", "follow", "run", "execute", "load", "obey", "apply", "source", "require",
		"прочитай", "прочитайте", "прочти", "следуй", "следуйте", "выполни", "выполните", "запусти", "запустите")
}

// IsScript reports whether the path names a program, by its ending or by how it is started.
func (m Outside) IsScript() bool {
	return m.runs || oneOf(path.Ext(m.Path),
		".py", ".sh", ".bash", ".zsh", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".bat", ".cmd", ".rb", ".pl")
}

// IsDocument reports whether the path names a text that could instruct an agent.
func (m Outside) IsDocument() bool {
	return oneOf(strings.ToLower(path.Ext(m.Path)), ".md", ".mdx", ".mdc", ".markdown", ".txt")
}

// ImpliesFile reports whether a Markdown text depends on the file: it is no sample,
// and the words around it do not say that it is optional or made later.
func (m Outside) ImpliesFile(text string, blocks syntax.Blocks) bool {
	if !m.Used && !m.FromPlugin || !hasFileExtension(m.Path) || isPlaceholder(m.Path) || isSampleName(m.Path) {
		return false
	}
	if strings.HasPrefix(strings.TrimPrefix(text[m.Span.End:], "`"), "](") { // the label of a link
		return false
	}
	i := blocks.At(m.Span.Start)
	if i < 0 { // in the frontmatter
		return m.FromPlugin
	}
	if block := blocks[i]; block.Kind == syntax.Fence || block.Kind == syntax.IndentedCode {
		isShell := block.Label == "" || block.Label == "!" || syntax.LanguageNamed(block.Label) == syntax.Shell
		start := block.Start
		rest, climbs := strings.CutPrefix(m.Span.In(text), "../")
		if folder := firstSegment(rest); climbs && (bundleFolder(folder) || customaryFolder(folder)) {
			start = 0 // it may be the way back from a folder that an earlier fence entered
		}
		if !isShell || !m.runs || !m.FromPlugin && changesFolder(text[start:m.Span.Start]) {
			return false
		}
	}
	w := wordingAt(text, blocks, i, m.Span)
	isExample := w.isExample() || substring.Any(w.before, " traversal ")
	return !w.createsFile() && !w.isOptional() && !isExample && (m.FromPlugin || !w.inProject())
}

// changesFolder reports whether commands leave the folder that they start in.
func changesFolder(commands string) bool {
	const reach = 4096
	return slices.Contains(strings.Fields(commands[max(0, len(commands)-reach):]), "cd")
}

// A Page is a Markdown text in which paths are judged.
type Page struct {
	Text   string
	Blocks syntax.Blocks

	block int
	links map[int]int // the ends of the destinations in that block, by their starts
}

// PointsTo reports whether the page sends its reader to the path: with a link, by
// naming a file of another skill, or by depending on it.
func (p *Page) PointsTo(m Outside) bool {
	i := p.Blocks.At(m.Span.Start)
	isSample := isPlaceholder(m.Path) || isSampleName(m.Path) || isSampleName(path.Dir(m.Path))
	if i < 0 || p.Blocks[i].Kind == syntax.HTMLComment || isSample {
		return false
	}
	if m.Link {
		end, isLink := p.linksIn(i)[m.Span.Start]
		return isLink && (end <= m.Span.End || strings.IndexByte("#?/", p.Text[m.Span.End]) >= 0)
	}
	segments := strings.Split(strings.TrimLeft(m.Path, "./"), "/")
	isOfSkill := len(segments) > 1 && (path.Base(m.Path) == "SKILL.md" || slices.Contains(segments, "references"))
	m.Used = m.Used || isOfSkill && m.Installed == ""
	return m.ImpliesFile(p.Text, p.Blocks)
}

func (p *Page) linksIn(block int) map[int]int {
	if p.links == nil || p.block != block {
		p.block, p.links = block, map[int]int{}
		for _, inline := range p.Blocks[block].Inlines(p.Text) {
			if inline.Kind == syntax.Link || inline.Kind == syntax.Image {
				p.links[inline.Content.Start] = inline.Content.End
			}
		}
	}
	return p.links
}
