package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/parallel"
	"github.com/skill-ls/skill-ls/rules"
)

// Clashes returns the findings that arise between skills, by Skill.Dir, for
// Policy.Outside. It reads only each SKILL.md, ahead of the analyses proper, so
// that their reports can be streamed.
func Clashes(ctx context.Context, skills []Skill) (map[string][]analyzer.Finding, error) {
	if skills = withNeighbours(skills); len(skills) == 0 {
		return nil, nil
	}
	headersOnly := &analyzer.Suite{Secrets: rules.Suite().Secrets}
	skipOthers := func(name string, _ bool) string {
		if isEntryName(name) {
			return ""
		}
		return "not needed"
	}
	type listed struct {
		dir     string
		listing rules.Listing
	}
	var dirs []string
	var listings []rules.Listing
	err := parallel.Map(ctx, skills, func(skill Skill) *listed {
		options := analyzer.Options{Suite: headersOnly, Folder: filepath.Base(skill.Dir), Skip: skipOthers, NoCapabilities: true}
		result, err := Analyze(Skill{Dir: skill.Dir}, options, nil)
		if err != nil {
			return nil // the analysis proper will say why
		}
		return &listed{skill.Dir, rules.NewListing(filepath.ToSlash(skill.spelled), result)}
	}, func(l *listed) error {
		if l != nil {
			dirs, listings = append(dirs, l.dir), append(listings, l.listing)
		}
		return nil
	})
	clashes := map[string][]analyzer.Finding{}
	for _, clash := range rules.Compare(listings) {
		dir := dirs[clash.Listing]
		clashes[dir] = append(clashes[dir], clash.Finding)
	}
	return clashes, err
}

// withNeighbours returns the skills that are installed beside another.
func withNeighbours(skills []Skill) []Skill {
	root := func(s Skill) string { return rules.Listing{Dir: filepath.ToSlash(s.spelled)}.InstallRoot() }
	counts := map[string]int{}
	for _, skill := range skills {
		counts[root(skill)]++
	}
	return slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return counts[root(s)] < 2 })
}
