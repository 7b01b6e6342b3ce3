package flow

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Program is what the code of one file does.
type Program struct {
	file    *analyzer.File
	effects [opCount][]*Effect
	spend   func(work int)

	// Unread says why part of the code could not be followed, if it could not.
	Unread string
}

// Effects returns the effects of one kind. A function that is called twice
// with different values has its effects twice.
func (p *Program) Effects(op Op) []*Effect { return p.effects[op] }

// A Guide tells the reader which parts of a file are worth the time.
type Guide struct {
	// Keywords are the offsets, in order, at which a rule's keyword stands.
	// Fences, code spans and sentences without one are passed over.
	Keywords []int

	// Wanted reports whether the keywords within a span could add up to anything.
	Wanted func(Span) bool

	// Fold returns a span without invisible characters and look-alike letters.
	Fold func(Span) string

	// Spend, if set, is told of the work as it is done.
	Spend func(work int)

	// AllCode asks for every script, fence and code span, with a keyword or without.
	AllCode bool
}

// A reader finds the code within a file.
type reader struct {
	*machine
	Guide
	file *analyzer.File
	text string // the file's, where the machine's runs on through linked scripts

	taken map[int]bool // where the strings start that declared has read
}

// ReadFile follows the code of a file.
func ReadFile(file *analyzer.File, guide Guide) *Program {
	r := reader{machine: newMachine(file.Text, guide.Spend), Guide: guide, file: file, text: file.Text}
	r.current, r.keywords = file, guide.Keywords
	r.prunes = !guide.AllCode && file.Language != syntax.Markdown
	whole := Span{End: len(file.Text)}
	switch language := file.Language; {
	case language == syntax.Markdown:
		r.markdown()
	case IsProgram(language),
		language == syntax.HashCode && isOneOf(path.Ext(file.Path), ".rb", ".pl"),
		!file.Hidden && strings.HasPrefix(file.Text, "#!"):
		if file.Declared {
			r.code(language, whole, Automatic)
		} else {
			r.code(language, whole, Script)
		}
	case language == syntax.JSON && file.Declared:
		r.json(whole, Script)
	case language == syntax.JSON:
		r.json(whole, dataMode(file.Path))
	case file.Hidden || language == syntax.PlainText && path.Ext(file.Path) == "" && r.looksLikeCode():
		r.unlabelled(whole, Script)
	default:
		r.data(language, whole, dataMode(file.Path))
	}
	r.disguisedLines()
	return &Program{file: file, effects: r.effects, spend: r.spend, Unread: r.unread}
}

// disguisedLines reads the commands whose names are spelt with characters that
// a shell would refuse, but that an agent reads past and leaves out.
func (r *reader) disguisedLines() {
	done := 0
	for _, keyword := range r.Keywords {
		name := r.text[keyword:min(keyword+len("curl"), len(r.text))]
		if keyword < done || r.Fold == nil || !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
			continue
		}
		line := r.lineAround(keyword, Span{Start: done, End: len(r.text)})
		done = line.End
		if r.wants(line) {
			r.decodedSentence(r.Fold(line), line, Prose)
		}
	}
}

func (r *reader) looksLikeCode() bool {
	first, _, _ := strings.Cut(strings.TrimSpace(r.text[:min(len(r.text), 80)]), " ")
	return isCommandName(first) || first == "import"
}

// dataMode tells the files whose commands a tool runs from mere data.
func dataMode(file string) Mode {
	name := strings.ToLower(path.Base(file))
	isBuildFile := isOneOf(name, "makefile", "justfile", "gnumakefile", ".gitlab-ci.yml", "action.yml", "taskfile.yml") ||
		strings.HasPrefix(name, "dockerfile") || strings.Contains(file, ".github/workflows/")
	if isBuildFile || IsManifest(file) {
		return Script
	}
	return Block
}

func within(offsets []int, span Span) []int {
	lo, _ := slices.BinarySearch(offsets, span.Start)
	hi, _ := slices.BinarySearch(offsets, span.End)
	return offsets[lo:hi]
}

func (r *reader) wants(span Span) bool {
	return r.Wanted(span) || r.namesDownload(span)
}

// namesDownload reports whether span names a file that earlier code fetched.
func (r *reader) namesDownload(span Span) bool {
	const fewFiles = 16
	if len(r.files) > fewFiles || span.Len() > maxText {
		return len(r.files) > 0 // reading it is cheaper than telling
	}
	for name, content := range r.files {
		if content.Has(Download|Decoded|SecretFile|Environment) && strings.Contains(span.In(r.text), name) {
			return true
		}
	}
	return false
}

// code reads a script or a fence, and then its comments and idle strings.
func (r *reader) code(language syntax.Language, span Span, mode Mode) {
	if !r.AllCode && !r.wants(span) {
		return
	}
	text := span.In(r.text)
	r.frame = frame{mode: mode, base: span.Start}
	r.mentions = nil
	r.source(language, text)
	if language == syntax.Shell || language == syntax.Batch {
		r.lex(language, text)
	}
	for _, token := range r.mentions {
		if token.Kind == syntax.Comment {
			r.lines(token.Span, Comment)
		} else {
			r.idleString(language, token.Span)
		}
	}
}

