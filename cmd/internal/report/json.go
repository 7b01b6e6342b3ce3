package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"
)

// compact returns value as JSON on one line. The types of this package always encode.
func compact(value any) string { return encoded(value, "") }

func encoded(value any, indent string) string {
	var buffer strings.Builder
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return InertJSON(strings.TrimSuffix(buffer.String(), "\n"))
}

// A jsonList streams the items of an array, one a line.
type jsonList struct {
	out   *bufio.Writer
	count int
}

func (l *jsonList) add(item any) {
	if l.count++; l.count > 1 {
		fmt.Fprint(l.out, ",")
	}
	fmt.Fprintf(l.out, "\n%s", compact(item))
}

type jsonRenderer struct {
	jsonList
	plugins []Plugin
}

func newJSON(out *bufio.Writer, o Options) renderer {
	fmt.Fprintf(out, `{"schema":%d,"tool":%s,"skills":[`, Schema, compact(o.Tool))
	return &jsonRenderer{jsonList: jsonList{out: out}}
}

func (r *jsonRenderer) skill(s *Skill) {
	if s.Kind != "" {
		r.plugins = append(r.plugins, s.asPlugin())
	} else {
		r.add(s)
	}
}

func (r *jsonRenderer) finish(summary *Summary) {
	fmt.Fprint(r.out, "\n],\"plugins\":[")
	r.count = 0
	for _, p := range r.plugins {
		r.add(p)
	}
	fmt.Fprintf(r.out, "\n],\"summary\":%s}\n", compact(summary))
}

// jsonLines writes a skill on each line and nothing else.
type jsonLines struct{ out *bufio.Writer }

func newJSONLines(out *bufio.Writer, _ Options) renderer { return jsonLines{out} }

func (r jsonLines) skill(s *Skill) {
	if s.Kind != "" {
		return
	}
	fmt.Fprintf(r.out, "%s\n", compact(struct {
		Schema int `json:"schema"`
		*Skill
	}{Schema, s}))
}

func (jsonLines) finish(*Summary) {}

// An object is a piece of JSON whose shape someone else defines.
type object = map[string]any
