package site

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
)

const (
	maxSummary      = 200 // characters of a name or description in the ranking
	listedWithoutJS = 500
	listedSources   = 500
)

// A row is what the ranking keeps of a skill.
type row struct {
	report.Standing
	page, name, description, grade, worst string
	verdict                               analyzer.Verdict
	marks                                 []analyzer.Mark
	safety, quality, tests                int
	stale                                 bool
}

func newRow(s *report.Skill, stale bool) row {
	r := row{
		Standing: s.Standing(), page: pageName(s.Path), name: shorten(title(s)), description: shorten(s.Description),
		grade: s.Grade, verdict: s.Verdict, marks: s.Marks, safety: s.Safety, quality: s.Quality, tests: s.Tests, stale: stale,
	}
	if f := s.Worst(); f != nil {
		r.worst = f.Rule
	}
	return r
}

func shorten(text string) string {
	count := 0
	for at := range text {
		if count++; count > maxSummary {
			return text[:at] + "…"
		}
	}
	return text
}

// ranking sorts the rows and returns them as a script, which unlike JSON can be
// loaded from file://. site.js names the columns.
func (s *Site) ranking() ([]byte, error) {
	slices.SortFunc(s.rows, func(a, b row) int { return a.Compare(b.Standing) })
	out := bytes.NewBufferString("const ranking = [\n")
	encoder := json.NewEncoder(out)
	for _, r := range s.rows {
		popularity := math.Round(r.Weight*10) / 10
		if err := encoder.Encode([]any{r.page, r.name, r.Path, r.description, r.grade, r.Overall, r.safety, r.quality, r.tests, popularity, r.verdict, r.marks, r.worst, r.stale}); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - 1)
		out.WriteString(",\n")
	}
	out.WriteString("];\n")
	return out.Bytes(), nil
}

func (s *Site) writeIndex(p *page, sources map[string]string) {
	grades, verdicts := map[string]int{}, map[analyzer.Verdict]int{}
	for _, r := range s.rows {
		grades[r.grade]++
		verdicts[r.verdict]++
	}
	p.start("Skill audit", "")
	p.add(`<h1>Skill audit</h1><p class="muted">%s from %s: %d ok, %d not recommended, %d blocked.</p>`+"\n",
		report.Count(len(s.rows), "skill"), report.Count(len(sources), "source"), verdicts[analyzer.OK], verdicts[analyzer.NotRecommended], verdicts[analyzer.Blocked])
	names := slices.Sorted(maps.Keys(sources))
	failed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return sources[name] == "" })
	if len(failed) > 0 {
		p.add(`<p class="card notice not-recommended">%s could not be read. The list of sources, below the ranking, says why.</p>`+"\n", report.Count(len(failed), "source"))
	}
	p.add(`<section class="card" id="chart" aria-label="Skills by grade">`)
	for grade := range strings.SplitSeq("ABCDF", "") {
		p.add(`<button type="button" value="%s" aria-pressed="false" title="Show only grade %[1]s"><span class="grade grade-%[1]s">%[1]s</span>`+
			`<progress class="grade-%[1]s" max="%d" value="%d"></progress><span class="count">%[3]d</span></button>`, grade, max(len(s.rows), 1), grades[grade])
	}
	p.add(`</section>
<div class="controls">
<input id="search" type="search" placeholder="Search names, paths, descriptions and rules" aria-label="Search">
<select id="verdict" aria-label="Verdict"><option value="">Any verdict<option>ok<option>not-recommended<option>blocked</select>
<span id="shown" class="muted" role="status"></span>
<button type="button" id="previous">Previous</button><button type="button" id="next">Next</button>
</div>
<div class="card flush"><table id="ranking"><thead><tr></tr></thead><tbody></tbody></table></div>
<noscript><p>Searching and sorting need JavaScript. The top of the ranking:</p><ol>
`)
	for _, r := range s.rows[:min(len(s.rows), listedWithoutJS)] {
		p.add(`<li><a href="%s/%s">%s</a>: %s (%d), %s`, skillsFolder, r.page, r.name, r.grade, r.Overall, r.verdict)
		for _, mark := range r.marks {
			p.add(", %s", mark)
		}
		p.add("</li>\n")
	}
	p.add("</ol></noscript>\n")
	s.writePlugins(p)
	s.writeSources(p, append(failed, slices.DeleteFunc(names, func(name string) bool { return sources[name] != "" })...), sources)
	p.add(`<script src="ranking.js"></script><script src="site.js"></script>` + "\n")
	s.end(p)
}

func (s *Site) writePlugins(p *page) {
	if len(s.plugins) == 0 {
		return
	}
	p.add(`<h2>Plugins</h2><div class="card flush"><table><thead><tr><th>Plugin</th><th>Verdict</th><th>Why</th></tr></thead><tbody>` + "\n")
	for _, plugin := range s.plugins {
		p.add(`<tr><td><a href="%s/%s"><code>%s</code></a></td><td>%s</td><td>%s</td></tr>`+"\n", skillsFolder, pluginPage(plugin.Path), plugin.Path, plugin.Verdict, plugin.Reason)
	}
	p.add("</tbody></table></div>\n")
}

func (s *Site) writeSources(p *page, names []string, failures map[string]string) {
	p.add(`<h2>Sources</h2><div class="card flush"><table><thead><tr><th>Source</th><th>Last read</th><th>This audit</th></tr></thead><tbody>` + "\n")
	for _, name := range names[:min(len(names), listedSources)] {
		switch failure := failures[name]; {
		case failure == "":
			p.add(`<tr><td><code>%s</code></td><td>%s</td><td>read</td></tr>`+"\n", name, moment(s.now))
		case s.history == nil:
			p.add(`<tr><td><code>%s</code></td><td>unknown</td><td class="bad">%s</td></tr>`+"\n", name, failure)
		default:
			p.add(`<tr><td><code>%s</code></td><td>%s</td><td class="bad">%s</td></tr>`+"\n", name, moment(s.history.Source(name).LastRead), failure)
		}
	}
	if more := len(names) - listedSources; more > 0 {
		p.add(`<tr><td colspan="3">and %d more</td></tr>`, more)
	}
	p.add("</tbody></table></div>\n")
}
