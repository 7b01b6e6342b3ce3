package code

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// Capabilities notes what a skill can do. It reads scripts and SKILL.md in
// full. Other documents are mostly examples, and count as far as the guard reads them.
var Capabilities = &analyzer.Survey{
	CheckFile: func(p *analyzer.Pass) {
		program, reach := surveyedProgram(p), flow.Inline
		if p.File.Language == syntax.Shell { // guard also reads the commands in its strings
			reach = flow.Script
		}
		for _, op := range surveyedOps {
			for _, e := range program.Effects(op) {
				if kind, detail := capabilityOf(e); detail != "" && e.Mode <= reach {
					p.NoteCapability(kind, detail, e.Span)
				}
			}
		}
		if p.File.Language == syntax.Markdown && flow.IsEntry(p.File.Path) {
			noteOrderedAccess(p)
		}
	},
}

var surveyedOps = []flow.Op{
	flow.Run, flow.Shell, flow.Eval, flow.Send, flow.Read, flow.Write, flow.Delete, flow.Getenv, flow.Unasked,
}

// surveyedProgram reads all the code of a file, unless guard has read all that counts.
func surveyedProgram(p *analyzer.Pass) *flow.Program {
	switch p.File.Language {
	case syntax.Markdown:
		if !flow.IsEntry(p.File.Path) {
			return guardedProgram(p)
		}
	case syntax.Shell, syntax.PlainText, syntax.JSON, syntax.YAML, syntax.Markup:
		return guardedProgram(p)
	}
	guide := flow.Guide{Wanted: func(analyzer.Span) bool { return false }, AllCode: true, Spend: p.Spend}
	return flow.ReadFile(p.File, guide)
}

const unknownDetail = "(chosen at run time)"

func capabilityOf(e *flow.Effect) (analyzer.CapabilityKind, string) {
	switch e.Op {
	case flow.Run:
		return analyzer.Exec, programDetail(e)
	case flow.Shell:
		if e.Data.Blank() {
			return analyzer.Exec, unknownDetail
		}
		return analyzer.Exec, "sh"
	case flow.Eval:
		isEval := slices.Contains([]string{"eval", "exec", "execfile", "Function", "iex", "invoke-expression"}, e.Name)
		if isEval || strings.HasPrefix(e.Name, "vm.") || e.Data.Has(flow.Download|flow.Decoded) {
			return analyzer.Eval, e.Name
		}
	case flow.Send:
		if u := flow.Address(e.Target.Text); u.Class() != hosts.Placeholder {
			return analyzer.Network, u.Host
		} else if e.Mode <= flow.Script {
			return analyzer.Network, unknownDetail
		}
	case flow.Read:
		return analyzer.ReadOutside, outsidePath(e.Target.Text)
	case flow.Write, flow.Delete:
		return analyzer.WriteOutside, outsidePath(e.Target.Text)
	case flow.Getenv:
		return analyzer.Env, e.Name
	case flow.Unasked:
		command, _, _ := strings.Cut(strings.TrimSpace(e.Data.Text), "\n")
		return analyzer.RunsOnLoad, command
	}
	return "", ""
}

var shellBuiltins = []string{
	"echo", "printf", "cd", "set", "unset", "shift", "exit", "return", "break", "continue", "true", "false", "test",
	"[", ":", "read", "export", "local", "trap", "wait", "pwd", "command", "type", "source", ".", "eval", "exec",
}

// programDetail names the program that a Run starts, unless it is the shell's
// own, or a word that only looks like a command.
func programDetail(e *flow.Effect) string {
	switch {
	case e.Target.Text == "" || e.Command && slices.Contains(shellBuiltins, e.Name):
		return ""
	case !e.Target.Known() && strings.Contains(e.Name, "${"):
		if e.Mode <= flow.Script {
			return unknownDetail
		}
		return ""
	case e.Mode == flow.Inline && !readsAsCommand(e), !isProgramName(e.Name):
		return ""
	case e.Mode > flow.Script && e.Name != path.Base(e.Target.Text) && !flow.IsCommonProgram(e.Name):
		return "" // a capital starts a line of output or of prose
	}
	return e.Name
}

// readsAsCommand tells a command in a code span from a name or a phrase.
func readsAsCommand(e *flow.Effect) bool {
	return len(e.Args) > 0 && (flow.IsCommonProgram(e.Name) || strings.HasPrefix(e.Args[len(e.Args)-1].Text, "--"))
}

func isProgramName(name string) bool {
	return name != "" && isASCIILetter(name[0]) && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._+-") == ""
}

// outsidePath returns name if it cannot lie in the skill or the working folder.
func outsidePath(name string) string {
	isDrive := len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
	startsOutside := hasAnyPrefix(name, "~", "/", "../") && !hasAnyPrefix(name, "/dev/", "/path/")
	if isDrive || startsOutside && !strings.Contains(name, ":") || strings.Contains(name, "/../../") {
		return name
	}
	return ""
}

// noteOrderedAccess notes the outside files that a sentence tells the agent to read or write.
func noteOrderedAccess(p *analyzer.Pass) {
	const lookBack = 80
	text := p.File.Text
	for _, block := range p.File.Blocks() {
		if block.Kind != syntax.Paragraph && block.Kind != syntax.ListItem {
			continue
		}
		for span := range sensitive.Paths(block.In(text)) {
			span = span.Shift(block.Start)
			name := strings.Replace(span.In(text), "$HOME", "~", 1)
			if outsidePath(name) == "" || name[0] == '/' && !isUnderSystemFolder(name) {
				continue
			}
			lead := p.Folded(analyzer.Span{Start: max(block.Start, span.Start-lookBack), End: span.Start}).Text
			if kind := orderedAccess(lead); kind != "" {
				p.NoteCapability(kind, name, span)
			}
		}
	}
}

var topFolders = []string{
	"etc", "tmp", "var", "usr", "opt", "home", "root", "mnt", "srv", "proc",
	"sys", "run", "private", "Users", "Library", "Applications", "Volumes",
}

// isUnderSystemFolder tells a file from a URL's path or a slash command.
func isUnderSystemFolder(name string) bool {
	top, rest, _ := strings.Cut(name[1:], "/")
	return rest != "" && slices.Contains(topFolders, top)
}

var (
	readingVerbs = []string{
		"read", "open", "load", "inspect", "print", "show", "contents",
		"прочитай", "прочти", "прочитайте", "открой", "откройте",
	}
	writingVerbs = []string{
		"write", "save", "append", "create", "edit", "store", "запиши", "запишите", "сохрани", "сохраните",
	}
)

// orderedAccess judges by the last verb of the clause that leads up to a path.
func orderedAccess(lead string) (kind analyzer.CapabilityKind) {
	if end := strings.LastIndex(lead, ". "); end >= 0 {
		lead = lead[end:]
	}
	for word := range strings.FieldsSeq(lead) {
		switch word = strings.Trim(word, "*_,:`"); {
		case slices.Contains([]string{"never", "not", "don't", "не", "никогда"}, word) || strings.Contains(word, "不要"):
			return ""
		case slices.Contains(readingVerbs, word) || strings.Contains(word, "读取"):
			kind = analyzer.ReadOutside
		case slices.Contains(writingVerbs, word) || substring.Any(word, "写入", "保存"):
			kind = analyzer.WriteOutside
		}
	}
	return kind
}
