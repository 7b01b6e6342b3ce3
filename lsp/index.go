package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules"
)

// An index keeps up with the skills that have no file open. It runs one job at
// a time in the background, so no edit waits for it. A job shares nothing with
// the server: it reports by sending functions for the server to run.
type index struct {
	rescan  bool            // skills may have come or gone
	stale   map[string]bool // folders to analyse again
	compare bool            // some listing has changed

	found    map[string]bool // the skills under the workspace's roots
	busy     bool
	reports  chan func()
	worker   sync.WaitGroup
	progress progress
}

// advanceIndex starts the next job, if there is one and none is running.
func (s *server) advanceIndex(ctx context.Context) {
	switch {
	case s.index.busy:
	case s.index.rescan:
		s.index.rescan = false
		s.startJob(ctx, s.discoverJob())
	case len(s.index.stale) > 0:
		s.startJob(ctx, s.analyzeJob())
	case s.index.compare:
		s.index.compare = false
		s.startJob(ctx, s.compareJob())
	default:
		s.endProgress()
		s.answerParked()
	}
}

type job func(ctx context.Context, report func(func()))

func (s *server) startJob(ctx context.Context, work job) {
	report := func(apply func()) {
		select {
		case s.index.reports <- apply:
		case <-ctx.Done():
		}
	}
	s.index.busy = true
	s.index.worker.Go(func() {
		s.guard(func() { work(ctx, report) })
		report(func() { s.index.busy = false })
	})
}

func (s *server) answerParked() {
	for _, call := range s.parked {
		s.reply(call)
	}
	s.parked = nil
}

func (s *server) discoverJob() job {
	editor := s.editor()
	return func(ctx context.Context, report func(func())) {
		modified := map[string]time.Time{}
		for _, root := range editor.Roots {
			for _, dir := range s.host.Discover(ctx, editor, root) {
				modified[dir] = entryTime(dir)
			}
		}
		report(func() { s.setFound(modified) })
	}
}

func (s *server) setFound(modified map[string]time.Time) {
	s.index.found = make(map[string]bool, len(modified))
	for dir, when := range modified {
		s.index.found[dir] = true
		if sk := s.skills[dir]; sk == nil || !sk.open && !sk.modified.Equal(when) {
			s.index.stale[dir] = true
		}
	}
	for dir, sk := range s.skills {
		if !sk.open && !s.index.found[dir] {
			s.forget(sk)
		}
	}
}

func entryTime(dir string) time.Time {
	info, err := os.Stat(filepath.Join(dir, entryName))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (s *server) analyzeJob() job {
	editor, shown := s.editor(), s.settings.Diagnostics.Scope == scopeWorkspace
	var requests []Request
	for _, dir := range slices.Sorted(maps.Keys(s.index.stale)) {
		if s.indexes(dir) {
			requests = append(requests, Request{Dir: dir, Clashes: orZero(s.skills[dir]).clashes, Brief: true})
		}
	}
	clear(s.index.stale)
	return func(ctx context.Context, report func(func())) {
		for i, request := range requests {
			if ctx.Err() != nil {
				return
			}
			var read digest
			s.guard(func() {
				modified := entryTime(request.Dir)
				if analysis, err := s.host.Analyze(editor, request); err == nil {
					read = newDigest(request.Dir, analysis.Result, shown)
					read.modified = modified
				}
			})
			report(func() {
				s.setIndexed(request.Dir, read)
				s.reportProgress(i+1, len(requests))
			})
		}
	}
}

// indexes reports whether it falls to the index to analyse a folder.
func (s *server) indexes(dir string) bool {
	return s.index.found[dir] && (s.skills[dir] == nil || !s.skills[dir].open)
}

func (s *server) setIndexed(dir string, read digest) {
	if !s.indexes(dir) {
		return
	}
	sk := s.skillAt(dir)
	if s.setDigest(sk, read); !sk.known() && read.verdict == "" {
		s.forget(sk)
	}
}

func (s *server) compareJob() job {
	var skills []*skill
	var listings []rules.Listing
	for _, dir := range slices.Sorted(maps.Keys(s.skills)) {
		if sk := s.skills[dir]; sk.known() {
			skills, listings = append(skills, sk), append(listings, sk.listing)
		}
	}
	return func(_ context.Context, report func(func())) {
		clashes := make([][]analyzer.Finding, len(listings))
		for _, clash := range rules.Compare(listings) {
			clashes[clash.Listing] = append(clashes[clash.Listing], clash.Finding)
		}
		report(func() {
			for i, sk := range skills {
				if len(clashes[i]) == 0 || reflect.DeepEqual(sk.listing, listings[i]) {
					s.setClashes(sk, clashes[i])
				}
			}
		})
	}
}
