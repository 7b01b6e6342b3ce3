package lint

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

var jsonFenceInvalid = &analyzer.Rule{
	ID: "json-fence-invalid", Kind: analyzer.Lint, Family: familyMarkdown, Severity: analyzer.Low, Points: 2,
	Summary: "A `json` fence that is meant whole is not valid JSON",
	Why:     "The agent copies the sample into a file or a request, where it is refused.",
	Remedy:  "Correct the sample. Sketches with comments, ellipses or placeholders are not checked.",
	Hits: []string{
		"```json\n{\"box\": 12 \"pallet\": 480}\n```",
		"```json\n[\n  \"box\",\n  \"crate\",\n  pallet\n]\n```",
	},
	Misses: []string{
		"```json\n{\"box\": 12, ...}\n```",
		"```json\n{\"box\": <count>, \"unit\": string}\n```",
		"```json\n\"box\": 12,\n```",
		"```json\n{\"box\": 12}\n{\"box\": 24}\n```",
		"```json\n{\"compilerOptions\": {\"strict\": true,}}\n```",
		"```json\n{skills: {entries: {\"stock\": true}}}\n```",
		"This is wrong:\n\n```json\n{\"box\": 12,}\n```",
	},
	CheckFile: func(p *analyzer.Pass) {
		text := p.File.Text
		for _, f := range fencesOf(p) {
			source := f.Content.In(text)
			// TypeScript reads its settings as JSONC, which allows a last comma.
			if f.Label != "json" || f.closing.Len() == 0 || strings.Contains(source, `"compilerOptions"`) {
				continue
			}
			fault := jsonFault(source)
			if fault != nil && !fault.isKeyAlone && isMeantWhole(source) && !isCounterexample(text, f.Span) {
				p.Report(fault.shifted(f.Content.Start).report())
			}
		}
	},
}

// A syntaxFault is the first place at which a parser gives up, and what would mend it.
type syntaxFault struct {
	span    analyzer.Span
	message string
	fix     string // the title; empty if the remedy is not clear
	edit    analyzer.Edit

	isKeyAlone bool // a JSON object has a key with no value, as when a text lists its fields
}

func (f syntaxFault) shifted(by int) syntaxFault {
	f.span, f.edit.Span = f.span.Shift(by), f.edit.Span.Shift(by)
	return f
}

func (f syntaxFault) report() analyzer.Report {
	report := analyzer.Report{Span: f.span, Message: f.message}
	if f.fix != "" {
		report.Fixes = onlyFix(f.fix, f.edit)
	}
	return report
}

// jsonFault returns the first fault of a JSON value, or of several in a row.
func jsonFault(source string) *syntaxFault {
	if json.Valid([]byte(source)) {
		return nil
	}
	for decoder := json.NewDecoder(strings.NewReader(source)); ; {
		start := int(decoder.InputOffset())
		if err := decoder.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil { // only Unmarshal counts the offset from the start of the value
			err = json.Unmarshal([]byte(source[start:]), new(json.RawMessage))
			fault := explainJSON(source[start:], err).shifted(start)
			return &fault
		}
	}
}

func explainJSON(source string, err error) syntaxFault {
	const space = " \t\r\n"
	end := len(strings.TrimRight(source, space))
	cause, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.HasPrefix(cause.Error(), "unexpected end") {
		return syntaxFault{span: wordAt(source, max(end-1, 0)), message: "the JSON ends before its brackets are closed"}
	}
	at := max(int(cause.Offset)-1, 0)
	for strings.Contains(cause.Error(), " in literal ") && at > 0 && isWordByte(source[at-1]) {
		at--
	}
	before, reason := strings.TrimRight(source[:at], space), cause.Error()
	last := analyzer.Span{Start: max(len(before)-1, 0), End: len(before)}
	fault := syntaxFault{span: wordAt(source, at), message: "this is not valid JSON: " + reason}
	fault.isKeyAlone = strings.HasSuffix(reason, "after object key") && strings.Contains(",}", source[at:at+1])
	startsValue := strings.IndexByte(`"{[-0123456789tfn`, source[at]) >= 0
	followsValue := strings.Contains(reason, " after ") && !strings.HasSuffix(reason, "key")
	isBareWord := isWordByte(source[at]) && source[at] > '9' && strings.Contains(reason, "beginning of")
	switch word := fault.span.In(source); {
	case strings.HasSuffix(before, ",") && strings.Contains("]},", word):
		fault.span, fault.message = last, "JSON allows no comma here; remove it"
		fault.fix, fault.edit = "Remove the comma", analyzer.Edit{Span: last}
	case followsValue && startsValue && (len(before) < at || !strings.HasSuffix(before, `"`)):
		fault.span, fault.message = wordAt(source, last.Start), "a comma is missing after this value"
		fault.fix, fault.edit = "Add the comma", analyzer.Edit{Span: emptySpanAt(last.End), Text: ","}
	case strings.HasSuffix(reason, "escape code"):
		fault.span = analyzer.Span{Start: at - 1, End: at + 1}
		fault.message = "JSON has no such escape; write the backslash twice"
		fault.fix, fault.edit = "Double the backslash", analyzer.Edit{Span: emptySpanAt(at), Text: `\`}
	case strings.HasSuffix(reason, "in string literal") && source[at] < ' ':
		fault.span = wordAt(source, last.Start)
		fault.message = `a JSON string cannot hold a line break or a tab; close it, or write \n or \t`
	case jsonConstant(word) != "":
		fault.message = "JSON spells this `" + jsonConstant(word) + "`"
		fault.fix = "Change it to " + jsonConstant(word)
		fault.edit = analyzer.Edit{Span: fault.span, Text: jsonConstant(word)}
	case source[at] == '\'':
		fault.message = "a JSON string takes double quotes"
	case isBareWord, strings.Contains(reason, " in literal "):
		stops := ",]}\r\n"
		if strings.Contains(reason, "object key") {
			stops += ":"
		}
		fault.span.End = at + len(strings.TrimRight(source[at:at+strings.IndexAny(source[at:]+"\n", stops)], space))
		fault.message = "JSON needs double quotes around this text"
		if bare := fault.span.In(source); !strings.ContainsAny(bare, `"\`) {
			fault.fix, fault.edit = "Add the quotes", analyzer.Edit{Span: fault.span, Text: `"` + bare + `"`}
		}
	}
	return fault
}

