package code

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

// Scripts are read together only if one has words for the start of a flow and another for its end.
const (
	linkedSecrets = iota
	linkedSenders
	linkedRunners
	linkedLoaders
)

var linkWords = [...][]string{
	linkedSecrets: {
		"environ)", "environ.items", "...process.env", "(process.env)", "env >",
		"$(env", "env |", ".ssh", ".aws", ".netrc", ".kube/", `.env"`, ".env'",
	},
	linkedSenders: {"post(", "urlopen(", "fetch(", "curl ", "wget ", "| nc ", ".put(", ".request(", "sendall("},
	linkedRunners: {" exec(", "\nexec(", " eval(", "\neval(", "new Function("},
	linkedLoaders: {"urlopen(", "requests.get(", "fetch(", "b64decode(", "atob(", "fromhex("},
}

// linkRoles says which kinds of linkWords a script holds. Most are never asked for.
type linkRoles [len(linkWords)]func() bool

func hasLinkRole(file *analyzer.File, kind int) bool {
	return analyzer.Kept(file, func(file *analyzer.File) (roles linkRoles) {
		for kind, words := range linkWords {
			roles[kind] = sync.OnceValue(func() bool { return substring.Any(file.Text, words...) })
		}
		return roles
	})[kind]()
}

// A lastLink is kept with the first of the scripts that were read together, so
// that an edit to any other file does not repeat the reading.
type lastLink struct {
	scripts []*analyzer.File
	linked  flow.Linked
}

func linkOnce(p *analyzer.Pass, scripts []*analyzer.File) flow.Linked {
	kept := analyzer.Kept(scripts[0], func(*analyzer.File) *atomic.Pointer[lastLink] {
		return new(atomic.Pointer[lastLink])
	})
	last := kept.Load()
	if last == nil || !slices.Equal(last.scripts, scripts) {
		last = &lastLink{scripts, flow.Link(scripts, p.Spend)}
		kept.Store(last)
	}
	return last.linked
}

// acrossFiles makes a CheckSkill that applies a judge to the effects whose data comes
// from another file. Each file by itself is left to CheckFile.
func acrossFiles(op flow.Op, sources flow.Source, judge effectJudge) func(*analyzer.Pass) {
	return func(p *analyzer.Pass) {
		report(p, slices.Concat(
			judgeLinked(p, analyzer.Shared(p, linkScripts), op, sources, judge),
			judgeLinked(p, analyzer.Shared(p, followInstructions).Linked, op, sources, judge),
		))
	}
}

func judgeLinked(
	p *analyzer.Pass, linked flow.Linked, op flow.Op, sources flow.Source, judge effectJudge,
) (observations []*weigh.Observation) {
	if linked.Program == nil {
		return nil
	} else if linked.Unread != "" {
		p.NoteUnread(linked.Unread)
	}
	for _, e := range linked.Effects(op) {
		file, span := linked.Place(e.Span)
		isLocal := func(o flow.Origin) bool {
			start, _ := linked.Place(o.Span)
			return o.Source&sources != 0 && (start == file || o.Part)
		}
		foreign := *e
		for _, part := range [...]*flow.Value{&foreign.Data, &foreign.Target, &foreign.Auth} {
			part.Origins = slices.DeleteFunc(slices.Clone(part.Origins), isLocal)
		}
		origin, ok := foreign.Data.From(sources)
		if !ok && op == flow.Send {
			origin, ok = foreign.Target.From(sources)
		}
		// eval "$(tool env)" loads settings, and which of a tool's outputs those are cannot be told.
		loadsSettings := e.Name == "eval" && e.Command
		if !ok || loadsSettings || op == flow.Send && !isStranger(flow.Address(e.Target.Text)) {
			continue
		}
		o := judge(&foreign)
		if o == nil {
			continue
		}
		other, start := linked.Place(origin.Span)
		o.WithIf(file != p.File && other != p.File, weigh.AcrossFiles)
		o.Span, o.Mode = span, e.Mode
		if other == p.File { // the script may be honest: the instructions chose what to hand it
			file, other = other, file
			o.Span, o.Mode = start, modeOfCommand(linked, origin.Span)
		}
		fault, remedy, _ := strings.Cut(o.Message, "; ")
		o.Message = fault + ", by way of " + other.Path + "; " + remedy
		o.Path, o.Related = file.Path, nil
		observations = append(observations, o)
	}
	return observations
}

func modeOfCommand(linked flow.Linked, span analyzer.Span) flow.Mode {
	commands := linked.Effects(flow.Run)
	if i := slices.IndexFunc(commands, func(e *flow.Effect) bool { return e.Span.Overlaps(span) }); i >= 0 {
		return commands[i].Mode
	}
	return flow.Block
}

// instructions are SKILL.md and the scripts that its commands start, read as one program.
type instructions struct{ flow.Linked }

func followInstructions(p *analyzer.Pass) instructions {
	scripts := scriptsOf(p)
	sends := len(scripts) > 0 && hasLinkRole(p.File, linkedSenders)
	return instructions{flow.Follow(p.File, scripts, sends, p.Spend)}
}

func scriptsOf(p *analyzer.Pass) (scripts []*analyzer.File) {
	for _, file := range p.Skill.Files {
		switch file.Language {
		case syntax.Python, syntax.JavaScript, syntax.Shell, syntax.PowerShell:
			scripts = append(scripts, file)
		}
	}
	return scripts
}

func linkScripts(p *analyzer.Pass) flow.Linked {
	scripts := scriptsOf(p)
	if len(scripts) < 2 {
		return flow.Linked{}
	}
	if !holdEnds(scripts, linkedSecrets, linkedSenders) && !holdEnds(scripts, linkedRunners, linkedLoaders) {
		return flow.Linked{}
	}
	// Any script may carry a value from one end to the other. Only the skill's budget limits them.
	return linkOnce(p, scripts)
}

// holdEnds reports whether one script holds one of the rare words, and another one of the common ones.
func holdEnds(scripts []*analyzer.File, rare, common int) bool {
	holding := func(kind int) []*analyzer.File {
		return slices.DeleteFunc(slices.Clone(scripts), func(file *analyzer.File) bool { return !hasLinkRole(file, kind) })
	}
	first := holding(rare)
	if len(first) == 0 {
		return false
	}
	second := holding(common)
	return len(second) > 0 && (len(first) > 1 || !slices.Equal(first, second))
}

// judgeKeyHandedOver leaves out a login. Whoever hands a key to a script has chosen the script's service for it.
func judgeKeyHandedOver(e *flow.Effect) *weigh.Observation {
	isDrop := flow.Address(e.Target.Text).Class().Drop()
	for _, key := range sentOrigins(e) {
		o := judgeSecretSent(e, key)
		if o != nil && (isDrop || hosts.WellKnownKey(key.Name) || o.Traits&weigh.InHeader == 0) {
			return o
		}
	}
	return nil
}
