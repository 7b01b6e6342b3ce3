package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules"
)

// smallSkill is the number of files up to which listing a folder is so cheap
// that every edit does it. Larger skills wait for the client or for a poll to
// tell of changes on disk.
const smallSkill = 100

// A skill is what the server knows about one folder.
type skill struct {
	dir string
	digest
	clashes []analyzer.Finding // with other skills; their spans are those of listing

	// These are set only while one of its files is open.
	open     bool
	analysis *Analysis
	detailed *analyzer.Result // the last one with capabilities, which only a hover pays for
	changed  []string         // edited since analysis
	relist   bool             // anything on disk may have changed
	typing   bool             // it was edited since the last poll
	afresh   bool             // analysis was made with other settings
}

// A digest is the little of an analysis that is kept for every skill.
type digest struct {
	summary  summary
	verdict  analyzer.Verdict // set in place of summary and listing for a plugin
	listing  rules.Listing
	name     protocol.Range
	modified time.Time         // of SKILL.md, when the index read it
	problems map[string]*sheet // by path; nil unless they are shown
}

func (sk *skill) known() bool { return sk.summary.URI != "" }

// locateDocuments finds each document's skill, and so which skills are open.
func (s *server) locateDocuments() {
	s.relocate = false
	editor, open := s.liveEditor(), map[string]bool{}
	for _, doc := range s.documents {
		dir, ok := s.host.Locate(editor, doc.path)
		if doc.dir = ""; ok {
			doc.dir, open[dir] = dir, true
		}
	}
	s.active = slices.DeleteFunc(s.active, func(sk *skill) bool {
		if !open[sk.dir] {
			s.closeSkill(sk)
		}
		return !open[sk.dir]
	})
	for dir := range open {
		if sk := s.skillAt(dir); !sk.open {
			sk.open, sk.relist = true, true
			s.active = append(s.active, sk)
		}
	}
}

func (s *server) skillAt(dir string) *skill {
	if s.skills[dir] == nil {
		s.skills[dir] = &skill{dir: dir}
	}
	return s.skills[dir]
}

func (s *server) closeSkill(sk *skill) {
	s.touch(sk)
	sk.open, sk.analysis, sk.detailed, sk.changed = false, nil, nil, nil
	if s.settings.Diagnostics.Scope == scopeOpen {
		sk.problems = nil
	}
	if s.index.found[sk.dir] {
		s.index.stale[sk.dir] = true // what was not saved no longer counts
	} else {
		s.forget(sk)
	}
}

// forget drops what is known of a folder that is no longer a skill of the
// workspace.
func (s *server) forget(sk *skill) {
	s.setDigest(sk, digest{})
	if sk.analysis = nil; !sk.open {
		delete(s.skills, sk.dir)
	}
}

func (s *server) reanalyze(sk *skill) {
	request := Request{Dir: sk.dir, Clashes: sk.clashes, Brief: true}
	if sk.analysis != nil && !sk.afresh {
		request.Previous = sk.analysis.Result
		if !sk.relist && len(request.Previous.Skill.Files) > smallSkill {
			request.Changed = sk.changed
		}
	}
	sk.changed, sk.relist, sk.afresh = nil, false, false
	analysis, err := s.host.Analyze(s.liveEditor(), request)
	if err != nil {
		if !errors.Is(err, analyzer.ErrNoSkill) && !errors.Is(err, fs.ErrNotExist) {
			s.warn(fmt.Sprintf("The skill in %s was not checked: %v.", sk.dir, err))
		}
		s.forget(sk)
		return
	}
	s.warn(analysis.Warning)
	sk.analysis = analysis
	s.setDigest(sk, newDigest(sk.dir, analysis.Result, true))
}

func newDigest(dir string, result *analyzer.Result, shown bool) digest {
	d := digest{verdict: result.Grade.Verdict}
	if !result.Skill.Plugin {
		d = digest{summary: summarize(dir, result), listing: rules.NewListing(filepath.ToSlash(dir), result), name: nameRange(result.Skill.Entry)}
	}
	if shown {
		d.problems = newSheets(dir, result)
	}
	return d
}

func (s *server) setDigest(sk *skill, next digest) {
	previous := sk.digest
	sk.digest = next
	if !reflect.DeepEqual(previous.summary, next.summary) {
		s.news.record(previous.summary, next.summary)
		s.news.redraw = s.news.redraw || sk.open && previous.summary.URI != ""
	}
	if cmp.Or(previous.verdict, analyzer.OK) != cmp.Or(next.verdict, analyzer.OK) {
		s.regrade(sk.dir)
	}
	if !reflect.DeepEqual(previous.listing, next.listing) {
		s.index.compare = true
		s.setClashes(sk, nil) // their places are those of another text
	}
	for path, sheet := range previous.problems {
		if !sheet.equal(next.problems[path]) {
			s.touched[path] = true
		}
	}
	for path := range next.problems {
		if previous.problems[path] == nil {
			s.touched[path] = true
		}
	}
}

// regrade has the skills of a plugin analysed again, since its verdict caps theirs.
func (s *server) regrade(plugin string) {
	for dir, sk := range s.skills {
		if _, inside := within(plugin, dir); !inside || !sk.known() {
			continue
		} else if sk.open {
			sk.relist = true
		} else {
			s.index.stale[dir] = true
		}
	}
}

// setClashes has a skill analysed again if its findings are shown and these
// change them.
func (s *server) setClashes(sk *skill, clashes []analyzer.Finding) {
	if reflect.DeepEqual(sk.clashes, clashes) {
		return
	}
	sk.clashes = clashes
	if sk.analysis != nil {
		sk.changed = append(sk.changed, sk.analysis.Skill.Entry.Path)
	} else if sk.problems != nil {
		s.index.stale[sk.dir] = true
	}
}

// touch has all of a skill's diagnostics compared with those published.
func (s *server) touch(sk *skill) {
	for path := range sk.problems {
		s.touched[path] = true
	}
}
