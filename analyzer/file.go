package analyzer

import (
	"crypto/sha256"
	"io/fs"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const byteOrderMark = "\uFEFF"

// A Content says what a file holds, judged by its bytes.
type Content uint8

// The kinds of content.
const (
	Text Content = iota
	Media
	Archive
	Executable
	Bytecode
	Symlink
	Opaque // it could not be read, or is binary of no known kind
)

// A File is one file of a skill, or text that was found inside one. It does
// not change, and its methods may be called from several goroutines.
type File struct {
	Path     string // relative to the skill's folder, with slashes
	Size     int64
	Mode     fs.FileMode
	Content  Content
	Language syntax.Language

	// Text is what spans refer to: the file's own bytes, BOM and CRLF
	// included, or their UTF-8 form if Encoding is set.
	Text     string
	Encoding string // such as "UTF-16LE" or "UTF-8 with invalid bytes"; empty for UTF-8
	Target   string // where a Symlink points
	Nested   bool   // it belongs to a nested skill
	Hidden   bool   // it was decoded from text that no reader could read

	// Declared says that a plugin has the agent load or run it: a file of hooks or
	// servers, a command, or the script of a hook.
	Declared bool

	data    string      // the bytes as they were read
	plain   bool        // they are UTF-8 without a NUL, so no archive lies among them
	runAs   languageSet // how SKILL.md runs it
	modTime time.Time
	unread  string // why data is not the whole file, or cannot be examined
	views   fileViews
	outcome atomic.Pointer[outcome]
}

// A Position is a line and a column in code points, both from 1.
type Position struct{ Line, Column int }

// Position converts an offset in Text. A BOM takes no column.
func (f *File) Position(offset int) Position {
	starts := f.views.lineStarts.get(func() []int32 { return lineStarts(f.Text) })
	offset = min(max(offset, 0), len(f.Text))
	line := sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset })
	before := f.Text[starts[line-1]:offset]
	if line == 1 {
		before = strings.TrimPrefix(before, byteOrderMark)
	}
	return Position{line, utf8.RuneCountInString(before) + 1}
}

func lineStarts(text string) []int32 {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '\n')
		if n < 0 {
			return starts
		}
		at += n + 1
		starts = append(starts, int32(at))
	}
}

// Frontmatter returns the YAML header of a Markdown file. It is never nil.
func (f *File) Frontmatter() *syntax.Frontmatter {
	return f.views.frontmatter.get(func() *syntax.Frontmatter {
		if f.Language != syntax.Markdown {
			return &syntax.Frontmatter{}
		}
		return syntax.ParseFrontmatter(f.Text)
	})
}

// Blocks returns the text after the frontmatter, read as Markdown.
func (f *File) Blocks() syntax.Blocks {
	return f.views.blocks.get(func() syntax.Blocks { return syntax.ParseMarkdown(f.Text, f.Frontmatter().Body) })
}

// Tokens returns the text, lexed in its Language.
func (f *File) Tokens() []syntax.Token {
	return f.views.tokens.get(func() []syntax.Token { return syntax.Lex(f.Language, f.Text) })
}

func (f *File) mentions() []mention {
	return f.views.mentions.get(func() []mention { return findMentions(f) })
}

// Head returns the first bytes of the file as they are stored, n at most.
func (f *File) Head(n int) string { return f.data[:min(n, len(f.data))] }

// Newline returns the line ending that the file uses.
func (f *File) Newline() string {
	if n := strings.IndexByte(f.Text, '\n'); n > 0 && f.Text[n-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// fileViews holds what is derived from a file's text, once it is asked for.
type fileViews struct {
	lineStarts  lazy[[]int32]
	frontmatter lazy[*syntax.Frontmatter]
	blocks      lazy[syntax.Blocks]
	tokens      lazy[[]syntax.Token]
	mentions    lazy[[]mention]
	directives  lazy[[]directive]
	cost        lazy[int64]
	digest      lazy[[sha256.Size]byte]

	keeping sync.Mutex
	kept    []any
}

// Kept returns compute(f), computed once for as long as the file is unchanged. It
// spares a CheckSkill from reading every file again at each edit. The type T
// identifies the value, and compute must not call Kept.
func Kept[T any](f *File, compute func(*File) T) T {
	f.views.keeping.Lock()
	defer f.views.keeping.Unlock()
	return remember(&f.views.kept, func() T { return compute(f) })
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}
