package lsp

import (
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		if path := pathOf(change.URI); path != "" {
			s.changedOnDisk(path)
			s.changedSetup(path)
			s.index.rescan = s.index.rescan || change.Type != protocol.FileChangeTypeChanged && s.mayHoldSkills(path)
		}
	}
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) {
	for _, file := range params.Files {
		for _, path := range []string{pathOf(uri.URI(file.OldURI)), pathOf(uri.URI(file.NewURI))} {
			if path != "" {
				s.changedOnDisk(path)
				s.index.rescan = s.index.rescan || s.mayHoldSkills(path)
			}
		}
	}
}

// mayHoldSkills reports whether path is, or was, a folder with skills in it.
// Clients send one event for a folder that comes or goes as a whole.
func (s *server) mayHoldSkills(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	for dir := range s.skills {
		if _, ok := within(path, dir); ok {
			return true
		}
	}
	return false
}

// changedOnDisk has every skill that holds path read again.
func (s *server) changedOnDisk(path string) {
	s.relocate = true
	if doc := s.documents[path]; doc != nil {
		s.rereadForm(doc)
	}
	for dir := range ancestors(path) {
		if sk := s.skills[dir]; sk != nil && sk.open {
			sk.relist = true
		} else if s.index.found[dir] {
			s.index.stale[dir] = true
		}
	}
	if name := filepath.Base(path); name == "plugin.json" || name == "marketplace.json" {
		s.index.rescan = true
	}
	if isEntry(path) && s.skills[filepath.Dir(path)] == nil && s.documents[path] == nil {
		s.index.rescan = true
	}
}

// changedSetup starts afresh if path is a file that governs other files.
func (s *server) changedSetup(path string) {
	if name := filepath.Base(path); name == ".skill-ls.yaml" || name == ".gitignore" {
		s.invalidate()
	}
}

func (s *server) rereadForm(doc *document) {
	if doc.form.update(doc.path) {
		s.store(doc)
	}
}

// pollDisk has open skills listed again, but for those being typed in. They
// take turns, so that an edit never waits for many.
func (s *server) pollDisk() {
	const perPoll = 8
	for _, doc := range s.documents {
		s.relocate = true
		s.rereadForm(doc)
	}
	turn := min(len(s.active), perPoll)
	for _, sk := range s.active[:turn] {
		sk.relist, sk.typing = sk.relist || !sk.typing, false
	}
	s.active = slices.Concat(s.active[turn:], s.active[:turn])
}

// invalidate drops every result, after a change that may affect them all.
func (s *server) invalidate() {
	s.host.Reload()
	for dir := range s.index.found { // also those that a running job has yet to report
		s.index.stale[dir] = true
	}
	for _, sk := range s.active {
		sk.relist, sk.afresh, sk.detailed = true, true, nil
	}
	for _, sk := range s.skills {
		s.touch(sk)
	}
	for _, doc := range s.documents {
		doc.unchecked = true
	}
	s.relocate, s.index.rescan, s.index.compare = true, true, true
}
