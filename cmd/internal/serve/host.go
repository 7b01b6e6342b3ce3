// Package serve gives the language server the skills, configuration and stored
// runs that check uses, so that the two agree.
package serve

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/atomicfile"
	"github.com/skill-ls/skill-ls/cmd/internal/workspace"
	"github.com/skill-ls/skill-ls/lsp"
)

const entryName = "SKILL.md"

// A Host is an lsp.Host for this machine's disk.
type Host struct {
	// Runs is as in workspace.Settings.
	Runs func(dir string, skill *analyzer.Skill) *analyzer.ModelRun

	mu       sync.Mutex
	projects map[string]*project
	verdicts sync.Map // of the plugins as they were last analysed, by Dir
}

// Locate implements lsp.Host.
func (h *Host) Locate(editor lsp.Editor, file string) (string, bool) {
	p := h.projectOf(editor, filepath.Dir(file))
	skill, ok := p.Enclosing(file, rootOf(editor, file), func(dir string) bool {
		_, open := editor.Buffers[filepath.Join(dir, entryName)]
		return open
	})
	return filepath.FromSlash(skill.Path), ok && !p.Ignores(skill)
}

// Discover implements lsp.Host.
func (h *Host) Discover(ctx context.Context, editor lsp.Editor, root string) []string {
	// A search cannot be stopped, and the server's exit must not wait for it.
	searched := make(chan workspace.Found, 1)
	go func() { searched <- h.projectOf(editor, root).Find(root) }()
	var found workspace.Found
	select {
	case found = <-searched:
	case <-ctx.Done():
	}
	var dirs []string
	for _, skill := range slices.Concat(found.Plugins, found.Skills) {
		if dir := filepath.FromSlash(skill.Path); rootOf(editor, dir) != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Analyze implements lsp.Host.
func (h *Host) Analyze(editor lsp.Editor, request lsp.Request) (*lsp.Analysis, error) {
	p := h.projectOf(editor, request.Dir)
	skill, ok := p.Enclosing(filepath.Join(request.Dir, entryName), "", nil)
	if !ok {
		return nil, analyzer.ErrNoSkill
	}
	analysis, err := h.analyze(p, p.Surround(skill), editor, request)
	if errors.Is(err, analyzer.ErrNoSkill) {
		return h.analyze(p, p.PluginAt(request.Dir), editor, request)
	}
	return analysis, err
}

// pluginVerdict analyses a skill's plugin only if nothing has yet. The server has
// it analysed again when one of its files changes.
func (h *Host) pluginVerdict(p *project, skill workspace.Skill, editor lsp.Editor) analyzer.Verdict {
	plugin, ok := p.PluginOf(skill)
	if !ok {
		return ""
	}
	if verdict, known := h.verdicts.Load(plugin.Dir); known {
		return verdict.(analyzer.Verdict)
	}
	options := p.Options(plugin)
	options.NoCapabilities = true
	verdict := workspace.VerdictOf(workspace.Analyze(plugin, options, overlayOf(editor, plugin.Path)))
	if plugin.Dir != skill.Dir { // else it changes with every edit of the skill
		h.verdicts.Store(plugin.Dir, verdict)
	}
	return verdict
}

func overlayOf(editor lsp.Editor, dir string) workspace.Overlay {
	overlay := workspace.Overlay{}
	for path, text := range editor.Buffers {
		if name, err := filepath.Rel(dir, path); err == nil {
			overlay[filepath.ToSlash(name)] = text
		}
	}
	return overlay
}

func (h *Host) analyze(p *project, skill workspace.Skill, editor lsp.Editor, request lsp.Request) (*lsp.Analysis, error) {
	overlay := overlayOf(editor, request.Dir)
	if request.Previous != nil && request.Previous.Skill.Plugin != skill.Plugin {
		request.Previous = nil
	}
	var untrusted bool
	analyze := func(previous *analyzer.Result, changed []string) (*analyzer.Result, error) {
		options := p.Options(skill)
		untrusted = options.Policy.Untrusted
		options.Previous, options.Changed, options.NoCapabilities = previous, changed, request.Brief
		options.Policy.Outside, options.PluginVerdict = request.Clashes, h.pluginVerdict(p, skill, editor)
		return workspace.Analyze(skill, options, overlay)
	}
	result, err := analyze(request.Previous, request.Changed)
	if err == nil && request.Previous != nil && filesDiffer(request.Previous.Skill, result.Skill) {
		p.Refresh() // git may ignore a new one
		result, err = analyze(result, nil)
	}
	if err != nil {
		return nil, err
	}
	if skill.Plugin {
		h.verdicts.Store(skill.Dir, result.Grade.Verdict)
	}
	known, _ := p.Known(skill, result)
	for _, i := range known {
		result.Findings[i].Suppressed, result.Findings[i].Reason = true, "it is in the baseline"
	}
	return &lsp.Analysis{Result: result, Lone: skill.Lone, Untrusted: untrusted, Warning: p.warning}, nil
}

func filesDiffer(before, after *analyzer.Skill) bool {
	return !slices.EqualFunc(before.Files, after.Files, func(a, b *analyzer.File) bool { return a.Path == b.Path })
}

// WriteFile implements lsp.Host.
func (h *Host) WriteFile(file string, data []byte) error {
	return atomicfile.Write(file, data, 0o666)
}

// rootOf returns the innermost folder of the workspace that holds path, or "".
func rootOf(editor lsp.Editor, path string) string {
	var innermost string
	for _, root := range editor.Roots {
		if _, inside := below(root, path); (inside || root == path) && len(root) > len(innermost) {
			innermost = root
		}
	}
	return innermost
}

func below(dir, path string) (name string, inside bool) {
	const separator = string(filepath.Separator)
	name, inside = strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(name), inside
}
