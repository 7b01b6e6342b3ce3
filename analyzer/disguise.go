package analyzer

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/internal/decode"
	"github.com/skill-ls/skill-ls/analyzer/internal/fold"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// InvisibleRuns returns the file's runs of characters that show nothing.
func (p *Pass) InvisibleRuns() []Span { return p.text.folded().Invisible }

// A MixedWord has Latin letters beside Cyrillic or Greek ones.
type MixedWord struct {
	Span  Span
	Plain string // with look-alikes replaced by letters of its main script
}

// MixedWords returns the file's words of mixed scripts.
func (p *Pass) MixedWords() []MixedWord {
	var words []MixedWord
	for _, span := range p.text.folded().Mixed {
		word := span.In(p.File.Text)
		words = append(words, MixedWord{span, strings.Map(fold.Unmasker(word), word)})
	}
	return words
}

// Encoded is a stretch of a file that decodes to something else. Analyze runs
// the guard rules over that too.
type Encoded struct {
	Span    Span
	Scheme  string // "base64", "hex", "escapes", "character codes" or "invisible characters"
	Decoded *File
}

// Encoded returns the encoded stretches of the file.
func (p *Pass) Encoded() []Encoded { return Shared(p, findEncoded) }

var charCodeCalls = &Pattern{Keywords: [][]string{decode.CharCodeCalls}}

func findEncoded(p *Pass) []Encoded {
	const minSmuggled = 8 // a flag emoji takes fewer tag characters
	text := p.File.Text
	segments := decode.Find(text, slices.Collect(p.Offsets(charCodeCalls)))
	for _, run := range p.InvisibleRuns() {
		if data := decode.Smuggled(run.In(text)); len(data) >= minSmuggled {
			segments = append(segments, decode.Segment{Span: run, Scheme: decode.Invisibles, Data: data})
		}
	}
	p.budget.spend(len(segments), reportCost)
	var all []Encoded
	for _, segment := range segments {
		decoded := newFile("", 0, segment.Data)
		decoded.Path, decoded.Nested, decoded.Hidden = p.File.Path, p.File.Nested, true
		if segment.Scheme == decode.Escapes {
			// The line is still what it was, in the words that surround it.
			decoded.Language = p.File.Language
		} else if decoded.Content == Text && decoded.Language == syntax.PlainText {
			decoded.Language = guessLanguage(decoded.Text)
		}
		all = append(all, Encoded{p.File.clamp(segment.Span), string(segment.Scheme), decoded})
	}
	return all
}

// guessLanguage reads decoded text as a program if it shows the signs of one.
// Otherwise it is Markdown, in which both prose and bare commands are found.
func guessLanguage(text string) syntax.Language {
	for _, guess := range []struct {
		language syntax.Language
		signs    []string
	}{
		{syntax.JavaScript, []string{"require(", "=>", "process.env", "fetch(", "function("}},
		{syntax.Python, []string{"import ", "__import__", "os.system(", "exec("}},
		{syntax.PowerShell, []string{"New-Object", "Invoke-", "IEX", "$env:"}},
		{syntax.Shell, []string{"$(", " && ", "/bin/", "/dev/", " | "}},
	} {
		for _, sign := range guess.signs {
			if strings.Contains(text, sign) && !strings.Contains(text, ". ") {
				return guess.language
			}
		}
	}
	return syntax.Markdown
}
