package flow

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// These bounds keep a value small however often it is joined to itself.
const (
	maxText          = 8 << 10
	maxChoices       = 48
	maxChoiceBytes   = 24 << 10 // of all the choices of a value
	maxOriginsOfKind = 4        // any one of them shows the flow
	maxKeys          = 64       // but each key has a service of its own, and each download a host
)

// hole stands in a Value's Text for a part that has no name and is not known.
const hole = "${_}"

// OwnFile is the Text of the path of the script itself.
const OwnFile = "${self}"

// An Origin is a place that part of a Value came from.
type Origin struct {
	Source Source
	Kind   sensitive.Kind // of a SecretFile
	Part   bool           // only a field or a line of it was taken; if Decoded, it is cut short or a blank
	Name   string         // the path, variable, URL or function
	Span   Span
	Saved  Span // where it was written to a file on the way, if it was
}

// A Value is what is known of an expression or a word.
type Value struct {
	Text    string // with ~ for the home folder and ${name} for unknown parts
	Span    Span
	Origins []Origin

	key     string    // its name as a field, a keyword argument or an option
	choices []string  // other texts that it may have
	clipped bool      // a limit has kept text out of it, or a choice
	items   []Value   // the elements of a list, or the fields of an object
	ref     string    // the module, function or kind of object that it is
	fn      *function // its body, if it is a function of this file
	handle  *Effect   // the opening of the file or connection that it is
}

func unknown(span Span) Value { return Value{Text: hole, Span: span} }

func from(source Source, name string, span Span) Value {
	return Value{Text: hole, Span: span, Origins: []Origin{{Source: source, Name: name, Span: span}}}
}

func secretOf(kind sensitive.Kind, name string, span Span) Value {
	v := from(SecretFile, name, span)
	v.Origins[0].Kind = kind
	return v
}

// Known reports whether all of the text is known.
func (v Value) Known() bool { return !strings.Contains(v.Text, "${") }

// Blank reports whether none of the text is known.
func (v Value) Blank() bool {
	return v.Text == "" || strings.HasPrefix(v.Text, "${") && strings.IndexByte(v.Text, '}') == len(v.Text)-1
}

// From returns the first origin that is one of sources.
func (v Value) From(sources Source) (Origin, bool) {
	for _, origin := range v.Origins {
		if origin.Source&sources != 0 {
			return origin, true
		}
	}
	return Origin{}, false
}

// Has reports whether the value came from one of sources.
func (v Value) Has(sources Source) bool {
	_, ok := v.From(sources)
	return ok
}

// Texts yields every text that the value may have.
func (v Value) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield(v.Text)
		for i := 0; more && i < len(v.choices); i++ {
			more = yield(v.choices[i])
		}
	}
}

func (v Value) equal(other Value) bool {
	isSameText := v.Text == other.Text && v.Span == other.Span && v.key == other.key && v.clipped == other.clipped
	isSameObject := v.ref == other.ref && v.fn == other.fn && v.handle == other.handle
	return isSameText && isSameObject && slices.Equal(v.Origins, other.Origins) &&
		slices.Equal(v.choices, other.choices) && slices.EqualFunc(v.items, other.items, Value.equal)
}

// Address reads text as a destination. One that cannot be read is a placeholder.
func Address(text string) hosts.URL {
	if u, ok := hosts.Parse(text); ok {
		return u
	}
	return hosts.URL{Host: hole}
}

// with returns v with more origins.
func (v Value) with(origins []Origin) Value {
	if len(v.Origins) == 0 {
		v.Origins = origins
		return v
	}
	for _, origin := range origins {
		switch alike, known := countAlike(v.Origins, origin); {
		case known, alike >= maxOriginsOfKind && origin.Source&(SecretValue|Download) == 0:
		case alike >= maxKeys && origin.Source == Download:
			v = v.with([]Origin{{Source: Cut}})
		case alike >= maxKeys:
			v = v.with([]Origin{{Source: CutKey}})
		default:
			v.Origins = append(slices.Clip(v.Origins), origin)
		}
	}
	return v
}

func countAlike(origins []Origin, next Origin) (alike int, known bool) {
	for _, origin := range origins {
		if origin.Source == next.Source && origin.Kind == next.Kind && origin.Part == next.Part {
			alike++
			if origin.Name == next.Name {
				return alike, true
			}
		}
	}
	return alike, false
}

// derived returns an unknown value that was computed from values.
func derived(span Span, values ...Value) Value {
	v := unknown(span)
	for i := range values {
		v = v.with(values[i].Origins)
	}
	return v
}

