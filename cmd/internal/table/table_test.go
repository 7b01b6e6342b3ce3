package table

import (
	"errors"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"tabs", "id\tn\na\t1\nb\n", "a=1 b="},
		{"commas, BOM, CRLF and spaces", "\ufeffID, n\r\n# note\r\n\"a,b\", 1 \r\n", "a,b=1"},
		{"UTF-16", "\xff\xfei\x00d\x00\n\x00a\x00", "a="},
		{"semicolons, CR and empty rows", "id;n\ra,b;1\r;\r \rc;2", "a,b=1 c=2"},
		{"a tab in a comment and a cell", "#\tnote\nid,n\na\tb,1\n", "a\tb=1"},
		{"a sep= line", "sep=|\r\nid|n\r\na,b|1\r\n", "a,b=1"},
		{"empty columns", ",id,n\n,a,1,,\n", "a=1"},
		{"empty", "", `there is no column "id"`},
		{"too many cells", "id\n\na,b\n", "line 3: 2 cells under 1 columns"},
		{"refused row", "id\nbad\n", "line 2: refused"},
	} {
		var got []string
		err := parse([]byte(c.text), []string{"id"}, func(row map[string]string) error {
			if row["id"] == "bad" {
				return errors.New("refused")
			}
			got = append(got, row["id"]+"="+row["n"])
			return nil
		})
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), ": the first line")
			got = []string{cause}
		}
		if text := strings.Join(got, " "); text != c.want {
			t.Errorf("%s: got %q, want %q", c.name, text, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("id\tn\na\t1\n"))
	f.Add([]byte("\xff\xfei\x00d\x00,\x00\"\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = parse(data, []string{"id"}, func(row map[string]string) error {
			if len(row) == 0 {
				t.Error("an empty row")
			}
			return nil
		})
	})
}
