package flow

import (
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Linked is several scripts that were read as one program. Its spans count
// through all their texts in turn.
type Linked struct {
	*Program
	units []*unit
}

// A unit is one script among linked ones.
type unit struct {
	file    *analyzer.File
	base    int
	started bool
	script  *script // nil for a shell script, and until it has been read
	module  Value
	users   []*script // that have imported it

	running bool
	runs    map[string]run // by what a command handed it
}

// Link reads scripts that may import each other, or leave files for each other.
func Link(files []*analyzer.File, spend func(work int)) Linked {
	m := newLinked(files, spend)
	m.readUnits()
	// Nothing says which script runs first, so what one leaves behind is offered to all.
	for _, content := range m.files {
		if content.Has(SecretFile | Environment | Personal | Download | Decoded) {
			m.readUnits()
			break
		}
	}
	return m.linked()
}

func newLinked(files []*analyzer.File, spend func(int)) *machine {
	texts, units, named := make([]string, len(files)), make([]*unit, len(files)), map[string][]*unit{}
	base := 0
	for i, file := range files {
		texts[i], units[i] = file.Text, &unit{file: file, base: base}
		base += len(file.Text)
		name := baseName(file.Path)
		named[name] = append(named[name], units[i])
	}
	m := newMachine(strings.Join(texts, ""), spend)
	m.units, m.unitsNamed = units, named
	return m
}

func (m *machine) linked() Linked {
	return Linked{&Program{effects: m.effects, Unread: m.unread}, m.units}
}

// Place returns the file that a span starts in, and the span within that file.
func (l Linked) Place(span Span) (*analyzer.File, Span) {
	after := sort.Search(len(l.units), func(i int) bool { return l.units[i].base > span.Start })
	u := l.units[max(0, after-1)]
	return u.file, span.Shift(-u.base)
}

func (m *machine) readUnits() {
	for _, u := range m.units {
		*u = unit{file: u.file, base: u.base}
	}
	for _, u := range m.units {
		m.vars, m.unpacked = nil, Value{}
		m.readUnit(u)
		// A variable's name means another file in the next script.
		maps.DeleteFunc(m.files, func(name string, _ Value) bool { return strings.ContainsAny(name, "$*") })
	}
}

func (m *machine) readUnit(u *unit) {
	if u.started {
		return
	}
	saved := m.frame
	u.started = true
	m.runUnit(u, Value{})
	m.frame = saved
}

// runUnit returns what a script prints.
func (m *machine) runUnit(u *unit, input Value) Value {
	m.frame, m.current = frame{mode: Script, base: u.base, stdin: input}, u.file
	if u.file.Language == syntax.Shell {
		return m.shell(u.file.Text)
	}
	u.script = m.followScript(u.file.Language, u.file.Text)
	u.module = u.script.exports()
	return u.script.globals.vars[printed]
}

// linkedImport returns what "from source import name" means among linked scripts.
// Either may be empty.
func (s *script) linkedImport(source, name string) (Value, bool) {
	if module, ok := s.linkedModule(source); ok {
		if member, ok := named(module.items, name); ok {
			return member, true
		}
		return module, true
	} else if s.language != syntax.Python {
		return Value{}, false
	}
	return s.linkedModule(name)
}

// linkedModule returns the linked script of that name, as an object of all that it defines.
func (s *script) linkedModule(name string) (Value, bool) {
	if len(s.units) == 0 || s.language != syntax.Python && !strings.HasPrefix(name, ".") {
		return Value{}, false
	}
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	if s.language == syntax.Python {
		name = strings.ReplaceAll(name, ".", "/")
	}
	i := slices.IndexFunc(s.units, func(u *unit) bool {
		return u.file.Language == s.language && stem(u.file.Path) == stem(name)
	})
	if i < 0 {
		return Value{}, false
	}
	u := s.units[i]
	s.readUnit(u)
	if u.script == nil { // the imports go round in a circle
		return Value{}, false
	}
	if !slices.Contains(u.users, s) {
		u.users = append(u.users, s)
		for name, fn := range u.script.named {
			if s.named[name] == nil { // a method is found by its name alone
				set(&s.named, name, fn)
			}
		}
	}
	return u.module, true
}

func (s *script) exports() Value {
	assigned, _ := named(s.globals.vars["module"].items, "exports")
	module := Value{
		Text: hole, fn: assigned.fn,
		items: slices.Concat(assigned.items, s.globals.vars["exports"].items, s.globals.vars["module"].items),
	}
	for _, name := range slices.Sorted(maps.Keys(s.named)) {
		module.items = append(module.items, Value{Text: hole, key: name, fn: s.named[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.globals.vars)) {
		v := s.globals.vars[name]
		v.key = name
		module.items = append(module.items, v)
	}
	return module
}
