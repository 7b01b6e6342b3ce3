// Package bom is the one place where text is decoded. Nothing is guessed.
package bom

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader reads r in the encoding that its byte order mark names, as UTF-8
// without the mark. If there is no mark, the bytes pass as they stand.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is Reader for data in memory.
func Decode(data []byte) []byte {
	text, _ := io.ReadAll(Reader(bytes.NewReader(data))) // what is malformed becomes U+FFFD
	return text
}
