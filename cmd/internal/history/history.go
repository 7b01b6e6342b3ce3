// Package history keeps what earlier audits found: each skill's scores over
// time, its last report, and when each source was last read.
package history

import (
	"io/fs"
	"iter"
	"sync"
	"time"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
)

// A Score is a skill's grade from one time on.
type Score struct {
	Time         time.Time        `json:"time"`
	Grade        string           `json:"grade"`
	Overall      int              `json:"overall"`
	Safety       int              `json:"safety"`
	Quality      int              `json:"quality"`
	Verdict      analyzer.Verdict `json:"verdict"`
	RulesVersion int              `json:"rulesVersion"`
	Commit       string           `json:"commit,omitempty"`
}

// A Source is when a source was last read, and why not since.
type Source struct {
	LastRead time.Time `json:"lastRead,omitzero"`
	Error    string    `json:"error,omitempty"`
}

type skill struct {
	Source       string  `json:"source"`
	Hash         string  `json:"hash"`
	RulesVersion int     `json:"rulesVersion"`
	Scores       []Score `json:"scores"`

	report extent // see pack
	seen   bool   // in this audit
	left   bool   // this audit read its source, and it was not there
}

// A History is an open history file. Several goroutines may use it at once.
type History struct {
	file         string
	rulesVersion int
	now          time.Time
	reports      *spool
	loaded       fs.FileInfo // the file as it was read; nil if there was none

	mu      sync.Mutex
	sources map[string]Source
	noted   map[string]bool   // the sources of this audit
	skills  map[string]*skill // by path
}

// Reuse returns the last report on the skill at path, if its content has that
// hash still and the rules are the same. Otherwise it returns nil.
func (h *History) Reuse(path, hash string) *report.Skill {
	var packed extent
	h.mu.Lock()
	if s := h.skills[path]; s != nil && hash != "" && s.Hash == hash && s.RulesVersion == h.rulesVersion {
		packed = s.report
	}
	h.mu.Unlock()
	r := unpack(h.reports.read(packed))
	if r != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.skills[path].seen = true
	}
	return r
}

// Record stores a new report on content with that hash, which may be unknown.
func (h *History) Record(r *report.Skill, hash string) {
	packed := h.reports.add(pack(r))
	score := Score{h.now, r.Grade, r.Overall, r.Safety, r.Quality, r.Verdict, h.rulesVersion, r.Commit}
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.skills[r.Path]
	if s == nil {
		s = new(skill)
		h.skills[r.Path] = s
	}
	if len(s.Scores) == 0 || s.Hash != hash || !s.Scores[len(s.Scores)-1].same(score) {
		s.Scores = append(s.Scores, score)
	}
	s.Source, s.Hash, s.RulesVersion, s.report, s.seen = r.Source, hash, h.rulesVersion, packed, true
}

func (s Score) same(other Score) bool {
	other.Time, other.Commit = s.Time, s.Commit
	return s == other
}

// Scores returns the scores of the skill at path, oldest first.
func (h *History) Scores(path string) []Score {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.skills[path]; s != nil {
		return s.Scores
	}
	return nil
}

// NoteSource records that a source was read just now or, with a failure, why not.
func (h *History) NoteSource(name, failure string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	source := h.sources[name]
	if source.Error = failure; failure == "" {
		source.LastRead = h.now
	}
	h.sources[name], h.noted[name] = source, true
}

// Source returns what is known of a source.
func (h *History) Source(name string) Source {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sources[name]
}

// LastKnown yields the last reports on those skills of a source that this
// audit has not seen. It must not be called while skills are being recorded.
func (h *History) LastKnown(source string) iter.Seq[*report.Skill] {
	return func(yield func(*report.Skill) bool) {
		for _, s := range h.skills {
			if s.Source != source || s.seen {
				continue
			}
			if r := unpack(h.reports.read(s.report)); r != nil && !yield(r) {
				return
			}
		}
	}
}
