package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/cmd/internal/baseline"
	"github.com/skill-ls/skill-ls/cmd/internal/parallel"
	"github.com/skill-ls/skill-ls/cmd/internal/report"
	"github.com/skill-ls/skill-ls/cmd/internal/workspace"
	"github.com/skill-ls/skill-ls/rules"
)

// A checkRun is one run of check.
type checkRun struct {
	*checkFlags
	stdout, stderr io.Writer
	out            *outputs
	gate           report.Gate
	selection      selection
	workspace      *workspace.Workspace
	recorder       *workspace.Recorder // with --write-baseline
	earlier        *workspace.Revision // with --since
	gateFlags      gateFlags
	earlierGate    report.Gate // differs from gate if the config's has changed
	review         *reviewRun  // with --review

	found   workspace.Found
	skills  []workspace.Skill         // those of found that are checked
	plugins []workspace.Skill         // likewise
	holders map[string]*report.Holder // by the folders of the plugins
	clashes map[string][]analyzer.Finding
}

func (c *checkRun) find(paths []string) (err error) {
	c.found = c.workspace.Find(paths...)
	if c.allowEmpty {
		c.found.Errors = slices.DeleteFunc(c.found.Errors, func(err error) bool {
			return errors.Is(err, workspace.ErrNoSkill)
		})
	}
	if n := len(c.found.Errors); n > 0 && len(c.found.Skills)+len(c.found.Plugins) == 0 {
		for _, err := range c.found.Errors[:n-1] {
			c.fail(err)
		}
		return c.found.Errors[n-1]
	}
	c.skills, c.plugins = c.found.Skills, c.found.Plugins
	if c.since == "" || len(c.skills)+len(c.plugins) == 0 {
		return nil
	}
	if c.earlier, err = workspace.Since(c.since, slices.Concat(c.skills, c.plugins)); err != nil {
		return err
	}
	if err := c.compareConfig(); err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	c.skills = slices.DeleteFunc(slices.Clone(c.skills), func(s workspace.Skill) bool { return !c.earlier.Touches(s) })
	c.plugins = slices.DeleteFunc(slices.Clone(c.plugins), func(s workspace.Skill) bool {
		isInside := func(skill workspace.Skill) bool { return skill.PluginDir() == s.Dir }
		return !c.earlier.Touches(s) && !slices.ContainsFunc(c.skills, isInside)
	})
	c.out.summary.Unchanged = len(c.found.Skills) - len(c.skills)
	for _, dir := range c.earlier.Deleted(c.found) {
		c.out.summary.Deleted = append(c.out.summary.Deleted, rules.Suite().Display(fromHere(dir)))
	}
	return nil
}

func (c *checkRun) compareConfig() error {
	then, err := c.earlier.CompareConfig(c.workspace)
	c.earlierGate = c.gate
	if then == nil {
		return err
	}
	c.note("The config has changed since %s, so every skill is checked.", report.Inert(c.since))
	c.earlierGate, err = c.gateFlags.over(then)
	return err
}

// isNewlyGated reports whether a severity fails only since the config has changed.
func (c *checkRun) isNewlyGated(severity report.Severity) bool {
	f := &report.Finding{Severity: severity}
	return c.gate.Fails(f) && !c.earlierGate.Fails(f)
}

func (c *checkRun) run(ctx context.Context) (err error) {
	const catalogSkills, keptOfSkill = 1000, 2 << 10
	defer c.out.discard()
	options := report.Options{
		Gate: c.gate, Total: max(len(c.skills), len(c.plugins)),
		Quiet: c.quiet, Statistics: c.statistics, Selected: c.selection != nil,
	}
	if err := c.out.start(c.stdout, options); err != nil {
		return err
	}
	if len(c.skills)+len(c.plugins) > 1 {
		parallel.SpareCollector()
	} else {
		parallel.PostponeCollection()
	}
	if len(c.skills) >= catalogSkills {
		defer parallel.LimitMemory(keptOfSkill * int64(len(c.skills)))()
	}
	if c.fix || c.diff {
		if err := c.fixAll(ctx); err != nil {
			return err
		}
	}
	if c.clashes, err = c.workspace.Clashes(ctx, c.found); err != nil {
		return err
	}
	if c.review != nil {
		if err := c.checkAll(ctx, func(checked) error { return nil }); err != nil {
			return err
		}
		c.review.ask(ctx)
		if c.review.dryRun {
			return nil
		}
	}
	if err := c.checkAll(ctx, c.emit); err != nil {
		return err
	}
	err = c.finish()
	return cmp.Or(c.review.failure(), err)
}

// checkAll takes the plugins first, since the verdict of a skill waits for its plugin's.
func (c *checkRun) checkAll(ctx context.Context, emit func(checked) error) error {
	c.holders = map[string]*report.Holder{}
	err := parallel.Map(ctx, c.plugins, c.check, func(done checked) error {
		c.holders[done.skill.Dir] = report.HolderOf(rules.Suite().Display(done.skill.Path), done.report)
		return emit(done)
	})
	if err != nil {
		return err
	}
	return parallel.Map(ctx, c.skills, c.check, emit)
}

