package extract

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

var officeSigns = []string{"openxmlformats.org/", "purl.oclc.org/ooxml/", "xmlns:text=", "<w:t", "<a:t"}

// IsOffice reports whether XML is a part of a Word, Excel, PowerPoint or OpenDocument file.
func IsOffice(source string) bool {
	return substring.Any(source, officeSigns...)
}

// Office returns the paragraphs of such a part, if it has any. Editors cut a sentence into runs at any letter.
func Office(source string) (parts []*Part, err error) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is decoded already
	part := &Part{Language: syntax.PlainText}
	for open := 0; ; {
		from := syntax.Span{Start: int(decoder.InputOffset())}
		token, err := decoder.RawToken()
		if err != nil && len(part.Text) > 0 {
			parts = append(parts, part)
		}
		from.End = int(decoder.InputOffset())
		if errors.Is(err, io.EOF) {
			return parts, nil
		} else if err != nil {
			return parts, err
		}
		switch token := token.(type) {
		case xml.CharData:
			if open > 0 {
				part.add(string(token), from)
			}
		case xml.StartElement:
			if holdsText(token.Name) {
				open++
			}
		case xml.EndElement:
			if holdsText(token.Name) {
				open--
			}
			if gap := gapAfter(token.Name); gap != "" && len(part.Text) > 0 {
				part.add(gap, from)
			}
		}
	}
}

func holdsText(name xml.Name) bool {
	switch name.Local {
	case "t", "instrText", "delText":
		return true
	}
	return name.Space == "text" && (name.Local == "p" || name.Local == "h")
}

func gapAfter(name xml.Name) string {
	switch name.Local {
	case "p", "h", "si", "is", "comment":
		return "\n\n"
	case "br", "cr", "line-break":
		return "\n"
	case "tab", "s":
		return " "
	case "noBreakHyphen":
		return "-"
	}
	return ""
}
