package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/plugin"
	"github.com/skill-ls/skill-ls/analyzer/spelling"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const usualHooks = "hooks/hooks.json"

// claudeEvents are from Claude Code's plugins reference, as of August 2026.
var claudeEvents = []string{
	"SessionStart", "Setup", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PermissionRequest",
	"PermissionDenied", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Notification", "MessageDisplay",
	"SubagentStart", "SubagentStop", "TaskCreated", "TaskCompleted", "Stop", "StopFailure", "TeammateIdle",
	"InstructionsLoaded", "ConfigChange", "CwdChanged", "DirectoryAdded", "FileChanged", "WorktreeCreate",
	"WorktreeRemove", "PreCompact", "PostCompact", "Elicitation", "ElicitationResult", "SessionEnd",
}

// eachClaudeEvent visits the events in the hooks that Claude Code reads, with the name of their file.
func (f *pluginFolder) eachClaudeEvent(visit func(file, root string, event syntax.Field)) {
	each := func(file, root string, events *syntax.Value) {
		if events = cmp.Or(events.Get("hooks"), events); events != nil {
			for _, event := range events.Fields {
				if event.Value.Kind == syntax.YAMLList {
					visit(file, root, event)
				}
			}
		}
	}
	for _, d := range f.written {
		if d.Manifest.Vendor == plugin.Claude {
			each(d.Manifest.Name, d.Plugin, d.Get("hooks"))
		}
	}
	if f.isFor(plugin.Claude) {
		for _, name := range f.components(plugin.Claude, "hooks", usualHooks) {
			if root := f.config(name).Root; root.Get("version") == nil { // which marks the hooks of Cursor and Copilot
				each(name, f.dir, root.Get("hooks"))
			}
		}
	}
}

var hookEventUnknown = &analyzer.Rule{
	ID: "hook-event-unknown", Kind: analyzer.Lint, Family: familyPlugins, Severity: analyzer.Medium,
	Summary: "A hook is registered for an event that Claude Code does not have",
	Why:     "The hook never runs. The names of events are case-sensitive.",
	Remedy:  "Use one of Claude Code's events, such as PreToolUse, PostToolUse, SessionStart or Stop.",
	Hits:    []string{withManifest("", "-- hooks/hooks.json --\n{\"hooks\": {\"postToolUse\": []}}\n")},
	Misses: []string{
		withManifest("", "-- hooks/hooks.json --\n{\"hooks\": {\"PostToolUse\": []}}\n"),
		"-- .cursor-plugin/plugin.json --\n{\"name\": \"sample\", \"hooks\": {\"afterFileEdit\": []}}\n",
	},
	CheckPlugin: onPlugin(func(f *pluginFolder) {
		f.eachClaudeEvent(func(file, _ string, event syntax.Field) {
			if slices.Contains(claudeEvents, event.Key) {
				return
			}
			report := analyzer.Report{
				Path: file, Span: event.KeySpan,
				Message: fmt.Sprintf("Claude Code has no event `%s`, so its hooks never run", event.Key),
			}
			if meant := spelling.Nearest(event.Key, claudeEvents); meant != "" {
				report.Message += fmt.Sprintf("; did you mean `%s`?", meant)
				report.Fixes = []analyzer.Fix{replacement("Change it to "+meant, false, event.KeySpan, strconv.Quote(meant))}
			}
			f.Report(report)
		})
	}),
}

// eachClaudeCommand visits the commands of the hooks that Claude Code reads.
func (f *pluginFolder) eachClaudeCommand(visit func(file, root string, command *syntax.Value)) {
	f.eachClaudeEvent(func(file, root string, event syntax.Field) {
		for _, group := range event.Value.Items {
			for _, hook := range cmp.Or(group.Get("hooks"), &syntax.Value{}).Items {
				if command := hook.Get("command"); command != nil {
					visit(file, root, command)
				}
			}
		}
	})
}

// checkHookPaths reports the hooks that name a bundled file as if they ran in the plugin's folder.
func (f *pluginFolder) checkHookPaths() {
	f.eachClaudeCommand(func(file, root string, command *syntax.Value) {
		if root == "" || substring.Any(command.Text, "PLUGIN_ROOT", "cd ") {
			return
		}
		words := strings.Fields(command.Text)
		for _, word := range words[:min(len(words), 2)] { // a program, or an interpreter's script
			word = strings.Trim(word, `"'`)
			if name, inside := plugin.Join(root, word); inside && path.Ext(word) != "" && f.exists(name) && !f.isFolder(name) {
				f.reportf(file, command.Span,
					"a hook runs in the user's project, where `%s` is not; write ${CLAUDE_PLUGIN_ROOT}/%s", word, path.Clean(word))
			}
		}
	})
}
