package tooldef

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// registeredTools finds the calls that register a tool in JavaScript and Go,
// and the calls of the file's own functions that wrap one.
func (r *reader) registeredTools() []Tool {
	wrappers := map[string]bool{}
	tools := r.registrations(isRegistrar, wrappers)
	if len(wrappers) == 0 {
		return tools
	}
	isWrapper := func(name string) bool { return wrappers[name] && !isRegistrar(name) }
	return append(tools, r.registrations(isWrapper, map[string]bool{})...)
}

func isRegistrar(name string) bool {
	verb, rest, ok := strings.Cut(name, "Tool")
	if !ok {
		return name == "tool"
	}
	for _, kind := range []string{"Mcp", "MCP", "App", "Server"} {
		verb = strings.TrimSuffix(verb, kind)
	}
	switch strings.ToLower(verb) {
	case "", "register", "add", "define", "create", "new", "must", "make":
		return rest == "" || rest == "Task" || rest == "WithRawSchema"
	}
	return false
}

func (r *reader) registrations(registers func(string) bool, wrappers map[string]bool) []Tool {
	var tools []Tool
	for i, token := range r.Tokens {
		if token.Kind != syntax.Identifier || !registers(r.At(i)) {
			continue
		}
		open := r.callAt(i)
		if open < 0 || r.isDeclaration(i, open) {
			continue
		}
		arguments := r.split(r.inside(open), ",")
		if len(arguments) > 1 && r.isServer(arguments[0]) {
			arguments = arguments[1:]
		}
		d := r.registration(i, arguments)
		if d == nil {
			continue
		}
		if b := r.referent(arguments[0], 0); b != nil && b.kind == parameter && b.owner >= 0 {
			wrappers[r.At(b.owner)] = true
		}
		tools = append(tools, d.finish())
	}
	return tools
}

func (r *reader) isDeclaration(name, open int) bool {
	_, hasBody := r.functionBody(open)
	typedInGo := r.language == syntax.Go && r.Is(open+2, syntax.Identifier)
	typed := r.At(open+2) == ":" || r.At(open+2) == "?" || typedInGo
	return hasBody && r.At(name-1) != "." || typed && r.Is(open+1, syntax.Identifier)
}

// makesTool reports whether e is a call such as NewTool(...) or Tool.from_function(...).
func (r *reader) makesTool(e expr) bool {
	return strings.Contains(r.span(expr{e.lo, r.find(e, "(")}).In(r.Text), "Tool")
}

// isServer reports whether an argument is the server that a tool is added to.
func (r *reader) isServer(e expr) bool {
	name := strings.ToLower(r.At(e.hi - 1))
	namesServer := strings.HasSuffix(name, "server") || name == "s" || name == "srv" || name == "mcp"
	return namesServer && r.Is(e.hi-1, syntax.Identifier)
}

// registration reads the arguments of the call at callee: either one
// definition, or a name and then a description, options and a handler.
func (r *reader) registration(callee int, arguments []expr) *draft {
	if len(arguments) == 0 {
		return nil
	}
	d := r.newDraft()
	first := r.dereference(arguments[0], 0)
	if open, ok := r.literalAt(first); ok {
		if r.claimed[open] || !d.definition(open) {
			return nil
		}
	} else if r.makesTool(first) {
		return nil // it is made by another call, and found there
	} else {
		d.named(arguments[0])
	}
	if len(arguments) == 1 && d.Forwarded && r.At(callee-1) != "." {
		return nil
	}
	d.Detached = r.At(callee-1) != "." || strings.HasPrefix(r.At(callee), "New") || !isRegistrar(r.At(callee))
	for n, e := range arguments[1:] {
		d.argument(e, n == 0, n == len(arguments)-2)
	}
	if d.Forwarded && len(d.Description.value) == 0 {
		d.Description = r.unknown(arguments[0])
	}
	takesOptions := strings.HasPrefix(strings.ToLower(r.At(callee)), "register") && len(arguments) > 2
	if takesOptions && len(d.Description.value) == 0 {
		if _, ok := r.object(arguments[1]); !ok {
			d.Description = r.unknown(arguments[1])
		}
	}
	return d
}

// argument reads one argument after a tool's name.
func (d *draft) argument(e expr, first, last bool) {
	if open, isFunction := d.signature(e); isFunction {
		if d.language == syntax.Go && open >= 0 {
			d.walk(d.inside(open), Text{}, 0) // the input's type is the schema
		}
		return
	}
	value := d.dereference(e, 0)
	open, isObject := d.literalAt(value)
	switch option := d.find(value, "WithDescription"); {
	case option >= 0 && d.At(option+1) == "(":
		d.described(d.inside(option + 1))
	case isObject && d.language == syntax.JavaScript && d.isConfiguration(open):
		d.configure(open)
	case first && !isObject && len(d.Name.value) > 0 && len(d.Description.value) == 0 && d.isProse(value, last):
		d.described(e)
	case !last || isObject || d.language == syntax.Go:
		d.walk(e, Text{}, 0)
	}
}

// isProse reports whether the argument after a name is a description, and not a
// schema, an option or a handler.
func (d *draft) isProse(e expr, last bool) bool {
	if d.Is(e.lo, syntax.String) {
		return true
	}
	source := d.span(expr{e.lo, min(e.hi, e.lo+5)}).In(d.Text)
	lower := strings.ToLower(source)
	switch {
	case strings.Contains(lower, "desc"):
		return true
	case last || d.isSchema(e) || d.language == syntax.Go && strings.Contains(source, "With"):
		return false
	}
	return !substring.Any(lower, "schema", "shape", "param", "args", "input")
}

// isConfiguration tells {description, inputSchema} from the shape of a schema
// that may have a parameter called description.
func (d *draft) isConfiguration(open int) bool {
	fields := d.fields(open)
	description, ok := fields.get("description", "title")
	if fields.has("inputSchema", "outputSchema") || ok && !d.isSchema(d.dereference(description, 0)) {
		return true
	}
	return len(fields) == 0 && d.hasUnknownSpread(open) && len(d.Description.value) == 0
}

// definition reads a literal that holds a whole tool, if it has a name.
func (d *draft) definition(open int) bool {
	if !d.fields(open).has("name") {
		return false
	}
	d.configure(open)
	return true
}

// configure applies the fields of an object, or the keyword arguments of a call.
func (d *draft) configure(open int) {
	d.claimed[open] = true
	d.apply(d.fields(open))
	if len(d.Description.value) == 0 && d.hasUnknownSpread(open) {
		d.Description = d.unknown(d.inside(open))
		d.walk(d.inside(open), Text{}, 0)
	}
}

func (d *draft) apply(fields fields) {
	if name, ok := fields.get("name"); ok {
		d.named(name)
	}
	for _, f := range fields {
		_, isFunction := d.signature(f.value)
		switch key := strings.ToLower(f.key); {
		case key == "description":
			if d.language != syntax.Python { // an overridden docstring is not sent
				d.addExtra(d.Description)
			}
			d.described(f.value)
		case key == "name", isFunction, isHandlerKey(key) && d.language != syntax.JSON:
		default:
			d.walk(f.value, Text{}, 0)
		}
	}
}

func isHandlerKey(key string) bool {
	switch key {
	case "handler", "handle", "execute", "run", "callback", "cb", "fn", "func", "function", "call":
		return true
	}
	return false
}
