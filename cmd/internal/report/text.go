package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
)

const (
	// fewSkills is how many skills are each shown, whether or not they need attention.
	fewSkills = 5
	// manySkills is how many skills it takes for minor findings to shrink to a line.
	manySkills = 20
	// repeatsShown is how often one rule is shown in a skill without --verbose.
	repeatsShown = 5
	// itemsShown bounds other lists without --verbose.
	itemsShown = 5
	// failuresShown bounds the list of failed skills in the summary.
	failuresShown = 20
)

// textRenderer writes for a person at a terminal. Of many skills it shows only
// what needs attention, so that thousands stay readable.
type textRenderer struct {
	out *bufio.Writer
	Options
	Palette

	explained map[string]bool // the rules whose reason has been given
	failures  []string
	mild      int  // how many findings were too mild to show
	crowded   bool // only what needs attention is shown; never so in an audit
	started   bool
	spaced    bool // the last line is blank
}

func newText(out *bufio.Writer, o Options) renderer {
	return &textRenderer{out: out, Options: o, Palette: Palette(o.Color), explained: map[string]bool{}}
}

func (t *textRenderer) line(format string, args ...any) {
	writeLine(t.out, format, args...)
	t.started, t.spaced = true, false
}

func (t *textRenderer) gap() {
	if t.started && !t.spaced {
		fmt.Fprintln(t.out)
		t.spaced = true
	}
}

func (t *textRenderer) limit(n int) int {
	if t.Verbose {
		return 1 << 30
	}
	return n
}

// elided counts the items that a list left out, if there are any.
func (t *textRenderer) elided(indent string, more int) {
	if more > 0 {
		t.line("%sand %d more (--verbose shows them)", indent, more)
	}
}

func (t *textRenderer) skill(s *Skill) {
	if len(s.Failures) > 0 && len(t.failures) < t.limit(failuresShown) {
		t.failures = append(t.failures, s.Path+": "+strings.Join(s.Failures, "; "))
	}
	t.crowded = t.Total > fewSkills && !t.Verbose
	switch {
	case t.Statistics:
	case t.Quiet:
		t.failing(s)
	case t.crowded && len(s.Failures) == 0 && (s.Change == nil || !s.differs()):
		t.notable(s)
	default:
		t.inFull(s)
	}
}

func (t *textRenderer) inFull(s *Skill) {
	shown, folded := t.fold(s)
	deep := t.Verbose || t.Total == 1 && s.Change == nil && !t.Selected
	hasMajor := slices.ContainsFunc(shown, func(f *Finding) bool { return !t.isMinor(f) })
	long := deep || len(s.Failures) > 0 || s.Change != nil || hasMajor
	if long {
		t.gap()
	}
	t.heading(s)
	if s.Change != nil {
		t.line("  Change: %s", t.Bold(s.changes(plain)))
	}
	if long && s.Cap != "" {
		t.line("  Capped: %s", s.Cap)
	}
	if s.Plugin != nil && s.Plugin.Verdict != analyzer.OK {
		t.line("  %s", s.Plugin)
	}
	t.modelRun(s.Run)
	t.review(s.Review)
	t.findings(s, shown)
	t.stakes(s.AtStake)
	t.omissions("Not read", s.Unread)
	t.omissions("Skipped", s.Skipped)
	if long && folded != "" {
		t.line("  %s", t.Dim("Folded: "+folded+" (--verbose shows them)"))
	}
	if deep {
		t.improvements(s.Improvements, s.Signals)
		t.agents(s.RunsIn)
		if phrases := Abilities(s.Capabilities, t.limit(itemsShown), plain); len(phrases) > 0 {
			t.line("  %s %s", t.Bold("It"), strings.Join(phrases, "; "))
		}
	}
	if long {
		t.gap()
	}
}

func (t *textRenderer) heading(s *Skill) {
	scores := t.Dim("[" + s.grade().Scores() + "]")
	if s.Kind != "" {
		t.line("%s: %s, %s %s", t.Bold(s.title()), s.Kind, t.Grade(colourGrade(s.Verdict), s.standing()), scores)
		return
	}
	t.line("%s: %s, %s %s", t.Bold(s.title()), t.Grade(s.Grade, s.grade().Headline()), s.standing(), scores)
}

