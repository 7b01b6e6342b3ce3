package flow

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// The limits of reading one file.
const (
	maxEmbedding  = 6   // code within a string within code
	maxNesting    = 200 // brackets, blocks and calls
	maxEffects    = 200_000
	maxShellWords = 300_000 // a parsed word takes hundreds of bytes
)

// A machine holds what is known of one file's imagined run.
type machine struct {
	text    string
	current *analyzer.File // the file that was last begun
	effects [opCount][]*Effect
	count   int
	words   int            // of shell, parsed so far
	spend   func(work int) // does not return once the skill's budget has run out
	unread  string         // why part of the file was not read

	files      map[string]Value // what was written, by base name
	executable map[string]bool  // what chmod has made so, by base name
	unpacked   Value            // the archive that was last unpacked
	vars       map[string]Value // of the shell
	followed   map[int]bool     // where the strings start that were read as code
	stored     []Span           // strings that were written to a script or to settings
	joined     []Value          // strings that were put together from literals

	calls  int              // of shell functions, that are being followed
	lastAt map[Span]*Effect // within them

	units      []*unit            // the files of a Linked
	unitsNamed map[string][]*unit // by base name
	outputUsed bool               // a script that is started is read for what it prints or saves
	errorsUsed bool               // standard error goes where the output goes
	invocation

	keywords []int
	prunes   bool           // functions that no keyword leads to are passed over
	mentions []syntax.Token // the comments and strings that hold one

	frame
	nesting int
	fuel    int // bytes of functions that may still be followed again
	starts  int // bytes of linked scripts that commands may still start
	room    int // bytes of embedded code that may still be read
}

// A frame places the text that is being read within the file.
type frame struct {
	mode     Mode
	base     int      // its offset, if it stands in the file as it is
	whole    Span     // otherwise, the expression that made it
	outer    []Origin // where its unknown parts came from
	stdin    Value
	folder   string // where cd went, if that is known
	oneWord  bool   // it is shell, and no more than a word
	pipeline Span
	depth    int
	around   []string // the embedded code that is being read, from the outside in
}

func (f *frame) place(start, end int) Span {
	if f.whole.Len() > 0 {
		return f.whole
	}
	return Span{Start: f.base + start, End: f.base + end}
}

func newMachine(text string, spend func(int)) *machine {
	const fuelPerByte, baseFuel = 8, 2 << 20
	budget := fuelPerByte*len(text) + baseFuel
	if spend == nil {
		spend = func(int) {}
	}
	return &machine{text: text, spend: spend, fuel: budget, starts: budget, room: budget}
}

// mayRepeat reports whether a function of that size may be followed once more.
// If not, the file has not been read in full.
func (m *machine) mayRepeat(size int) bool {
	if m.fuel -= size; m.fuel < 0 {
		m.unread = "it makes too many calls to follow"
	}
	return m.fuel >= 0
}

func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (m *machine) emit(e Effect) *Effect {
	e.Mode = m.mode
	m.spend(effectCost)
	if usesCut(&e) {
		m.unread = "it reads, runs or contacts one of too many values to follow"
	}
	if m.count++; m.count > maxEffects {
		m.unread = "it holds more than 200,000 commands and calls"
	} else if !m.isRepeat(&e) {
		m.effects[e.Op] = append(m.effects[e.Op], &e)
	}
	return &e
}

// isRepeat reports whether a called function does just what it did at that place before. A long installer
// calls its helpers thousands of times. Effects of other kinds are rare, and are amended after they are made.
func (m *machine) isRepeat(e *Effect) bool {
	if m.calls == 0 || e.Op != Run && e.Op != Assign && e.Op != Getenv {
		return false
	}
	if last := m.lastAt[e.Span]; last != nil && last.equal(e) {
		return true
	}
	set(&m.lastAt, e.Span, e)
	return false
}

// enter bounds recursion. If it returns true, leave must follow.
func (m *machine) enter() bool {
	if m.nesting >= maxNesting {
		m.unread = tooDeep
		return false
	}
	if m.count > maxEffects {
		return false
	}
	m.nesting++
	return true
}

func (m *machine) leave() { m.nesting-- }

const tooDeep = "its code is nested too deeply to follow"

// source reads text, which the current frame places, and returns its output.
func (m *machine) source(language syntax.Language, text string) Value {
	switch language {
	case syntax.Shell, syntax.Batch:
		return m.shell(text)
	default:
		return m.script(language, text)
	}
}

// embedded reads as code every text that a value may have.
func (m *machine) embedded(language syntax.Language, code, stdin Value) Value {
	out := m.embeddedText(language, code, stdin)
	for _, code.Text = range code.choices {
		out = either(out, m.embeddedText(language, code, stdin))
	}
	return out
}

// embeddedText leaves decoded text to the analyzer, which scans it as a file of its own.
func (m *machine) embeddedText(language syntax.Language, code, stdin Value) Value {
	if code.Blank() || code.Has(Decoded) && code.Known() || m.isCircling(code.Text) {
		return derived(code.Span, stdin)
	}
	if m.room -= len(code.Text); m.depth >= maxEmbedding || m.room < 0 {
		m.unread = tooDeep
		return derived(code.Span, stdin)
	}
	saved := m.frame
	defer func() { m.frame = saved }()
	m.frame = frame{mode: m.mode, whole: code.Span, outer: code.Origins, stdin: stdin, depth: m.depth + 1}
	m.around = append(saved.around, code.Text)
	if written := code.Span.In(m.text); len(written) < len(code.Text)+maxText {
		if at := strings.Index(written, code.Text); at >= 0 {
			m.base, m.whole = code.Span.Start+at, Span{}
		}
	}
	set(&m.followed, code.Span.Start, true)
	return m.source(language, code.Text)
}

// isCircling reports whether code has started itself, and is about to once more.
// The second round has shown what it does with its own output.
func (m *machine) isCircling(code string) bool {
	first := slices.Index(m.around, code)
	return first >= 0 && slices.Contains(m.around[first+1:], code)
}

// eval records that code is run, and reads what is known of it.
func (m *machine) eval(e Effect, language syntax.Language, stdin Value) Value {
	code := e.Data
	e.Op = Eval
	// An unknown part within known code is an operand, unless it starts a line.
	if !code.Blank() && !code.Known() && !holeStartsLine(language, code.Text) {
		e.Data.Origins = slices.DeleteFunc(slices.Clone(code.Origins), func(o Origin) bool { return o.Source != Input })
	}
	m.emitEval(e)
	return m.embedded(language, code, stdin)
}

// emitEval records an Eval once for each download in it. A rule judges only
// the first, and a known installer must not shelter those after it.
func (m *machine) emitEval(e Effect) {
	m.emit(e)
	first, _ := e.Data.From(Download)
	for _, origin := range e.Data.Origins {
		if origin.Source == Download && origin != first {
			e.Data.Origins = []Origin{origin}
			m.emit(e)
		}
	}
}

// holeStartsLine reports whether a line of a program starts with an unknown part, outside its strings.
func holeStartsLine(language syntax.Language, code string) bool {
	if language == syntax.Shell || !strings.Contains("\n"+code, "\n${") {
		return false
	}
	return slices.ContainsFunc(syntax.Lex(language, code), func(t syntax.Token) bool {
		return strings.HasPrefix(code[t.Start:], "${") && (t.Start == 0 || code[t.Start-1] == '\n')
	})
}
