package lsp

import (
	"cmp"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/lsp/internal/position"
)

// A snapshot is one skill as of the last edit.
type snapshot struct {
	*Analysis
	dir string
}

// A view is one text file of a snapshot.
type view struct {
	snapshot
	*position.Mapper
	path string
	file *analyzer.File
}

// snapshotOf returns the skill that holds path, which need not be open.
func (s *server) snapshotOf(path string) (snapshot, bool) {
	if path == "" {
		return snapshot{}, false
	}
	if doc := s.documents[path]; doc != nil {
		if sk := s.skills[doc.dir]; sk != nil && sk.analysis != nil && len(sk.analysis.Skill.Files) <= smallSkill {
			sk.relist = true
		}
		s.settle()
		if sk := s.skills[doc.dir]; sk != nil && sk.analysis != nil {
			return snapshot{sk.analysis, sk.dir}, true
		}
		return snapshot{}, false
	}
	editor := s.liveEditor()
	dir, ok := s.host.Locate(editor, path)
	if !ok {
		return snapshot{}, false
	}
	analysis, err := s.host.Analyze(editor, Request{Dir: dir, Brief: true})
	return snapshot{analysis, dir}, err == nil
}

// detailed returns a skill's result with its capabilities.
func (s *server) detailed(skill snapshot) *analyzer.Result {
	known := orZero(s.skills[skill.dir])
	analysis, err := s.host.Analyze(s.liveEditor(), Request{Dir: skill.dir, Previous: known.detailed, Clashes: known.clashes})
	if err != nil {
		return skill.Result
	}
	if known.open {
		s.skills[skill.dir].detailed = analysis.Result
	}
	return analysis.Result
}

// viewOf returns nil unless the URI names a text file of a skill.
func (s *server) viewOf(file uri.URI) *view {
	path := pathOf(file)
	skill, ok := s.snapshotOf(path)
	if !ok {
		return nil
	}
	name, _ := within(skill.dir, path)
	return s.viewIn(skill, name)
}

// viewIn returns nil unless name is a text file of the skill.
func (s *server) viewIn(skill snapshot, name string) *view {
	file := skill.Skill.File(name)
	if file == nil || file.Content != analyzer.Text {
		return nil
	}
	path := skill.pathTo(name)
	return &view{skill, s.mapper(path, file.Text), path, file}
}

func (sn snapshot) pathTo(name string) string { return filepath.Join(sn.dir, filepath.FromSlash(name)) }

func (v *view) isEntry() bool { return v.file == v.Skill.Entry && !v.Skill.Plugin }

// losses returns the signals that cost points at some place in this file.
// They are no findings, so no diagnostic shows where they are.
func (v *view) losses() []analyzer.SignalResult {
	var losses []analyzer.SignalResult
	for _, signal := range v.Signals {
		if signal.Applies && signal.Signal.Points < 0 && signal.Span.Len() > 0 && cmp.Or(signal.Path, v.Skill.Entry.Path) == v.file.Path {
			losses = append(losses, signal)
		}
	}
	return losses
}

// referenceAt returns the reference under the cursor.
func (v *view) referenceAt(at protocol.Position) (analyzer.Reference, bool) {
	offset := v.Offset(at)
	for _, reference := range v.Skill.References() {
		span := reference.Span
		if reference.Anchor != "" {
			span.End += len("#") + len(reference.Anchor)
		}
		if reference.From == v.file.Path && touches(span, offset) {
			return reference, true
		}
	}
	return analyzer.Reference{}, false
}

// touches reports whether a cursor at offset is in span or at its end.
func touches(span analyzer.Span, offset int) bool { return span.Start <= offset && offset <= span.End }

// sharesLine reports whether two ranges have a line in common.
func sharesLine(a, b protocol.Range) bool {
	return a.Start.Line <= b.End.Line && b.Start.Line <= a.End.Line
}
