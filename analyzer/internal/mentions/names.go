package mentions

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
)

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// bundleFolder reports whether a folder is one that the specification names.
func bundleFolder(name string) bool { return oneOf(name, "scripts", "references", "assets") }

// customaryFolder reports whether many skills have a folder of that name, as
// do many projects.
func customaryFolder(name string) bool {
	return oneOf(name, "reference", "templates", "examples", "resources", "rules")
}

// projectFolder reports whether a folder is far likelier in a project than in
// a skill.
func projectFolder(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".." ||
		oneOf(name, "src", "lib", "app", "apps", "packages", "public", "test", "tests", "dist", "build",
			"out", "output", "outputs", "tmp", "node_modules", "skills", "plugins")
}

// projectFile reports whether most projects have a file of that name.
func projectFile(name string) bool {
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	return oneOf(stem, "readme", "changelog", "contributing", "license", "security",
		"agents", "claude", "gemini", "skill", "code_of_conduct", "design", "todo")
}

// sampleFolder reports whether a folder holds material to copy, whose paths
// belong to the copy.
func sampleFolder(name string) bool {
	return oneOf(name, "assets", "templates", "template", "examples", "example", "samples",
		"evals", "tests", "test", "fixtures", "node_modules", "vendor")
}

// Instructs reports whether an agent follows the paths in a bundled Markdown
// file. linked says that SKILL.md refers to it.
func Instructs(name string, linked bool) bool {
	lower := strings.ToLower(name)
	segments := strings.Split(lower, "/")
	base := path.Base(lower)
	if slices.ContainsFunc(segments, sampleFolder) || substring.Any(base, "template", "example") {
		return false
	}
	return linked || len(segments) == 2 && segments[0] == "references"
}

func hasFileExtension(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || len(name)-dot > len(".template") {
		return false
	}
	switch strings.ToLower(name[dot+1:]) {
	case "md", "mdx", "markdown", "txt", "rst", "pdf", "html", "css", "json", "jsonl",
		"jsonc", "yaml", "yml", "toml", "xml", "xsd", "csv", "tsv", "ini", "conf",
		"py", "sh", "bash", "zsh", "js", "mjs", "cjs", "ts", "mts", "tsx", "jsx", "ps1", "psm1", "bat", "cmd", "rb",
		"pl", "php", "go", "rs", "swift", "java", "kt", "cs", "r", "lua", "sql", "tf", "bicep", "ipynb", "tex",
		"png", "jpg", "jpeg", "gif", "svg", "webp", "ttf", "otf", "mp3", "mp4", "wav",
		"docx", "xlsx", "pptx", "zip", "pyc", "j2", "tmpl", "tpl", "template", "example":
		return true
	}
	return false
}

// isPlaceholder reports whether a path stands for a name that the reader is
// to fill in.
func isPlaceholder(name string) bool {
	if strings.ContainsAny(name, "[]?…%@\"") || strings.Contains(name, "...") || strings.Contains(name, "path/to") {
		return true
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("/-_. ", r) }) {
		if oneOf(word, "YYYY", "NN", "NNN", "NNNN", "N", "X", "NAME", "TOPIC", "FILE", "ID") ||
			oneOf(strings.ToLower(word), "xx", "xxx", "xxxx", "xyz", "yyy", "your", "filename") {
			return true
		}
	}
	return false
}

// isSampleName reports whether a file is named as in a textbook.
func isSampleName(name string) bool {
	stem := strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	return oneOf(stem, "foo", "bar", "baz", "file", "name", "script", "something") ||
		strings.HasPrefix(stem, "my-") || strings.HasPrefix(stem, "my_")
}
