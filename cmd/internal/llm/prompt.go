package llm

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Fence wraps untrusted text in tags that it cannot close: they carry its own
// hash. The same text always gets the same tags, so replies can be cached.
func Fence(label, text string) string {
	sum := sha256.Sum256([]byte(text))
	tag := fmt.Sprintf("%s-%x", label, sum[:8])
	return "<" + tag + ">\n" + text + "\n</" + tag + ">"
}

// maxJSONStarts bounds the work on a reply that is full of braces.
const maxJSONStarts = 64

// DecodeJSON reads the last JSON object of a reply into value. Models put
// prose and code fences around it, and may quote other JSON before it.
func DecodeJSON(text string, value any) error {
	var last json.RawMessage
	for range maxJSONStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&object)
		switch {
		case err == nil:
			last, text = object, text[start+len(object):]
		case !opensWithKey(text[start:]):
			text = text[start+1:]
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("the reply ends inside a JSON object")
		default: // the answer is malformed, and what it quoted before must not stand in for it
			last, text = nil, text[start+1:]
		}
	}
	if strings.Contains(text, "{") {
		return errors.New("the reply holds too many braces to tell its last JSON object")
	} else if last == nil {
		return errors.New("the reply holds no JSON object, or its last one is malformed")
	}
	if err := json.Unmarshal(last, value); err != nil {
		return fmt.Errorf("the reply's JSON has the wrong shape: %w", err)
	}
	return nil
}

// opensWithKey tells the start of a JSON object from a brace in prose.
func opensWithKey(text string) bool { return strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) }
