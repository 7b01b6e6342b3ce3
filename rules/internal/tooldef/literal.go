package tooldef

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// literalTools finds the objects, dicts and structs that are tool definitions
// and that no registration has claimed.
func (r *reader) literalTools() []Tool {
	var tools []Tool
	for open := range r.Tokens {
		isLiteral := r.At(open) == "{" || r.language == syntax.Python && r.At(open) == "(" && r.At(open+2) == "="
		if !isLiteral || r.claimed[open] || r.isTypeOrPattern(open) {
			continue
		}
		if d := r.literalTool(open); d != nil {
			tools = append(tools, d.finish())
		}
	}
	return tools
}

func (r *reader) literalTool(open int) *draft {
	_, fields := r.elements(open)
	if len(fields) == 0 {
		return nil
	}
	name, named := fields.get("name")
	description, described := fields.get("description")
	if named && r.isSchemaOrType(name) || described && r.isSchemaOrType(description) {
		return nil
	}
	certain := fields.has("inputSchema", "rawInputSchema") && (named || described) ||
		named && r.isListedTool(open, described)
	if !certain && (!named || !described || !r.resemblesTool(open, fields)) {
		return nil
	}
	d := r.newDraft()
	d.Loose, d.Detached = !certain, true
	if !named {
		key, ok := r.labelOf(open)
		if !ok {
			return nil
		}
		d.Name, d.Span = r.word(key), r.Tokens[key].Span
	}
	d.configure(open)
	if d.Loose && d.Forwarded {
		return nil
	}
	return d
}

// resemblesTool reports whether a literal with a name and a description may be a tool.
func (r *reader) resemblesTool(open int, fields fields) bool {
	if r.language == syntax.JSON {
		return r.parent(open) == 0 && r.At(0) == "[" && !fields.has("version", "url", "id")
	}
	return fields.has("parameters", "schema", "params", "args", "input", "paramsSchema", "argsSchema") ||
		slices.ContainsFunc(fields, func(f field) bool { return isHandlerKey(strings.ToLower(f.key)) })
}

// isTypeOrPattern reports whether braces hold a type, an import or a destructuring.
func (r *reader) isTypeOrPattern(open int) bool {
	if r.language == syntax.Python {
		return r.At(open-2) == "def"
	}
	next := r.At(r.after(open))
	isPattern := next == "=" || next == "from" || next == "of"
	return r.language == syntax.JavaScript && (isPattern || r.At(open-1) == "export" || r.At(open-2) == "interface")
}

func (r *reader) isSchemaOrType(e expr) bool {
	first := r.At(e.lo)
	return r.isSchema(e) || (first == "string" || first == "str") && r.At(e.lo+1) != "("
}

// isListedTool reports whether the type or the list of a literal says that it is a tool.
func (r *reader) isListedTool(open int, described bool) bool {
	list := r.parent(open)
	switch {
	case r.language == syntax.Go:
		isElement := open == list+1 || r.At(open-1) == ","
		return r.At(open-1) == "Tool" || list >= 0 && r.At(list-1) == "Tool" && isElement
	case r.At(list) != "[" || !described:
		return false
	}
	return strings.EqualFold(strings.Trim(r.At(list-2), `"'`), "tools") && (r.language == syntax.JSON || r.mentionsMCP)
}

// labelOf returns the key or variable that a literal is the value of, perhaps
// through one call.
func (r *reader) labelOf(open int) (int, bool) {
	if r.At(open-1) == "(" {
		open -= 2
	}
	ok := (r.At(open-1) == ":" || r.At(open-1) == "=") && (r.Is(open-2, syntax.Identifier) || r.Is(open-2, syntax.String))
	return open - 2, ok
}

// classTools finds JavaScript classes that are one tool each.
func (r *reader) classTools() []Tool {
	var tools []Tool
	for _, bindings := range r.bindings {
		for _, b := range bindings {
			if b.kind != class || r.language != syntax.JavaScript {
				continue
			}
			header := r.span(expr{b.at, b.value.lo}).In(r.Text)
			var fields fields
			for _, key := range []string{"name", "description", "schema", "inputSchema", "parameters", "argsShape"} {
				if found := r.members(b.value, key); len(found) > 0 && found[0].kind == assigned {
					fields = append(fields, field{key, found[0].at, found[0].value})
				}
			}
			if strings.Contains(header, "Tool") && fields.has("name") && fields.has("description") {
				d := r.newDraft()
				d.apply(fields)
				d.Detached = true
				tools = append(tools, d.finish())
			}
		}
	}
	return tools
}

// MentionsMCP reports whether text names the protocol or one of its SDKs.
func MentionsMCP(text string) bool {
	return substring.Any(text, "mcp", "MCP", "Mcp", "modelcontextprotocol", "claude_agent_sdk", "claude-agent-sdk")
}
