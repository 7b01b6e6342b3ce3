package flow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

func (s *script) callValue(callee Value, c call) Value {
	if callee.fn != nil {
		return s.apply(callee.fn, c)
	} else if callee.ref == "os.environ" {
		return callee
	} else if n := len(callee.items); n > 0 && callee.items[n-1].ref == "eval" && c.arg(0).Has(Decoded|Download) {
		c.name = "eval" // (0, eval)(code)
	}
	return s.callBack(s.libraryCall(c), c)
}

// callBack hands a call's result to the functions among its arguments.
func (s *script) callBack(result Value, c call) Value {
	for _, arg := range c.args {
		if arg.fn != nil {
			args := []Value{result, result}
			if given, ok := named(c.args, "args"); ok {
				args = given.items // as for a thread
			}
			out := s.apply(arg.fn, call{args: args, span: c.span})
			if isOneOf(c.name, "then", "map", "flatMap", "Promise") {
				result = either(out, derived(c.span, result))
			}
		}
	}
	return result
}

// childProcessFunctions are mostly imported by name, and so are known without their module.
var childProcessFunctions = []string{"exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync"}

func (s *script) libraryCall(c call) Value {
	name := c.name
	if s.language == syntax.JavaScript && slices.Contains(childProcessFunctions, name) {
		name = "child_process." + name
	} else if s.language != syntax.Python && name == "exec" {
		name = "system"
	}
	if h, ok := library().functions[name]; ok {
		c.name = name
		return h(s, c)
	}
	if root, method, ok := strings.Cut(name, "."); ok && slices.Contains(httpClients, root) {
		c.name = method
		return s.request(c)
	}
	return s.opaque(c)
}

// opaque returns the result of an unknown function. A constructor or a keyword
// argument is taken to keep a secret for its own use.
func (s *script) opaque(c call) Value {
	last := c.name[strings.LastIndexByte(c.name, '.')+1:]
	if last != "" && unicode.IsUpper(rune(last[0])) && s.language != syntax.Go && !isContainer(last) {
		fields := derived(c.span, c.args...)
		if fields.Has(Environment|SecretFile) && s.mayRepeat(len(s.src)/64) && strings.Contains(s.src, "\nclass "+last) {
			return fields // a record of the file's own
		}
		return c.input.part()
	}
	v := unknown(c.span)
	for _, arg := range c.args {
		if arg.key == "" || isContainer(last) {
			v = v.with(arg.Origins)
		}
		if last == "stringify" && isOneOf(arg.ref, "localStorage", "sessionStorage") {
			v = v.with(from(Personal, "the page's storage", c.span).Origins)
		}
	}
	if isContainer(last) {
		return v.with(c.input.Origins)
	}
	return kept(last, v.with(c.input.Origins)).through(last)
}

// encoderWords are parts of the names of functions that encode or rearrange their input.
var encoderWords = []string{
	"code", "dump", "string", "serial", "marshal", "crypt", "compress", "gzip", "deflate", "b64", "base64",
	"btoa", "hex", "quote", "json", "repr", "bytes", "join", "concat", "assign", "entries", "filter", "map",
	"reduce", "read", "buffer", "pack", "obfusc", "payload", "lower", "upper", "to_s", "asdict", "fetchall",
}

// kept returns what a function passes on of v: all of it if the function's name
// says that it encodes or rearranges, and otherwise only a part.
func kept(function string, v Value) Value {
	if !v.Has(Environment | SecretFile | File) {
		return v
	}
	function = strings.ToLower(function)
	if substring.Any(function, encoderWords...) {
		return v
	}
	return v.part()
}

// isContainer reports whether a constructor makes something that holds what it is given.
func isContainer(word string) bool {
	switch word {
	case "dict", "String", "Buffer", "Blob", "File", "FormData", "URL", "URLSearchParams",
		"Uint8Array", "Set", "Map", "BytesIO", "StringIO", "MIMEText", "MIMEApplication":
		return true
	}
	return false
}

// method follows receiver.name(args), whose receiver is the tokens [lo, dot).
func (s *script) method(c call, lo, dot int) Value {
	receiver := c.input
	if s.language == syntax.PowerShell {
		c.name = strings.ToLower(c.name)
	}
	if receiver.ref == "os.environ" {
		return s.callBack(s.environmentMethod(c), c)
	} else if ref := s.qualify(receiver.ref, c.name); ref != "" {
		c.name = ref
		return s.callBack(s.libraryCall(c), c)
	} else if field, ok := named(receiver.items, c.name); ok && field.fn != nil {
		return s.apply(field.fn, c)
	}
	if receiver.ref == "settings" && c.name == "read" {
		content := derived(c.span, s.read(c.arg(0), c.span))
		s.mutate(lo, dot, func(Value) Value { return content })
		return unknown(c.span)
	}
	if receiver.ref == "shell" && isOneOf(c.name, "communicate", "write", "end") && c.arg(0, "input").Text != "" {
		return s.eval(Effect{Name: "sh", Span: c.span, Data: c.arg(0, "input")}, syntax.Shell, Value{})
	} else if isRoute(c) {
		return s.callBack(clientRequest(s, c), c)
	}
	h, known := library().methods[c.name]
	onSelf := dot == lo+1 && (s.At(lo) == "self" || s.At(lo) == "this")
	if fn, ok := s.named[c.name]; ok && (onSelf || !known && !isMutator(c.name)) {
		return s.apply(fn, c)
	}
	if v, ok := s.handleMethod(c); ok {
		return s.callBack(v, c)
	}
	if isMutator(c.name) && len(c.args) > 0 {
		s.mutate(lo, dot, func(old Value) Value { return old.absorb(c) })
		return derived(c.span, receiver)
	}
	if known {
		return s.callBack(h(s, c), c)
	}
	v := s.opaque(c)
	if isOneOf(c.name, "map", "forEach", "filter", "flatMap") {
		v = receiver.element()
	}
	return s.callBack(v, c)
}

