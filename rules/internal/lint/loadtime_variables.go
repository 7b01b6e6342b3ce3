package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/spelling"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/agents"
	"github.com/skill-ls/skill-ls/rules/internal/craft"
)

var variableUnset = &analyzer.Rule{
	ID: "variable-unset", Kind: analyzer.Lint, Family: familyLoadTime, Severity: analyzer.Medium, Points: 2,
	Summary: "No agent sets a variable that the skill relies on",
	Why: "The shell makes it empty, so a path that starts with it starts at the root. " +
		"An agent replaces only its own few placeholders, only in braces, and not those of the body in a hook.",
	Remedy: "Write `${CLAUDE_SKILL_DIR}` or a relative path in the body, and `${CLAUDE_PLUGIN_ROOT}` or " +
		"`${CLAUDE_PROJECT_DIR}` in a hook. For a variable of your own, say how it is set.",
	Hits: []string{
		"Run `python3 ${CLAUDE_SKILL_ROOT}/total.py`.",
		"Run `python3 $CLAUDE_SKILL_DIR/total.py`.",
		"Reach the scripts by `${CLAUDE_SKILL_PATH}`. Run `${CLAUDE_SKILL_PATH}/total.py`.",
		"Run `python3 \"$SKILL_DIR\"/total.py`.",
		"Add up ${ARGUMENTS}.",
		withHook("sh ${CLAUDE_SKILL_DIR}/check.sh"),
		withHook("prettier --write $CLAUDE_FILE_PATH"),
	},
	Misses: []string{
		"Run `python3 ${CLAUDE_SKILL_DIR}/total.py $ARGUMENTS` or `${HERMES_SKILL_DIR}/total.py`.",
		"Set SKILL_DIR to this file's folder, and run `$SKILL_DIR/total.py`.",
		"`$SKILL_DIR` is this file's folder. Run `$SKILL_DIR/total.py`.",
		"Run `${SKILL_DIR:-.}/total.py` on `$HOME/bills` or `$CLAUDE_CONFIG_DIR/bills`.",
		withHook("sh $CLAUDE_PROJECT_DIR/check.sh ${CLAUDE_PLUGIN_ROOT}"),
	},
	CheckSkill: func(p *analyzer.Pass) {
		checkBodyVariables(p)
		for _, command := range hookCommands(headerField(p, "hooks").Value) {
			checkHookVariables(p, command)
		}
	},
}

func withHook(command string) string {
	return withField("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: " + command)
}

const (
	skillDirVariable   = "CLAUDE_SKILL_DIR"
	projectDirVariable = "CLAUDE_PROJECT_DIR"
	pluginRootVariable = "CLAUDE_PLUGIN_ROOT"
	pluginDataVariable = "CLAUDE_PLUGIN_DATA"
)

// placeholders are what some agent replaces in the body, where it stands in braces.
var placeholders = []string{
	skillDirVariable, projectDirVariable, pluginRootVariable, pluginDataVariable, "CLAUDE_SESSION_ID", "CLAUDE_EFFORT",
	"HERMES_SKILL_DIR", "HERMES_SESSION_ID", "KIMI_SKILL_DIR", "KIMI_SESSION_ID", "ZCODE_SKILL_DIR",
}

// A variable is one use of $NAME or ${NAME}. One with a default is none.
type variable struct {
	analyzer.Span
	name       string
	isBraced   bool
	startsPath bool
}

func variablesIn(text string, within analyzer.Span) iter.Seq[variable] {
	return func(yield func(variable) bool) {
		for at := range occurrences(text, within, "$") {
			rest, isBraced := strings.CutPrefix(text[at+1:within.End], "{")
			name := rest[:wordLength(rest)]
			rest = rest[len(name):]
			if isBraced {
				var isClosed bool
				rest, isClosed = strings.CutPrefix(rest, "}")
				if !isClosed {
					continue
				}
			}
			v := variable{analyzer.Span{Start: at, End: within.End - len(rest)}, name, isBraced, false}
			v.startsPath = strings.HasPrefix(strings.TrimPrefix(rest, `"`), "/")
			if name != "" && !yield(v) {
				return
			}
		}
	}
}