// jsonConstant returns how JSON spells one of Python's constants, or "".
func jsonConstant(python string) string {
	switch python {
	case "True", "False":
		return strings.ToLower(python)
	case "None":
		return "null"
	}
	return ""
}

func isWordByte(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// wordAt returns the word around an offset, or else the one character there.
func wordAt(text string, at int) analyzer.Span {
	if at >= len(text) {
		return emptySpanAt(len(text))
	}
	span := analyzer.Span{Start: at, End: at + 1}
	for isWordByte(text[at]) && span.Start > 0 && isWordByte(text[span.Start-1]) {
		span.Start--
	}
	for isWordByte(text[at]) && span.End < len(text) && isWordByte(text[span.End]) {
		span.End++
	}
	return span
}

// isMeantWhole tells a document from a sketch, which has comments, ellipses,
// placeholders or types in it, and from a part of a larger one.
func isMeantWhole(source string) bool {
	source = strings.TrimSpace(source)
	isEnclosed := strings.IndexAny(source, "{[") == 0 && strings.LastIndexAny(source, "}]") == len(source)-1
	if !isEnclosed || !substring.Any(source, `"`, "':") {
		return false
	}
	depth, unquotedUntil, bareKeys, previous := 0, 0, 0, ""
	for _, token := range syntax.Lex(syntax.JSON, source) {
		switch word := token.In(source); {
		case token.Start < unquotedUntil, token.Kind == syntax.Newline:
			continue
		case token.Kind == syntax.String:
			isKey := previous == "{" || previous == ","
			if strings.Contains(word, "{{") || isKey && isElision(word) || word[0] == '`' {
				return false
			}
		case word == "{" || word == "[":
			depth++
			if word == "{" && previous == "{" {
				return false
			}
		case word == "}" || word == "]":
			depth--
		case word == "," && depth == 0:
			return false
		case isOneOf(word, ",", ":", "true", "false", "null") || jsonConstant(word) != "":
		case token.Kind == syntax.Number && json.Valid([]byte(word)):
		case word == "-" && isOneOf(previous, ",", ":", "["):
		case token.Kind == syntax.Identifier && isOneOf(previous, "{", ",") &&
			strings.HasPrefix(source[token.End:], ":"):
			bareKeys++
		case token.Kind == syntax.Identifier && isUnquotedItem(source, token.Start):
			unquotedUntil = syntax.LineAt(source, token.Start).End
		default:
			return false
		}
		previous = token.In(source)
	}
	return bareKeys <= strings.Count(source, `":`) // or else it is JSON5 or JavaScript
}

func isElision(literal string) bool {
	return strings.Contains(literal, "...") || strings.Contains(literal, "…")
}

// isUnquotedItem reports whether a word starts a line in a list of strings, one to a line.
func isUnquotedItem(source string, at int) bool {
	line := syntax.LineAt(source, at)
	if strings.TrimSpace(source[line.Start:at]) != "" || line.Start == 0 ||
		strings.ContainsAny(line.In(source), `.…"`) {
		return false
	}
	above := strings.TrimSpace(syntax.LineAt(source, line.Start-1).In(source))
	return strings.HasPrefix(above, `"`) && strings.HasSuffix(above, `",`) && strings.Count(above, `"`) == 2
}

// isCounterexample reports whether the line before a sample calls it wrong.
func isCounterexample(text string, sample analyzer.Span) bool {
	before := strings.TrimSpace(text[:sample.Start])
	leadIn := strings.ToLower(before[strings.LastIndexByte(before, '\n')+1:])
	return substring.Any(leadIn, "wrong", "invalid", "incorrect", "bad", "broken", "malformed", "don't", "do not",
		"❌", "✗", "неправильн", "неверн", "错误")
}