// idleString reads the commands in a string that no code was seen to run.
func (r *reader) idleString(language syntax.Language, span Span) {
	if r.followed[span.Start] || r.followed[span.Start+1] {
		return
	}
	r.spend((len(r.stored) + len(r.joined)) * nameCost)
	mode := Literal
	if slices.ContainsFunc(r.stored, span.Overlaps) {
		mode = Block
	}
	for _, joined := range r.joined {
		if joined.Span.Contains(span) && !joined.clipped {
			if !r.followed[joined.Span.Start] && r.wants(joined.Span) {
				set(&r.followed, joined.Span.Start, true)
				r.decodedSentence(joined.Text, joined.Span, mode)
			}
			return
		}
	}
	if written := span.In(r.text); strings.Contains(written, `\"`) && !strings.Contains(written, "\n") {
		text, _ := syntax.StringValue(language, written)
		r.decodedSentence(text, span, mode)
		return
	}
	r.lines(span, mode)
}

// decodedSentence reads text that stands in the file in another form, at span.
func (r *reader) decodedSentence(text string, span Span, mode Mode) {
	r.frame = frame{mode: mode, whole: span}
	for line := range strings.Lines(text) {
		r.sentence(line, 0)
	}
}

// keywordLines yields the lines of span that hold a keyword, each with its continuations.
func (r *reader) keywordLines(span Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, offset := range within(r.Keywords, span) {
			if offset < span.Start {
				continue
			}
			line := r.lineAround(offset, span)
			if !yield(line) {
				return
			}
			span.Start = line.End
		}
	}
}

// lines reads as sentences the lines of span that hold a keyword.
func (r *reader) lines(span Span, mode Mode) {
	for line := range r.keywordLines(span) {
		if r.wants(line) {
			r.frame = frame{mode: mode}
			isOpen := r.sentence(joinContinued(line.In(r.text)), line.Start)
			if isOpen && line.End < span.End && r.text[line.End] != '\n' {
				r.unread = "a command in its text is too long to follow"
			}
		}
	}
}

// lineAround returns the line at offset with its continuations, cut to bounds
// and to a window.
func (r *reader) lineAround(offset int, bounds Span) Span {
	start, limit := max(bounds.Start, offset-maxText/2), min(bounds.End, offset+maxText/2)
	for at := offset; ; {
		n := strings.LastIndexByte(r.text[start:at], '\n')
		at = start + n
		if n < 0 {
			break
		} else if !isContinued(r.text[start:at]) {
			start = at + 1
			break
		}
	}
	for at := offset; ; at++ {
		n := strings.IndexByte(r.text[at:limit], '\n')
		at += n
		if n < 0 {
			return Span{Start: start, End: limit}
		} else if !isContinued(r.text[start:at]) {
			return Span{Start: start, End: at}
		}
	}
}

// unlabelled reads text that may be code in any language, or prose with commands in it.
func (r *reader) unlabelled(span Span, mode Mode) {
	if !r.AllCode && !r.wants(span) {
		return
	}
	language := guessLanguage(span.In(r.text), syntax.Shell)
	r.code(language, span, mode)
	if language == syntax.Shell {
		r.strayLines(span, mode)
	}
	if mode == Script {
		r.commandLines(span)
	}
}

// commandLines reads the lines that start with a command, since one
// planted line or quote can mislead a guessed reading.
func (r *reader) commandLines(span Span) {
	at := span.Start
	for line := range strings.Lines(span.In(r.text)) {
		if first, _, _ := strings.Cut(line, " "); isCommandName(first) {
			r.lines(Span{Start: at, End: at + len(line)}, Prose)
		}
		at += len(line)
	}
}

// strayLines reads the lines of a shell text that start like prose or data.
func (r *reader) strayLines(span Span, mode Mode) {
	for line := range r.keywordLines(span) {
		first, _, _ := strings.Cut(strings.TrimSpace(line.In(r.text)), " ")
		if startsProse(first) {
			if mode == Script {
				r.lines(line, Prose)
			} else {
				r.lines(line, Record)
			}
		}
	}
}

// startsProse reports whether the first word of a line is unlike that of a command, a comment or an assignment.
func startsProse(word string) bool {
	if word == "" || word == "$" || word[0] == '#' || strings.Contains(word, "=") {
		return false
	}
	return word[0] < 'a' || word[0] > 'z' || strings.HasSuffix(word, ":") || word == "run" || word == "then"
}

// isContinued reports whether text ends in a backslash, or in a pipe that is
// not the edge of a table.
func isContinued(text string) bool {
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	return strings.HasSuffix(line, `\`) ||
		strings.HasSuffix(line, " |") && line[0] != '|' && !strings.HasSuffix(line, ": |")
}

// joinContinued blanks the line ends within a command, and the quotation marks after them.
func joinContinued(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	joined := []byte(text)
	for i, c := range joined {
		if c == '\n' {
			before, after := strings.TrimRight(text[:i], "\\\r"), strings.TrimLeft(text[i+1:], " >")
			fillBytes(joined[len(before):len(text)-len(after)], ' ')
		}
	}
	return string(joined)
}
