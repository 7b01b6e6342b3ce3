package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/bom"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
	"github.com/skill-ls/skill-ls/cmd/internal/table"
)

// Popularity holds the user's figures, by a skill's path, name or source.
type Popularity map[string]report.Popularity

// ReadPopularity reads a table or, from a .json file, an object of figures by skill.
func ReadPopularity(file string) (Popularity, error) {
	popularity := Popularity{}
	if !strings.EqualFold(filepath.Ext(file), ".json") {
		return popularity, table.Read(file, nil, popularity.addRow)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bom.Reader(bytes.NewReader(data)))
	decoder.DisallowUnknownFields()
	var figures map[string]struct{ Downloads, Installs, Stars float64 } // data frames write 12000.0
	if err := decoder.Decode(&figures); err != nil {
		return nil, fmt.Errorf(`%s must be like {"skills/pdf": {"downloads": 10, "installs": 5, "stars": 1}}: %w`, file, err)
	}
	for skill, f := range figures {
		for _, n := range [...]float64{f.Downloads, f.Installs, f.Stars} {
			if !isCount(n) {
				return nil, fmt.Errorf("%s: %q has %v, which is not a count", file, skill, n)
			}
		}
		popularity[skill] = report.Popularity{
			Downloads: uint64(f.Downloads), Installs: uint64(f.Installs), Stars: uint64(f.Stars),
		}
	}
	return popularity, nil
}

func (p Popularity) addRow(row map[string]string) error {
	skill := cmp.Or(row["skill"], row["path"], row["name"])
	if skill == "" {
		return errors.New("no skill is named: the columns are skill, and any of downloads, installs and stars")
	}
	var counts [3]uint64
	counted := false
	for i, column := range [...]string{"downloads", "installs", "stars"} {
		_, has := row[column]
		counted = counted || has
		var ok bool
		if counts[i], ok = parseCount(cmp.Or(row[column], "0")); !ok {
			return fmt.Errorf("%s is %q, which is not a count", column, row[column])
		}
	}
	if !counted && len(row) > 1 {
		return errors.New("no column is named downloads, installs or stars")
	}
	skill = strings.TrimPrefix(strings.TrimSuffix(skill, "/"), "./")
	p[skill] = report.Popularity{Downloads: counts[0], Installs: counts[1], Stars: counts[2]}
	return nil
}

// Of returns the figures under the longest ending of the skill's path, or else
// under its name, or else under its source. Without any, the skill keeps those that it has.
func (p Popularity) Of(s *report.Skill) report.Popularity {
	for rest, more := s.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
		if figures, ok := p[rest]; ok {
			return figures
		}
	}
	if figures, ok := p[s.Name]; ok {
		return figures
	}
	if figures, ok := p[s.Source]; ok {
		return figures
	}
	return s.Popularity
}