// fail reports what could not be scanned, and lets the run go on.
func (c *checkRun) fail(err error) {
	message := rules.Suite().Display(err.Error())
	c.out.summary.AddError(message)
	fmt.Fprintln(c.stderr, "skill-ls:", report.Inert(message))
}

func (c *checkRun) note(format string, args ...any) {
	if !c.quiet {
		fmt.Fprintf(c.stderr, format+"\n", args...)
	}
}

// checked is what is kept of one skill's analysis.
type checked struct {
	skill    workspace.Skill
	report   *report.Skill
	entries  []baseline.Entry
	resolved int
	err      error
}

func (c *checkRun) check(skill workspace.Skill) checked {
	options := c.workspace.Options(skill)
	var holder *report.Holder
	if !skill.Plugin {
		options.Policy.Outside = c.clashes[skill.Dir]
		if holder = c.holders[skill.PluginDir()]; holder != nil {
			options.PluginVerdict = holder.Verdict
		}
	}
	reviewed := options
	if c.review != nil {
		reviewed.Review = c.review.Step
	}
	result, err := workspace.Analyze(skill, reviewed, nil)
	if err != nil {
		return checked{skill: skill, err: err}
	}
	done := checked{skill: skill}
	done.report = report.NewSkill(skill.Path, options.Suite, result, c.out.detail&^report.Excerpts)
	if c.out.detail&report.Excerpts != 0 {
		done.report.AddExcerpts(result, c.out.options)
	}
	done.report.Plugin = holder
	if c.review != nil {
		c.review.Observe(done.report)
	}
	var known []int
	known, done.resolved = c.workspace.Known(skill, result)
	if c.earlier != nil {
		before, err := c.earlier.Analyze(skill, options, result.Skill)
		done.err = err
		if before != nil {
			known = append(known, slices.DeleteFunc(workspace.KnownBefore(before, result, options.Policy.Outside),
				func(i int) bool { return c.isNewlyGated(done.report.Findings[i].Severity) })...)
		}
		done.report.Compare(before)
	}
	for i, f := range result.Findings {
		shown := &done.report.Findings[i]
		shown.Nested = f.Nested && (skill.Plugin || c.isChecked(c.found.Owner(skill, f.Path), skill))
		shown.Baselined = c.recorder != nil && !f.Suppressed
	}
	for _, i := range known {
		done.report.Findings[i].Baselined = true
	}
	if c.recorder != nil {
		done.entries = workspace.Entries(result)
	}
	return done
}

// isChecked reports whether nested is another skill than parent, and gets a
// report of its own.
func (c *checkRun) isChecked(nested, parent workspace.Skill) bool {
	return nested != parent && (c.earlier == nil || c.earlier.Changed(nested))
}

func (c *checkRun) emit(done checked) error {
	if done.err != nil {
		c.fail(fmt.Errorf("cannot scan %s: %w", done.skill.Path, done.err))
		return nil
	}
	if c.recorder != nil {
		c.recorder.Record(done.skill, done.entries)
	}
	c.out.summary.Resolved += done.resolved
	done.report.Findings = slices.DeleteFunc(done.report.Findings, func(f report.Finding) bool {
		if !c.selection.has(f.Rule) && f.Counts() {
			c.out.summary.Unselected++
		}
		return !c.selection.has(f.Rule)
	})
	c.gate.Judge(done.report)
	if done.report.IsIdle() && len(c.skills)+len(c.plugins) > 1 {
		return nil
	}
	err := c.out.add(done.report)
	if err == nil && c.out.isUnread() && !c.out.summary.Passed && c.recorder == nil {
		return errGateFailed // nothing that follows could be seen or change the outcome
	}
	return err
}

func (c *checkRun) finish() error {
	summary, suite := c.out.summary, rules.Suite()
	for _, err := range c.found.Errors {
		c.fail(err)
	}
	for _, ignored := range c.found.Ignored {
		summary.Ignored = append(summary.Ignored, report.Omission{Path: suite.Display(ignored.Path), Reason: ignored.Reason})
	}
	if c.earlier == nil {
		for _, notice := range c.workspace.Notices(c.found) {
			summary.Notices = append(summary.Notices, report.Notice{
				Path: suite.Display(fromHere(c.workspace.ConfigPath())), Line: notice.Line, Message: notice.Message,
			})
		}
	}
	if c.recorder != nil {
		n, err := c.recorder.Save()
		if err != nil {
			return err
		}
		c.note("%s holds %s.", analyzer.Visible(c.writeBaseline), report.Count(n, "finding"))
	}
	if err := c.out.finish(); err != nil {
		return err
	}
	switch {
	case len(summary.Errors) > 0:
		return fmt.Errorf("the run is incomplete: %s", report.Count(len(summary.Errors), "error"))
	case summary.Passed:
		return nil
	case len(c.out.destinations) == 0:
		fmt.Fprintf(c.stderr, "As they stand, %s fail the gate.\n", summary.Failures())
	}
	return errGateFailed
}

// fromHere returns an absolute path as seen from the working directory.
func fromHere(path string) string {
	cwd, _ := os.Getwd()
	cwd, _ = filepath.EvalSymlinks(cwd)
	if relative, err := filepath.Rel(cwd, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
