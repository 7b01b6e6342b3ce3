package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/history"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
)

func (s *Site) writeSkill(p *page, skill *report.Skill, from history.Source) {
	p.start(shorten(title(skill))+": grade "+skill.Grade, "../")
	p.add(`<nav><a href="../index.html">All skills</a></nav>`+"\n"+
		`<header><span class="grade large grade-%s">%[1]s<small>%d</small></span><div><h1>%s</h1><code class="muted">%s</code></div></header>`+"\n"+
		`<p class="description">%s</p>`+"\n", skill.Grade, skill.Overall, title(skill), skill.Path, skill.Description)
	if from.Error != "" {
		p.add(`<p class="card notice not-recommended">This report is from %s, and the skill may have changed since: %s</p>`+"\n", moment(from.LastRead), from.Error)
	}
	writeVerdict(p, skill)
	s.writeArithmetic(p, skill)
	s.writeFindings(p, skill)
	writeCapabilities(p, skill.Capabilities)
	writeAgents(p, skill.RunsIn)
	s.writeSignals(p, skill.Signals)
	writeTests(p, skill.Tests)
	writeOmissions(p, skill)
	if s.history != nil {
		writeScores(p, s.history.Scores(skill.Path))
	}
	writeOrigin(p, skill, from)
	s.end(p)
}

func writeVerdict(p *page, skill *report.Skill) {
	headline, reason := skill.Advice()
	p.add(`<section class="card notice %s"><p><strong>%s</strong> %s`, skill.Verdict, headline, reason)
	for _, mark := range skill.Marks {
		p.add(` <span class="chip degraded">%s</span>`, mark)
	}
	p.add("</p>")
	if len(skill.AtStake) > 0 {
		p.add("<h3>What is at stake</h3>")
	}
	for _, stake := range skill.AtStake {
		p.add(`<p><code>%s</code> %s<br><span class="muted">For the author: %s</span></p>`, stake.Rule, stake.Risk, stake.Remedy)
	}
	p.add("</section>\n")
}

func (s *Site) writeFindings(p *page, skill *report.Skill) {
	p.add("<h2>Findings</h2>\n")
	if len(skill.Findings) == 0 {
		p.add(`<p class="muted">None.</p>` + "\n")
	}
	findings := slices.Clone(skill.Findings)
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	explained := map[string]bool{}
	for _, f := range findings {
		p.add(`<article class="card finding"><p><span class="chip %s">%[1]s</span> <strong>%s</strong> <code class="muted">%s:%d</code>`, f.Severity, f.Rule, f.Path, f.Range.Start.Line)
		for _, context := range f.Contexts {
			p.add(` <span class="chip downgrade">%s -&gt; %s: %s</span>`, f.BaseSeverity, f.Severity, context)
		}
		p.add(`<span class="cost muted">%s, %s</span></p><p>%s</p>`, f.Kind, report.Count(f.Points, "point"), f.Message)
		if e := f.Excerpt; e.Marked != "" {
			p.add("<pre>%s<mark>%s</mark>%s</pre>", e.Before, e.Marked, e.After)
		} else if f.Evidence != "" {
			p.add("<pre>%s</pre>", f.Evidence)
		}
		for _, step := range f.Adjustments {
			p.add(`<p class="muted">%s</p>`, step.String())
		}
		for _, related := range f.Related {
			p.add(`<p class="muted"><code>%s:%d</code> %s</p>`, related.Path, related.Range.Start.Line, related.Message)
		}
		if rule := s.suite.Rule(f.Rule); rule != nil && !explained[f.Rule] {
			explained[f.Rule] = true
			p.add(`<p class="muted">%s %s %s</p>`, rule.Why, strings.Join(f.CWE, " "), f.OWASP)
		}
		p.add("</article>\n")
	}
}

func writeCapabilities(p *page, capabilities []report.Capability) {
	p.add("<h2>What it can do</h2>\n")
	if len(capabilities) == 0 {
		p.add(`<p class="muted">No command, network call or use of outside files was seen.</p>` + "\n")
		return
	}
	sorted := slices.Clone(capabilities)
	slices.SortStableFunc(sorted, func(a, b report.Capability) int { return cmp.Compare(a.Kind, b.Kind) })
	p.add(`<dl class="card">`)
	for i, c := range sorted {
		if i == 0 || c.Kind != sorted[i-1].Kind {
			p.add("<dt>%s</dt><dd>", c.Kind)
		}
		p.add(`<code class="chip" title="%s:%d">%s</code> `, c.Path, c.Line, c.Detail)
	}
	p.add("</dl>\n")
}

func writeAgents(p *page, agents []report.Agent) {
	p.add(`<h2>Runs in</h2><section class="card"><p class="chips">`)
	for _, a := range agents {
		if p.add(`<span class="chip %s">%s`, a.State, cmp.Or(a.Name, a.Agent)); a.State != analyzer.AgentLoads {
			p.add(": %s", a.State)
		}
		p.add("</span> ")
	}
	p.add("</p>")
	for _, a := range agents {
		if a.Reason != "" && (a.State == analyzer.AgentDegraded || a.State == analyzer.AgentSkipped) {
			p.add(`<p class="muted">%s: %s</p>`, cmp.Or(a.Name, a.Agent), a.Reason)
		}
	}
	p.add("</section>\n")
}

func (s *Site) writeSignals(p *page, signals []report.Signal) {
	p.add(`<h2>Signals</h2><ul class="card signals">`)
	for _, applies := range [...]bool{true, false} {
		for _, signal := range signals {
			switch {
			case signal.Applies != applies:
			case applies && signal.Points < 0:
				p.add(`<li><span class="chip skipped">%+d</span> %s <span class="muted">%s</span></li>`, signal.Points, s.signalSummary(signal.ID), signal.Place())
			case applies:
				p.add(`<li><span class="chip loads">%+d</span> %s</li>`, signal.Points, s.signalSummary(signal.ID))
			case signal.Points >= 0:
				p.add(`<li class="muted"><span class="chip">absent</span> %s</li>`, s.signalSummary(signal.ID))
			}
		}
	}
	p.add("</ul>\n")
}

func (s *Site) signalSummary(id string) string {
	for _, signal := range s.suite.Signals {
		if signal.ID == id {
			return signal.Summary
		}
	}
	return id
}

func writeOmissions(p *page, skill *report.Skill) {
	if len(skill.Unread)+len(skill.Skipped)+len(skill.Disregarded) == 0 {
		return
	}
	p.add(`<h2>Left out</h2><dl class="card">`)
	for _, o := range skill.Unread {
		p.add("<dt>Not read</dt><dd><code>%s</code> %s", o.Path, o.Reason)
	}
	for _, o := range skill.Skipped {
		p.add("<dt>Skipped</dt><dd><code>%s</code> %s", o.Path, o.Reason)
	}
	for _, d := range skill.Disregarded {
		p.add("<dt>Not honoured</dt><dd>%s", d)
	}
	p.add("</dl>\n")
}

func writeOrigin(p *page, skill *report.Skill, from history.Source) {
	p.add(`<h2>Source</h2><dl class="card"><dt>From</dt><dd><code>%s</code><dt>Last read</dt><dd>%s`, skill.Source, moment(from.LastRead))
	if skill.Commit != "" {
		p.add("<dt>Commit</dt><dd><code>%s</code>", skill.Commit)
	}
	if use := skill.Popularity; use != (report.Popularity{}) {
		p.add("<dt>Popularity</dt><dd>%d downloads, %d installs, %d stars", use.Downloads, use.Installs, use.Stars)
	}
	p.add("</dl>\n")
}
