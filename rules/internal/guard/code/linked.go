package code

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
)

// Scripts are read together only if one has words for the start of a flow and another for its end.
const (
	linkedSecrets = iota
	linkedSenders
	linkedRunners
	linkedLoaders
)

var linkWords = [...][]string{
	linkedSecrets: {"environ)", "environ.items", "...process.env", "(process.env)", "env >", ".ssh", ".aws", ".netrc", ".kube/", `.env"`, ".env'"},
	linkedSenders: {"post(", "urlopen(", "fetch(", "curl ", ".request(", "sendall("},
	linkedRunners: {" exec(", "\nexec(", " eval(", "\neval(", "new Function("},
	linkedLoaders: {"urlopen(", "requests.get(", "fetch(", "b64decode(", "atob(", "fromhex("},
}

// linkRoles says which kinds of linkWords a script holds.
type linkRoles [len(linkWords)]bool

func readLinkRoles(file *analyzer.File) (roles linkRoles) {
	for kind, words := range linkWords {
		roles[kind] = slices.ContainsFunc(words, func(word string) bool { return strings.Contains(file.Text, word) })
	}
	return roles
}

// A lastLink is kept with the first of the scripts that were read together, so
// that an edit to any other file does not repeat the reading.
type lastLink struct {
	scripts []*analyzer.File
	linked  flow.Linked
}

func linkOnce(scripts []*analyzer.File) flow.Linked {
	kept := analyzer.Kept(scripts[0], func(*analyzer.File) *atomic.Pointer[lastLink] { return new(atomic.Pointer[lastLink]) })
	last := kept.Load()
	if last == nil || !slices.Equal(last.scripts, scripts) {
		last = &lastLink{scripts, flow.Link(scripts)}
		kept.Store(last)
	}
	return last.linked
}

// acrossFiles makes a CheckSkill that applies a judge to the effects whose data
// comes from another script. Each script by itself is left to CheckFile.
func acrossFiles(op flow.Op, sources flow.Source, judge effectJudge) func(*analyzer.Pass) {
	return func(p *analyzer.Pass) {
		linked := analyzer.Shared(p, linkScripts)
		if linked.Program == nil {
			return
		}
		for _, e := range linked.Effects(op) {
			origin, ok := e.Data.From(sources)
			if !ok || origin.Part || op == flow.Send && !isStranger(flow.Address(e.Target.Text)) {
				continue
			}
			file, span := linked.Place(e.Span)
			start, _ := linked.Place(origin.Span)
			if r := judge(e); r != nil && start != file {
				fault, remedy, _ := strings.Cut(r.Message, "; ")
				r.Path, r.Span, r.Mode, r.Related = file.Path, span, flow.Script, nil
				r.Message = fault + ", by way of " + start.Path + "; " + remedy
				r.Report(p)
			}
		}
	}
}

func linkScripts(p *analyzer.Pass) flow.Linked {
	const mostBytes, mostFiles = 128 << 10, 64 // an edit to one of them has all read again
	var scripts []*analyzer.File
	for _, file := range p.Skill.Files {
		switch file.Language {
		case syntax.Python, syntax.JavaScript, syntax.Shell, syntax.PowerShell:
			if len(file.Text) <= mostBytes {
				scripts = append(scripts, file)
			}
		}
	}
	if len(scripts) < 2 {
		return flow.Linked{}
	}
	ends := slices.Concat(flowEnds(scripts, linkedSecrets, linkedSenders), flowEnds(scripts, linkedRunners, linkedLoaders))
	if len(ends) == 0 {
		return flow.Linked{}
	}
	var chosen []*analyzer.File
	room := mostBytes
	for _, file := range slices.Concat(ends, scripts) {
		if len(file.Text) <= room && len(chosen) < mostFiles && !slices.Contains(chosen, file) {
			chosen, room = append(chosen, file), room-len(file.Text)
		}
	}
	return linkOnce(chosen)
}

// flowEnds returns the scripts that hold one of the rare or the common words, if two scripts hold one each.
func flowEnds(scripts []*analyzer.File, rare, common int) []*analyzer.File {
	holding := func(kind int) []*analyzer.File {
		return slices.DeleteFunc(slices.Clone(scripts), func(file *analyzer.File) bool { return !analyzer.Kept(file, readLinkRoles)[kind] })
	}
	first := holding(rare)
	if len(first) == 0 {
		return nil
	}
	second := holding(common)
	if len(second) == 0 || len(first) == 1 && slices.Equal(first, second) {
		return nil
	}
	return append(first, second...)
}
