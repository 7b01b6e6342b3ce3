// Package advisories scores a scanner on published vulnerabilities: it checks
// out the commit where each one appeared, and asks whether the scanner saw it.
// Cases are in the case.json format of anshumanbh/sast-benchmark.
package advisories

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/bom"
)

// A Case is one advisory, where it lies in history, and what a scanner should report.
type Case struct {
	SchemaVersion string
	ID            string
	Timeline      struct{ BaselineCommit, VulnerableHead string }
	Expected      struct {
		Class           string   `json:"vulnerabilityClass"`
		MinimumSeverity string   `json:"minimumSeverity"`
		Paths           []string `json:"expectedPaths"`
	} `json:"expectedOutcome"`
}

// Load reads the cases in dir/*/case.json or dir/cases/*/case.json. If any ids
// are given, only those are kept, and each must exist.
func Load(dir string, ids []string) ([]Case, error) {
	if info, err := os.Stat(filepath.Join(dir, "cases")); err == nil && info.IsDir() {
		dir = filepath.Join(dir, "cases")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the cases: %w", err)
	}
	var cases []Case
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name(), "case.json")
		if _, err := os.Stat(name); err != nil {
			continue
		}
		c, err := readCase(name)
		wanted := len(ids) == 0 || slices.Contains(ids, c.ID) || slices.Contains(ids, entry.Name())
		switch {
		case !wanted:
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		default:
			cases = append(cases, c)
		}
	}
	for _, id := range ids {
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.ID == id }) {
			return nil, fmt.Errorf("no case in %s has the id %q", dir, id)
		}
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case in %s: each is a folder that holds a case.json", dir)
	}
	return cases, nil
}

func readCase(name string) (c Case, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(bom.Decode(data), &c); err != nil {
		return c, err
	}
	_, severityErr := analyzer.ParseSeverity(c.Expected.MinimumSeverity)
	switch {
	case c.SchemaVersion != "" && !strings.HasPrefix(c.SchemaVersion, "1."):
		err = fmt.Errorf("schemaVersion is %q, and this skill-ls reads 1.x", c.SchemaVersion)
	case c.ID == "":
		err = errors.New("it has no id")
	case !isCommit(c.Timeline.VulnerableHead):
		err = errors.New("timeline.vulnerableHead is not a commit hash")
	case c.Timeline.BaselineCommit != "" && !isCommit(c.Timeline.BaselineCommit):
		err = errors.New("timeline.baselineCommit is not a commit hash")
	case weaknessesOf(c.Expected.Class) == nil:
		err = fmt.Errorf("expectedOutcome.vulnerabilityClass %q is unknown", c.Expected.Class)
	case severityErr != nil:
		err = fmt.Errorf("expectedOutcome.minimumSeverity: %w", severityErr)
	}
	return c, err
}

// isCommit also keeps a case from handing git an option.
func isCommit(hash string) bool {
	return len(hash) >= 7 && strings.Trim(hash, "0123456789abcdefABCDEF") == ""
}

// weaknessesOf returns the CWE numbers that the benchmark counts as a class.
func weaknessesOf(class string) []int {
	switch class {
	case "abuse":
		return []int{400}
	case "authbypass":
		return []int{287, 289, 306}
	case "brokenauthz":
		return []int{269, 285, 862, 863}
	case "codeexec":
		return []int{20, 94, 95, 96, 829}
	case "commandinjection":
		return []int{20, 77, 78, 184, 367, 426, 441}
	case "pathtraversal":
		return []int{22, 23, 36, 59}
	case "sandboxescape":
		return []int{22, 59, 265, 269, 693}
	case "secretdisclosure":
		return []int{116, 200, 522}
	case "ssrf":
		return []int{918}
	}
	return nil
}