var (
	skillFolderName = lazyRegexp(
		`^(?:(CLAUDE|CODEX|CURSOR|COPILOT|GEMINI|HERMES|KIMI|OPENCLAW|OPENCODE|ZCODE|AGENT|THIS|CURRENT)_(?:CODE_)?)?` +
			`SKILL_?(?:BASE_)?(?:DIR|DIRECTORY|ROOT|PATH|FOLDER|HOME|BASE)$|^CLAUDE_SKILLS_(?:DIR|ROOT|PATH)$`)
	pluginFolderName  = lazyRegexp(`^CLAUDE_(?:CODE_)?PLUGINS?_(?:DIR|ROOT|PATH|HOME)$`)
	projectFolderName = lazyRegexp(`^CLAUDE_(?:CODE_)?(?:PROJECT|WORKSPACE|WORKING)_(?:DIR|ROOT|PATH)$`)
	// A hook gets these as JSON on its standard input.
	hookInputName = lazyRegexp(`^(?:CLAUDE_)?TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE)(?:_\w+)?$|` +
		`^CLAUDE_(?:FILE_PATHS?|MODEL)$|^ARGUMENTS$`)
)

// placeholderFor returns the placeholder that a name is, or was meant to be, or "".
func placeholderFor(name string) string {
	switch {
	case slices.Contains(placeholders, name):
		return name
	case !substring.Any(name, "SKIL", "CLAU"):
		return ""
	case skillFolderName().MatchString(name):
		if maker, _, _ := strings.Cut(name, "_"); slices.Contains(placeholders, maker+"_SKILL_DIR") {
			return maker + "_SKILL_DIR"
		}
		return skillDirVariable
	case pluginFolderName().MatchString(name):
		return pluginRootVariable
	case projectFolderName().MatchString(name):
		return projectDirVariable
	}
	return spelling.Nearest(name, placeholders)
}

func checkBodyVariables(p *analyzer.Pass) {
	text, contexts := p.File.Text, contextFinder{file: p.File}
	explained := map[string]bool{}
	for v := range variablesIn(text, craft.Body(p.File)) {
		meant, fault := faultOfVariable(p, v)
		if fault == "" || isSetting(text, v, contexts.at(v.Start)) {
			continue
		}
		if _, known := explained[v.name]; !known {
			explained[v.name] = isExplained(p.File, v.name)
		}
		if explained[v.name] {
			continue
		}
		p.Report(analyzer.Report{
			Span:    v.Span,
			Message: fmt.Sprintf("%s; write `%s`", fmt.Sprintf(fault, v.In(text)), meant),
			Fixes:   []analyzer.Fix{replacement("Write "+meant, false, v.Span, meant)},
		})
	}
}

// faultOfVariable returns what to write instead, and a format that says why.
func faultOfVariable(p *analyzer.Pass, v variable) (instead, fault string) {
	const arguments = "ARGUMENTS"
	if strings.HasPrefix(v.name, "AR") && spelling.Nearest(v.name, []string{arguments}) != "" {
		if v.name == arguments && !v.isBraced || v.name != strings.ToUpper(v.name) {
			return "", ""
		}
		return "$" + arguments, "no agent replaces `%s`"
	}
	meant := placeholderFor(v.name)
	switch {
	case meant == "" || !v.startsPath && !strings.Contains(meant, "SESSION"):
		return "", ""
	case meant == pluginRootVariable && len(p.Skill.InstallPaths) > 0:
		return "${" + skillDirVariable + "}", "`%s` is set only in a plugin, and this skill is in none"
	case meant != v.name && isForOtherAgents(p) && meant == skillDirVariable:
		instead = "{baseDir}"
		if p.Skill.Hermes {
			instead = "${HERMES_SKILL_DIR}"
		}
		return instead, "no agent sets `%s`"
	case meant != v.name:
		return "${" + meant + "}", "no agent sets `%s`"
	case !v.isBraced && meant != projectDirVariable: // that one is mostly in the text of a hook
		return "${" + meant + "}", "`%s` is replaced only in braces, and is empty in the shell"
	}
	return "", ""
}

