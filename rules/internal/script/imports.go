package script

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// Imports are what a script needs from outside the standard library.
type Imports struct {
	Needed   []Import // the first import of each module that no try or if guards
	SetsPath bool     // it adds to sys.path, so a module may lie anywhere
}

// An Import names a top-level module, or a package of npm.
type Import struct {
	Module string
	Span   syntax.Span
}

// ImportsOf returns the imports of a Python or JavaScript file.
func ImportsOf(file *analyzer.File) Imports {
	return analyzer.Kept(file, func(file *analyzer.File) (imports Imports) {
		if file.Language == syntax.JavaScript {
			return javaScriptImports(file.Text, file.Tokens())
		}
		imports.SetsPath = substring.Any(file.Text, "sys.path", "addsitedir")
		guard, seen := -1, map[string]bool{} // the indent of the outermost statement that may pass over an import
		for s := range statements(file.Text, file.Tokens()) {
			if s.indent().Len() <= guard {
				guard = -1
			}
			keyword := s.keyword()
			isConditional := isCompound(keyword) && keyword != "def" && keyword != "class" && s.at(1) != "__name__"
			if guard < 0 && isConditional {
				guard = s.indent().Len()
			}
			for _, span := range s.modules() {
				module := span.In(file.Text)
				if guard < 0 && !seen[module] && module[0] != '_' && !isStandard(module) {
					imports.Needed = append(imports.Needed, Import{module, span})
				}
				seen[module] = true
			}
		}
		return imports
	})
}

// modules returns the first name of each absolute import in the statement.
func (s *statement) modules() (names []syntax.Span) {
	if s.at(0) != "import" && s.at(0) != "from" {
		return nil
	}
	for i := 1; i < len(s.tokens) && s.at(i) != ";"; i++ {
		if s.tokens[i].Kind == syntax.Identifier && (i == 1 || s.at(0) == "import" && s.at(i-1) == ",") {
			names = append(names, s.tokens[i].Span)
		}
	}
	return names
}

//go:embed stdlib.txt
var stdlibText string

var stdlib = sync.OnceValue(func() []string {
	_, names, _ := strings.Cut(stdlibText, "\n")
	return strings.Fields(names)
})

func isStandard(module string) bool {
	_, found := slices.BinarySearch(stdlib(), module)
	return found
}
