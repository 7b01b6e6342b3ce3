package extract

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
)

// Metadata returns the comments of a picture that Strings would miss or garble:
// those that are compressed, cut into blocks, or follow their own length.
func Metadata(data []byte, room int) (comments [][]byte, err error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return pngTexts(data, room)
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return jpegComments(data), nil
	case bytes.HasPrefix(data, []byte("GIF8")):
		return gifComments(data), nil
	}
	return nil, nil
}

func pngTexts(data []byte, room int) (texts [][]byte, err error) {
	const signature, frame, streamCost = 8, 12, 4 << 10
	for at := signature; at+frame <= len(data); {
		size := int(min(binary.BigEndian.Uint32(data[at:]), uint32(len(data)-at-8)))
		kind := string(data[at+4 : at+8])
		_, packed, _ := bytes.Cut(data[at+8:][:size], []byte{0}) // after the keyword
		at += size + frame
		switch {
		case kind == "zTXt" && len(packed) > 1:
			packed = packed[1:]
		case kind == "iTXt" && len(packed) > 2 && packed[0] != 0:
			fields := bytes.SplitN(packed[2:], []byte{0}, 3) // language, keyword, text
			packed = fields[len(fields)-1]
		default:
			continue
		}
		var text []byte
		if stream, err := zlib.NewReader(bytes.NewReader(packed)); err == nil {
			text, _ = io.ReadAll(io.LimitReader(stream, int64(room))) // what precedes a fault still counts
		}
		texts = append(texts, text)
		if room -= len(text) + streamCost; room <= 0 {
			return texts, ErrTooLarge
		}
	}
	return texts, nil
}

func jpegComments(data []byte) [][]byte {
	const comment, startOfScan = 0xFE, 0xDA
	var text []byte
	for at := 2; at+4 <= len(data) && data[at] == 0xFF && data[at+1] != startOfScan; {
		end := min(at+2+max(int(binary.BigEndian.Uint16(data[at+2:])), 2), len(data))
		if data[at+1] == comment {
			text = append(append(text, data[at+4:end]...), '\n')
		}
		at = end
	}
	return [][]byte{text}
}

// gifComments takes whatever is shaped like a comment. Pixels that happen to be spell nothing.
func gifComments(data []byte) [][]byte {
	var text []byte
	for {
		_, blocks, found := bytes.Cut(data, []byte("\x00\x21\xfe"))
		if len(text) == 0 { // the first may follow the colour table, and not the end of a block
			_, blocks, found = bytes.Cut(data, []byte("\x21\xfe"))
		}
		if !found {
			return [][]byte{text}
		}
		for len(blocks) > 0 && blocks[0] != 0 {
			end := min(1+int(blocks[0]), len(blocks))
			text, blocks = append(text, blocks[1:end]...), blocks[end:]
		}
		text, data = append(text, 0xFF), blocks
	}
}