// isSetting reports whether a variable stands in a sample of some settings file.
func isSetting(text string, v variable, in markdownContext) bool {
	before, _ := nearby(text, v.Span)
	return isOneOf(in.block.Label, "json", "jsonc", "yaml", "yml", "toml") || strings.Contains(before, `"command"`)
}

// isExplained reports whether the skill sets a variable or speaks of it, which
// it does wherever the name is assigned, or stands alone in prose.
func isExplained(file *analyzer.File, name string) bool {
	text, contexts := file.Text, contextFinder{file: file}
	for at := range occurrences(text, analyzer.Span{End: len(text)}, name) {
		before, after := nearby(text, analyzer.Span{Start: at, End: at + len(name)})
		if wordLength(after) > 0 || wordLength(before[max(0, len(before)-1):]) > 0 {
			continue
		}
		in, rest := contexts.at(at), strings.TrimLeft(after, `}"`)
		isUse := strings.HasSuffix(strings.TrimSuffix(before, "{"), "$")
		standsAlone := in.span.Len() > 0 && in.code.Len() <= len(name+"${}/") ||
			!in.isCode() && !strings.HasPrefix(rest, "/")
		isComment := strings.HasPrefix(strings.TrimSpace(before), "#")
		isArguments := strings.HasPrefix(name, "AR")
		// To speak of a variable in Claude's name is to believe that Claude Code sets it.
		isSpokenOf := (standsAlone || isComment) && !isArguments && !strings.HasPrefix(name, "CLAUDE_")
		if !isUse || isSpokenOf || strings.HasPrefix(strings.TrimSpace(rest), "=") {
			return true
		}
	}
	return false
}

// hookCommands returns the commands and arguments in the hooks field.
func hookCommands(hooks *syntax.Value) (commands []*syntax.Value) {
	for _, event := range agents.Fields(hooks) {
		for _, group := range event.Value.Items {
			handlers := []*syntax.Value{group}
			if list := group.Get("hooks"); list != nil {
				handlers = list.Items
			}
			for _, handler := range handlers {
				for _, key := range []string{"command", "args"} {
					if value := handler.Get(key); value != nil {
						commands = append(commands, value)
					}
				}
			}
		}
	}
	return commands
}

func checkHookVariables(p *analyzer.Pass, command *syntax.Value) {
	text := p.File.Text
	for v := range variablesIn(text, command.Span) {
		meant := placeholderFor(v.name)
		report := analyzer.Report{Span: v.Span, Agents: []string{"claude-code"}}
		instead := "${" + meant + "}"
		switch {
		case strings.Contains(command.In(text), v.name+"="):
			continue
		case hookInputName().MatchString(v.name) || meant == "CLAUDE_SESSION_ID":
			report.Message = fmt.Sprintf("`%s` is empty in a hook; read the JSON on the standard input", v.In(text))
			p.Report(report)
			continue
		case strings.HasSuffix(meant, "_SKILL_DIR"):
			instead = skillFolderInHook(p.Skill)
		case meant == "" || meant == v.name:
			continue
		}
		report.Message = fmt.Sprintf("`%s` is empty in a hook; write `%s`", v.In(text), instead)
		report.Fixes = []analyzer.Fix{replacement("Write "+instead, false, v.Span, instead)}
		p.Report(report)
	}
}

// skillFolderInHook takes a skill that lies in no agent's folder for part of a plugin.
func skillFolderInHook(skill *analyzer.Skill) string {
	if len(skill.InstallPaths) == 0 {
		return "${" + pluginRootVariable + "}/skills/" + skill.Folder
	}
	if rest, isPersonal := strings.CutPrefix(skill.InstallPaths[0], "~"); isPersonal {
		return "${HOME}" + rest
	}
	return "${" + projectDirVariable + "}/" + skill.InstallPaths[0]
}
