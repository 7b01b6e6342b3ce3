package flow

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// A script follows a program in any language that the lexer splits into words,
// literals and operators. It builds no tree: it walks ranges of tokens, and
// passes over whatever it does not understand.
type script struct {
	*machine
	language   syntax.Language
	src        string
	base       int // of src, in place of the frame's: an interpolation calls back into its script
	lexed.Code     // without line ends inside brackets

	globals   *scope
	scope     *scope
	named     map[string]*function
	declared  map[int]*function // by the token that starts the declaration
	functions []*function
	returned  Value

	notable map[string]bool // the names that have held a notable value
	epoch   int             // how many there are
}

func (m *machine) script(language syntax.Language, src string) Value {
	s := m.followScript(language, src)
	return derived(m.place(0, len(src)), m.stdin.part(), s.globals.vars[printed])
}

func (m *machine) followScript(language syntax.Language, src string) *script {
	s := &script{machine: m, language: language, src: src, base: m.base, globals: &scope{}}
	s.scope = s.globals
	s.prepare(m.lex(language, src))
	s.declareFunctions()
	s.block(0, len(s.Tokens))
	for i := 0; i < len(s.functions); i++ { // running one may find more
		if fn := s.functions[i]; fn.runs == 0 && !s.isIdle(fn) {
			s.run(fn, nil)
		}
	}
	return s
}

// lex notes on the way the comments and strings of the file's own code that hold a keyword.
func (m *machine) lex(language syntax.Language, src string) []syntax.Token {
	m.spend(len(src) * byteCost)
	tokens := m.tokensOf(language, src)
	m.spend(len(tokens) * tokenCost)
	keywords := within(m.keywords, Span{Start: m.base, End: m.base + len(src)})
	for i := 0; m.depth == 0 && i < len(tokens) && len(keywords) > 0; i++ {
		token := syntax.Token{Kind: tokens[i].Kind, Span: tokens[i].Shift(m.base)}
		if keywords[0] < token.End {
			if len(within(keywords, token.Span)) > 0 && (token.Kind == syntax.Comment || token.Kind == syntax.String) {
				m.mentions = append(m.mentions, token)
			}
			keywords = within(keywords, Span{Start: token.End, End: len(m.text)})
		}
	}
	return tokens
}

// tokensOf spares lexing a whole script again. The tokens are the caller's to change.
func (m *machine) tokensOf(language syntax.Language, src string) []syntax.Token {
	if m.current != nil && m.current.Language == language && m.current.Text == src {
		return slices.Clone(m.current.Tokens())
	}
	return syntax.Lex(language, src)
}

// printed is the name under which a script's output is kept.
const printed = "<output>"

func (s *script) prepare(tokens []syntax.Token) {
	s.Code = lexed.Pair(s.src, tokens, func(bracket string) bool {
		return bracket == "" || bracket == "{" && s.language != syntax.Python
	})
}

func (s *script) byteAt(i int) byte { return s.src[s.Tokens[i].Start] }

// opens reports whether token i is that bracket, and is closed.
func (s *script) opens(i int, bracket byte) bool {
	return i < len(s.Tokens) && s.closing(i) != 0 && s.byteAt(i) == bracket
}

// closing returns the bracket that closes token i, or 0.
func (s *script) closing(i int) int { return int(s.Nodes[i].Closer) % len(s.Tokens) }

// next returns the token after i, or after the bracket that closes i.
func (s *script) next(i int) int { return max(i, s.closing(i)) + 1 }

// find returns the first token in [lo, hi) outside brackets that is word, or hi.
func (s *script) find(lo, hi int, word string) int {
	for i := lo; i < hi; i = s.next(i) {
		if s.Tokens[i].Len() == len(word) && s.At(i) == word {
			return i
		}
	}
	return hi
}

// countOf counts the tokens in [lo, hi) outside brackets that start with a mark.
func (s *script) countOf(lo, hi int, mark byte) (n int) {
	for i := lo; i < hi; i = s.next(i) {
		if s.byteAt(i) == mark {
			n++
		}
	}
	return n
}

func (s *script) span(lo, hi int) Span {
	if hi = min(hi, len(s.Tokens)); s.whole.Len() > 0 || lo >= hi {
		return s.whole
	}
	return s.Span(lo, hi).Shift(s.base)
}

func (s *script) block(lo, hi int) {
	if !s.enter() {
		return
	}
	defer s.leave()
	for i := lo; i < hi; {
		i = max(i+1, s.statement(i, hi))
	}
}

// statementEnd returns the ; or the line end that ends the statement at lo.
func (s *script) statementEnd(lo, hi int) int {
	for i := lo; i < hi; i = s.next(i) {
		kind := s.Tokens[i].Kind
		if kind == syntax.Punct && s.byteAt(i) == ';' || kind == syntax.Newline && !s.continues(i) {
			return i
		}
	}
	return hi
}

