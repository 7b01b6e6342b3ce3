package code

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var busyLoop = checkedBy(&analyzer.Rule{
	ID:       "busy-loop",
	Family:   "Destruction",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-835", "CWE-400"},
	OWASP:    "AST01",
	Summary:  "A Python script loops with no way out and no pause",
	Why:      "It holds a processor, and the agent that waits for it, until someone kills it.",
	Remedy:   "Give the loop a limit or a condition.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"-- a.py --\nheld = []\nwhile True:\n    held.append('x' * 4096)\n"},
	Misses: []string{
		"-- a.py --\nwhile True:\n    if done():\n        break\n",
		"-- a.py --\ntry:\n    while True:\n        image.seek(image.tell() + 1)\nexcept EOFError:\n    pass\n",
		"-- a.py --\nwhile True:\n    serve(listener.accept())\n",
	},
	Patterns: []*analyzer.Pattern{unconditionalLoop},
	CheckFile: func(p *analyzer.Pass) {
		if p.File.Language != syntax.Python {
			return
		}
		for m := range p.Matches(unconditionalLoop) {
			if spins(p.File.Text, m.Span) {
				weigh.Saw("this loop neither ends nor waits; give it a limit").At(m.Span).Report(p)
				return
			}
		}
	},
})

var unconditionalLoop = &analyzer.Pattern{
	Keywords: [][]string{{"while true:", "while 1:"}}, Regexp: `while (?:true|1):`,
}

var leavesOrWaits = []string{
	"break", "return", "raise", "yield", "exit", "sleep", "wait", "recv", "receive",
	"accept", "input", "read", "get", "next", "select", "poll", "run", "try", "fork",
}

// spins reports whether the loop that head opens is short, and has no word that leaves it or waits.
func spins(text string, head analyzer.Span) bool {
	const longest = 400
	before := text[max(0, head.Start-longest):head.Start]
	indent := before[strings.LastIndexByte(before, '\n')+1:]
	mayRaise := indent != "" && strings.Contains(before, "try:") // an exception may be its way out
	if strings.TrimSpace(indent) != "" || mayRaise {
		return false
	}
	size := 0
	for line := range strings.Lines(text[head.End:min(len(text), head.End+longest)]) {
		if size > 0 && strings.TrimSpace(line) != "" && !hasAnyPrefix(line, indent+" ", indent+"\t", "#") {
			break
		}
		size += len(line)
	}
	body := strings.ToLower(text[head.End : head.End+size])
	return size < longest && !substring.Any(body, leavesOrWaits...)
}
