package sniff

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer/bom"
)

// NotUTF8 stands for every encoding that no byte order mark names. Each stray
// byte is read as "?", so that offsets stay those of the file.
const NotUTF8 = "UTF-8 with invalid bytes"

// IsPlain reports whether data can be nothing but text: UTF-8 without a NUL.
func IsPlain(data string) bool { return strings.IndexByte(data, 0) < 0 && utf8.ValidString(data) }

// IsText reports whether data that is not plain is text all the same. A stray
// byte does not stop a shell or an agent, so it must not stop us.
func IsText(data string) bool {
	if marked(data) != "" {
		data = string(bom.Decode([]byte(data)))
	}
	head := data[:min(len(data), 64)]
	if Binary(data) != Unknown && (isControlled(head, strings.Count(head, "\x00")) || strings.HasPrefix(data, "%PDF-")) {
		return false
	}
	// Wide text without a mark is up to three quarters NUL.
	return strings.Count(data, "\x00")*4 <= len(data)*3 && !isControlled(data, 0)
}

// isControlled reports whether data has more control bytes than any text, NUL
// aside. Compressed data has one in ten.
func isControlled(data string, controls int) bool {
	for _, c := range []byte(data) {
		if IsControl(rune(c)) {
			controls++
		}
	}
	return controls > 1 && controls*25 > len(data)
}

// IsControl reports whether a character has no use in text. NUL is part of wide text.
func IsControl(r rune) bool { return r != 0 && r < ' ' && (r < '\t' || r > '\r') && r != 0x1B }

// marked names the encoding that a byte order mark gives data, unless that is UTF-8.
func marked(data string) string {
	switch data[:min(len(data), 2)] {
	case "\xff\xfe":
		return "UTF-16LE"
	case "\xfe\xff":
		return "UTF-16BE"
	}
	return ""
}

// Text returns data as UTF-8, and the name of its encoding if that is another.
func Text(data string) (text, encoding string) {
	if encoding = marked(data); encoding != "" {
		return "\uFEFF" + string(bom.Decode([]byte(data))), encoding
	}
	if utf8.ValidString(data) && strings.Count(data, "\x00")*4 < len(data) {
		return data, ""
	}
	return Bytes(data), NotUTF8
}

// Bytes returns data as it stands, with "?" for each byte that is not UTF-8.
func Bytes(data string) string {
	text := []byte(data)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			text[at] = '?'
		}
		at += size
	}
	return string(text)
}

// IsWide reports whether an encoding that Text named is UTF-16.
func IsWide(encoding string) bool { return strings.HasPrefix(encoding, "UTF-16") }

// Wide is the inverse of Text for UTF-16.
func Wide(text, encoding string) (data []byte) {
	order := binary.AppendByteOrder(binary.LittleEndian)
	if encoding == "UTF-16BE" {
		order = binary.BigEndian
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}