// fold picks the findings to show, worst first, and counts the rest in words.
func (t *textRenderer) fold(s *Skill) (shown []*Finding, folded string) {
	sorted := pointers(s.Findings)
	worstFirst(sorted)

	var reasons []string
	counts, repeats := map[string]int{}, map[string]int{}
	for _, f := range sorted {
		var reason string
		switch {
		case t.Verbose:
		case f.Nested:
			reason = "in nested skills"
		case f.Suppressed:
			reason = "suppressed"
		case f.Baselined:
			reason = "known before"
		case t.Gate.Fails(f) || t.Selected:
		case f.Severity <= Low && t.crowded && s.Change == nil:
			reason = "low or info"
			t.mild++
		case f.isQuiet():
			reason = "lowered by context"
		case repeats[f.Rule] >= repeatsShown:
			reason = "more of " + f.Rule
		}
		if reason == "" {
			repeats[f.Rule]++
			shown = append(shown, f)
		} else if counts[reason]++; counts[reason] == 1 {
			reasons = append(reasons, reason)
		}
	}
	counted := convert(reasons, func(r string) string { return fmt.Sprintf("%d %s", counts[r], r) })
	return shown, strings.Join(counted, ", ")
}

func (t *textRenderer) findings(s *Skill, shown []*Finding) {
	for _, f := range shown {
		if t.isMinor(f) {
			writeHeadline(t.out, t.Palette, s, f)
			t.spaced = false
			continue
		}
		why := ""
		if rule := t.Suite.Rule(f.Rule); rule != nil && !t.explained[f.Rule] {
			why, t.explained[f.Rule] = rule.Why, true
		}
		t.gap()
		WriteFinding(t.out, t.Palette, s, f, why)
		t.spaced = false
		t.gap()
	}
	if t.Verbose || t.Total <= fewSkills {
		clear(t.explained)
	}
}

// isMinor reports whether a finding must not bury the others of a long report.
func (o Options) isMinor(f *Finding) bool {
	isLongReport := o.Total > manySkills && !o.Verbose
	isMild := f.Severity <= Low || f.Severity == Medium && f.Kind == analyzer.Lint.String()
	return isLongReport && isMild && !o.Gate.Fails(f) && len(f.Contexts) == 0
}

func (t *textRenderer) modelRun(run *Run) {
	if run != nil {
		t.line("  Model run: %s", analyzer.ModelRun(*run).Outcome())
	}
}

func (t *textRenderer) stakes(stakes []Stake) {
	if len(stakes) > 0 {
		t.line("  %s", t.Severity(Critical, "What is at stake"))
	}
	for _, stake := range stakes {
		t.line("    %s: %s", t.Bold(stake.Rule), stake.Risk)
		t.line("      %s %s", t.Dim("author:"), stake.Remedy)
	}
}

func (t *textRenderer) omissions(label string, omissions []Omission) {
	if len(omissions) > 0 {
		items := convert(omissions, func(o Omission) string { return o.Path + " (" + o.Reason + ")" })
		t.line("  %s %s", t.Bold(label+":"), listed(items, t.limit(itemsShown)))
	}
}

func (t *textRenderer) improvements(improvements []Improvement, signals []Signal) {
	if len(improvements) > 0 {
		t.line("  %s", t.Bold("To raise the grade"))
	}
	for _, i := range improvements[:min(len(improvements), t.limit(itemsShown))] {
		source := i.ID
		if at := slices.IndexFunc(signals, func(s Signal) bool { return s.ID == i.ID && s.Path != "" }); at >= 0 {
			source += ", at " + signals[at].Place()
		}
		t.line("    %+3d %-7s  %s %s", i.Points, i.Scale, i.Advice, t.Dim("("+source+")"))
	}
}

// agents counts those that load the skill, and groups the others by reason.
func (t *textRenderer) agents(agents []Agent) {
	if len(agents) == 0 {
		return
	}
	type outcome struct {
		state  analyzer.AgentState
		reason string
	}
	var order []outcome
	names, loading := map[outcome][]string{}, 0
	for _, a := range agents {
		key := outcome{a.State, a.Reason}
		if a.State == analyzer.AgentLoads {
			loading++
			key.reason = ""
		} else if a.State == analyzer.AgentUnknown && !t.Verbose {
			key.reason = ""
		}
		if names[key] == nil {
			order = append(order, key)
		}
		names[key] = append(names[key], cmp.Or(a.Name, a.Agent))
	}
	t.line("  %s %d of %d agents load it as written", t.Bold("Runs in:"), loading, len(agents))
	slices.SortStableFunc(order, func(a, b outcome) int { return cmp.Compare(a.state, b.state) })
	for _, key := range order {
		if key.state != analyzer.AgentLoads || t.Verbose {
			t.line("    %-8s  %s", key.state, strings.TrimSuffix(strings.Join(names[key], ", ")+": "+key.reason, ": "))
		}
	}
}