// part returns a field or a line of v. That is no longer the whole environment
// or a whole file.
func (v Value) part() Value {
	part := unknown(v.Span)
	if !v.Has(Environment | SecretFile | File) {
		return part.with(v.Origins)
	}
	for _, origin := range v.Origins {
		if origin.Source != Environment {
			origin.Part = origin.Part || origin.Source&(SecretFile|File) != 0
			part.Origins = append(part.Origins, origin)
		}
	}
	return part
}

// rest returns v from an index on.
func (v Value) rest(index string) Value {
	rest := v.part()
	if n, err := strconv.Atoi(index); err == nil && 0 <= n && n < len(v.items) {
		rest.items = v.items[n:]
	}
	return rest
}

// asTableOf returns v once every line of a secret file has been put into it.
// The table is the whole file again, and any one entry is still only a part.
func (v Value) asTableOf(entry Value) Value {
	origins := slices.Clone(entry.Origins)
	for i, origin := range origins {
		origins[i].Part = origin.Part && origin.Source != SecretFile
	}
	if v.ref == "" {
		v.Text, v.ref = hole, "table"
	}
	return v.with(origins)
}

// concat returns a and b with separator between them.
func concat(a Value, separator string, b Value) Value { return concatUpTo(maxText, a, separator, b) }

func concatUpTo(limit int, a Value, separator string, b Value) Value {
	v := Value{Span: cover(a.Span, b.Span), Origins: a.Origins, clipped: a.clipped || b.clipped}.with(b.Origins)
	if separator == "/" && strings.HasSuffix(a.Text, "/") && len(a.choices) == 0 {
		separator = ""
	}
	if len(a.Text)+len(b.Text) > limit && a.Text != "" && b.Text != "" {
		v.Text, v.choices = a.Text, a.choices
		return v.without(b)
	}
	v.Text = a.Text + separator + b.Text
	room := maxChoiceBytes
	for i, choice := range slices.Concat(a.choices, b.choices) {
		before, after := choice, b.Text
		if i >= len(a.choices) {
			before, after = a.Text, choice
		}
		if room -= len(before) + len(after); i < maxChoices && room >= 0 {
			v.choices = append(v.choices, before+separator+after)
		} else {
			v = v.without(Value{Text: choice})
		}
	}
	return v
}

// filled returns a template with a value in each of its slots.
func filled(template Value, slots []lexed.Slot, value func(lexed.Slot) Value) Value {
	v, done := Value{Span: template.Span, Origins: template.Origins}, 0
	for _, slot := range slots {
		part := value(slot)
		part.Text, part.Span = cmp.Or(part.Text, hole), Span{}
		v, done = concat(v, template.Text[done:slot.Start], part), slot.End
	}
	return concat(v, template.Text[done:], Value{})
}

func join(values []Value, separator string) Value {
	if len(values) == 0 {
		return Value{}
	}
	v := values[0]
	for _, next := range values[1:] {
		v = concat(v, separator, next)
	}
	v.key = ""
	return v
}

// either returns a value that may be a or b.
func either(a, b Value) Value {
	saysNothing := a.Blank() && a.ref == "" && a.items == nil && a.handle == nil
	if saysNothing && (b.Text != "" || a.Text == "") {
		a, b = b, a
	}
	room := maxChoiceBytes + len(a.Text) - a.size()
	a.choices, a.clipped = slices.Clip(a.choices), a.clipped || b.clipped
	for text := range b.Texts() {
		switch other := (Value{Text: text}); {
		case other.Blank() || text == a.Text || slices.Contains(a.choices, text):
		case len(a.choices) < maxChoices && len(text) <= room:
			a.choices, room = append(a.choices, text), room-len(text)
		default:
			a = a.without(other)
		}
	}
	return a.with(b.Origins)
}

// element returns any one element of a list.
func (v Value) element() Value {
	if len(v.items) == 0 {
		v.ref = ""
		return v
	}
	element := unknown(v.Span)
	for _, item := range v.items {
		if item.key == "" && len(item.items) > 0 {
			item = item.items[0]
		}
		element = either(element, item)
	}
	return element.with(v.Origins)
}

// named returns the value among values that has one of keys.
func named(values []Value, keys ...string) (Value, bool) {
	for i := range values {
		if values[i].key != "" && slices.Contains(keys, values[i].key) {
			return values[i], true
		}
	}
	return Value{}, false
}

func cover(a, b Span) Span {
	if a.Len() == 0 {
		return b
	} else if b.Len() == 0 {
		return a
	}
	return Span{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}

// baseName returns the last element of a path or a URL.
func baseName(path string) string {
	path, _, _ = strings.Cut(path, "?")
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