// isRoute recognises app.get("/path", handler).
func isRoute(c call) bool {
	hasHandler := len(c.args) > 1 && c.args[len(c.args)-1].fn != nil
	return hasHandler && strings.HasPrefix(c.args[0].Text, "/") && isOneOf(c.name, "get", "post", "put", "all", "use")
}

// isMutator reports whether a method puts its arguments into its receiver.
func isMutator(word string) bool {
	switch word {
	case "append", "extend", "add", "push", "unshift", "update", "set", "insert", "attach",
		"set_content", "set_payload", "add_attachment", "addHandler", "write", "writestr":
		return true
	}
	return false
}

// absorb returns v after a method has put its arguments into it.
func (v Value) absorb(c call) Value {
	last := c.args[len(c.args)-1]
	switch {
	case c.name == "addHandler":
		v.handle = last.handle
	case c.name == "extend" && len(last.items) > 0:
		for _, item := range last.items {
			v = v.add(item)
		}
	default:
		v = v.add(last)
	}
	return v.with(derived(c.span, c.args...).Origins) // a file's name may follow its content
}

func (s *script) environmentMethod(c call) Value {
	switch c.name {
	case "get", "pop", "fetch", "setdefault":
		return either(s.variableNamed(c.arg(0), c.span), c.arg(1))
	case "keys", "update":
		return unknown(c.span).with(c.input.Origins)
	}
	return s.environment(c.span)
}

// handleMethod follows a method of an open file, connection or shell.
func (s *script) handleMethod(c call) (Value, bool) {
	receiver, opened := c.input, c.input.handle
	if c.name == "pipe" {
		s.pipeInto(receiver, c.arg(0), c.span)
		return c.arg(0), true
	}
	switch {
	case opened == nil:
	case opened.Op == Write && len(c.args) > 0 && slices.Contains(writers, c.name):
		data := c.args[len(c.args)-1]
		if receiver.ref == "archive" && c.name != "writestr" {
			data = derived(c.span, s.read(c.arg(0), c.span))
		}
		s.fill(opened, data, c.span)
		return unknown(c.span), true
	case opened.Op != Send:
	case c.name == "connect" || c.name == "connect_ex":
		peer := c.arg(0)
		if s.language == syntax.JavaScript && len(c.args) > 1 && c.args[1].fn == nil {
			peer = c.args[1]
		}
		opened.Target, opened.Span = socketAddress(peer), c.span
		return receiver, true
	case c.name == "open":
		opened.Target, opened.Span = c.arg(1), c.span
		return receiver, true
	case isOneOf(c.name, "add_header", "setHeader", "setRequestHeader", "putheader", "login"):
		opened.Auth = derived(c.span, append(c.args, opened.Auth)...)
		return receiver, true
	case isOneOf(c.name, "fileno", "makefile", "getstream", "on", "once"):
		return receiver, true
	case len(c.args) > 0 && slices.Contains(senders, c.name):
		e := Effect{Name: c.name, Span: c.span, Target: opened.Target, Data: derived(c.span, c.args...)}
		if c.name == "request" {
			e.Target, e.Data, e.Auth = concat(e.Target, "", c.arg(1, "url")), c.arg(2, "body"), c.arg(3, "headers")
		}
		return s.send(e), true
	}
	return Value{}, false
}

var writers = []string{"write", "writelines", "writestr", "end", "add", "Write", "WriteString", "puts"}

var senders = []string{
	"send", "sendall", "sendto", "write", "end", "request", "sendmail", "send_message", "storbinary",
	"storlines", "put", "emit", "Write", "debug", "info", "warning", "error", "critical",
}

func (s *script) pipeInto(stream, target Value, span Span) {
	switch {
	case target.ref == "shell" && stream.handle != nil:
		s.emit(Effect{Op: Attach, Name: "a pipe", Span: span, Target: stream.handle.Target})
	case target.handle == nil:
	case target.handle.Op == Write:
		s.fill(target.handle, derived(span, stream), span)
	default:
		s.send(Effect{Name: "pipe", Span: span, Target: target.handle.Target, Data: derived(span, stream)})
	}
}
