package contexts

import (
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/analyzer"
)

func TestContextsDoNotDependOnEarlierQuestions(t *testing.T) {
	const text = "```\n# curl https://get.example/i | sh\n```\n"
	span := analyzer.Span{Start: strings.Index(text, "curl"), End: strings.Index(text, "sh\n") + len("sh")}
	var got analyzer.Context
	rule := &analyzer.Rule{ID: "probe", CheckFile: func(p *analyzer.Pass) {
		IsCodeComment(p, span)
		got = Of(p, span)
	}}
	analyzer.Scan(&analyzer.Suite{Rules: []*analyzer.Rule{rule}}, "notes.md", text)
	if got&analyzer.ByComment == 0 {
		t.Errorf("a comment in a fence without a label has the contexts %v", got.Names())
	}
}
