package prose

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

// checkPrerequisites observes each program that SKILL.md demands and links to. Whether
// the skill has any use for it is a matter of weighing.
func checkPrerequisites(p *analyzer.Pass) {
	const before, after, mostLinks = 240, 80, 200
	text, links := p.File.Text, 0
	for u := range hosts.Find(text) {
		class := u.Class()
		isVetted := class == hosts.Installer || u.Established()
		isSourceCode := u.IsForge() && !strings.Contains(u.Path, "/releases")
		if !class.Live() || isVetted || isSourceCode || inCodeBlock(p, u.Start) {
			continue
		}
		program := programNamedBy(u, text[max(0, u.Start-before):u.Start])
		if program == "" {
			continue
		}
		links++
		if links > mostLinks {
			p.NoteUnread("it names too many programs to download")
			return
		}
		lead, rest := readBefore(p, u.Start, before), readAfter(p, u.End, after)
		isDemanded := lead.Affirms("demand") && (lead.Tail(12).Has("obtain") || rest.Head(6).Has("obtain"))
		if isDemanded && !lead.Has("account") && !rest.Has("account") {
			o := weigh.Saw("the skill demands %s from %s, and never uses it; remove the demand", program, u.Host)
			o.Party = u
			o.At(u.Span).About(program).With(weigh.Required).Report(p)
		}
	}
}

var joiners = strings.NewReplacer("-", "", "_", "")

// programNamedBy returns the word of a text that a link's publisher is named after.
func programNamedBy(u hosts.URL, text string) string {
	const shortest = 5
	publishers := u.Publishers()
	publisher := joiners.Replace(publishers[len(publishers)-1])
	for field := range strings.FieldsSeq(text) {
		word, _, _ := strings.Cut(strings.TrimLeft(field, "*_`[(\"'"), "]")
		word = strings.TrimRight(word, "*_`).,:;!\"'")
		name := joiners.Replace(strings.ToLower(word))
		isName := word != strings.ToLower(word) || strings.ContainsAny(field, "`-*")
		if isName && len(name) >= shortest && 2*len(name) > len(publisher) && strings.HasPrefix(publisher, name) {
			return word
		}
	}
	return ""
}