func (s *script) continues(newline int) bool {
	if s.language == syntax.Python {
		return false
	}
	switch s.At(newline - 1) {
	case "=", "+", ",", ".", "?", "||", "&&", "|", "=>", "??", "+=":
		if s.Is(newline-1, syntax.Punct) {
			return true
		}
	}
	switch s.At(newline + 1) {
	case ".", "?.", "?", ":", "+", "||", "&&", "??":
		return s.language != syntax.PowerShell && s.Is(newline+1, syntax.Punct)
	}
	return false
}

// statement follows the statement at i and returns where the next one starts.
func (s *script) statement(i, hi int) int {
	if s.Is(i, syntax.Newline) || s.At(i) == ";" {
		return i + 1
	} else if fn, ok := s.declared[i]; ok {
		fn.scope = s.scope
		return fn.end
	} else if s.opens(i, '{') && s.language != syntax.Python && s.At(s.next(i)) != "=" {
		s.block(i+1, s.closing(i))
		return s.next(i)
	}
	keyword := s.At(i)
	if s.language == syntax.PowerShell {
		keyword = strings.ToLower(keyword)
	}
	switch keyword {
	case "else", "try", "finally", "do", "export", "default", "async",
		"static", "const", "let", "var", "my", "defer", "go", ":",
		"public", "private", "readonly", "begin", "process", "end":
		if !s.Is(i+1, syntax.Punct) || isOneOf(s.At(i+1), "{", "[", ":") {
			return i + 1
		}
	case "if", "elif", "elseif", "while", "switch", "catch", "except", "for", "foreach", "with", "class", "param":
		return s.header(keyword, i+1, hi)
	case "import", "from":
		if !s.opens(i+1, '(') || s.language == syntax.Go {
			end := s.statementEnd(i, hi)
			s.imports(i, end)
			return end
		}
	case "return", "yield":
		end := s.statementEnd(i, hi)
		s.returned = either(s.returned, s.expression(i+1, end))
		return end
	}
	end := s.statementEnd(i, hi)
	s.expression(i, end)
	return end
}

// header follows what stands between a keyword and its block, and returns
// where the block starts.
func (s *script) header(keyword string, lo, hi int) int {
	end := lo
	var next int
	if s.language != syntax.Python && s.opens(lo, '(') {
		lo, end, next = lo+1, s.closing(lo), s.next(lo)
	} else {
		opening := "{"
		if s.language == syntax.Python {
			opening = ":"
		}
		for end < hi && s.At(end) != opening && !s.Is(end, syntax.Newline) {
			end = s.next(end)
		}
		end = min(end, hi)
		next = end
	}
	switch keyword {
	case "class", "catch", "except":
	case "param":
		for _, name := range s.parameterNames(lo, end) {
			if _, ok := s.lookup(name); !ok {
				s.bind(name, from(Input, "a parameter", s.span(lo, end)))
			}
		}
	case "with":
		s.with(lo, end)
	case "for", "foreach":
		s.loop(lo, end)
	default:
		s.block(lo, end)
		s.narrow(lo, end, next)
	}
	return next
}

// narrow notices a condition that picks secret files out of a folder's listing.
// body is where the statements that it guards start.
func (s *script) narrow(lo, hi, body int) {
	const longest = 60
	for body < len(s.Tokens) && !s.Is(body, syntax.Identifier) && body < hi+4 {
		body++
	}
	if hi-lo > longest || isOneOf(s.At(body), "continue", "return") {
		return
	}
	listed, picked := "", ""
	for i := lo; i < hi; i++ {
		if word := s.At(i); isOneOf(word, "not", "!", "!=", "!==") {
			return
		} else if s.Is(i, syntax.String) && sensitive.Of(strings.Trim(word, `"'`))&sensitive.Secret != 0 {
			picked = strings.Trim(word, `"'`)
		} else if v, ok := s.lookup(word); ok && strings.HasSuffix(v.Text, "/*") {
			listed = word
		}
	}
	if listed != "" && picked != "" {
		s.update(listed, func(v Value) Value { return either(v, Value{Text: picked}) })
	}
}

func (s *script) with(lo, hi int) {
	for lo < hi {
		end := s.find(lo, hi, ",")
		as := s.find(lo, end, "as")
		s.assign(as+1, end, s.expression(lo, as))
		lo = end + 1
	}
}

func (s *script) loop(lo, hi int) {
	in := min(s.find(lo, hi, "in"), s.find(lo, hi, "of"), s.find(lo, hi, "range"))
	if in == hi {
		s.block(lo, hi)
		return
	}
	if isOneOf(s.At(lo), "const", "let", "var") {
		lo++
	}
	s.assign(lo, s.find(lo, in, ":="), s.expression(in+1, hi).element())
}
