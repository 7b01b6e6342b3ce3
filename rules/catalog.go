package rules

import (
	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/lint"
)

// A Listing is what an agent sees of a skill before using it.
type Listing struct {
	Dir string // the folder, as an absolute path with slashes

	listing lint.Listing
}

// NewListing keeps the little of a result that Compare needs.
func NewListing(dir string, result *analyzer.Result) Listing {
	return Listing{dir, lint.NewListing(dir, result)}
}

// InstallRoot returns the folder that an agent would be pointed at: the skill's
// parent, or the skills folder above a category. It needs only Dir. Compare
// finds nothing between skills with different roots.
func (l Listing) InstallRoot() string { return lint.Listing{Dir: l.Dir}.InstallRoot() }

// A Clash is a finding that arises between skills. It costs no points.
type Clash struct {
	Listing    int // an index into the listings that were compared
	Finding    analyzer.Finding
	Start, End analyzer.Position
}

// Compare finds duplicate names, confusable descriptions and overfull listings
// among skills that are installed side by side. Clashes come in the order of
// their listings.
func Compare(listings []Listing) []Clash {
	compared := make([]lint.Listing, len(listings))
	for i, l := range listings {
		compared[i] = l.listing
		compared[i].Dir = l.Dir
	}
	var clashes []Clash
	for _, clash := range lint.Compare(compared, Suite().Display) {
		clashes = append(clashes, Clash(clash))
	}
	return clashes
}
