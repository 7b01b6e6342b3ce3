package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skill-ls/skill-ls/cmd/internal/report"
	"github.com/skill-ls/skill-ls/cmd/internal/workspace"
	"github.com/skill-ls/skill-ls/rules"
)

func tool() report.Tool {
	return report.Tool{Name: "skill-ls", Version: version, RulesVersion: rules.Suite().Version}
}

// outputFlags choose the reports that a command writes.
type outputFlags struct {
	formats []string
	output  string
	color   string
	verbose bool

	noDefault bool // write no report that was not asked for
}

func (o *outputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVarP(&o.formats, "format", "f", nil, "write a report as `FORMAT[=FILE]`; repeat it for several: "+
		strings.Join(report.FormatNames(), ", ")+" (default text)")
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringVar(&o.color, "color", "auto", "`WHEN` to use colour: auto, always or never")
	flags.BoolVarP(&o.verbose, "verbose", "v", false,
		"show every skill, and also mild, lowered, suppressed and repeated findings")
	completeWith(command, "format", report.FormatNames)
	completeWith(command, "color", func() []string { return []string{"auto", "always", "never"} })
}

func completeWith(command *cobra.Command, flag string, values func() []string) {
	complete := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}
	_ = command.RegisterFlagCompletionFunc(flag, complete)
}

// outputs writes the reports of one run: start, add each skill, finish.
type outputs struct {
	flags        *outputFlags
	destinations []*destination
	summary      *report.Summary
	options      report.Options // once it has started
	detail       report.Detail  // what the formats need of report.NewSkill
}

// plan checks the flags, and touches no file.
func (o *outputFlags) plan() (*outputs, error) {
	if o.color != "auto" && o.color != "always" && o.color != "never" {
		return nil, fmt.Errorf("unknown --color %q: use auto, always or never", o.color)
	}
	out := &outputs{flags: o, summary: report.NewSummary()}
	for _, spec := range o.specs() {
		name, path, _ := strings.Cut(spec, "=")
		if path = cmp.Or(path, o.output); isStdout(path) {
			path = ""
		}
		if err := out.include(name, &destination{path: path}); err != nil {
			return nil, err
		}
		if summary := os.Getenv("GITHUB_STEP_SUMMARY"); name == "github" && summary != "" {
			if err := out.include("markdown", &destination{path: summary, appends: true}); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

// specs lists the FORMAT[=FILE] values. Text goes to standard output when
// nothing else does, so that a failed gate always shows its cause in a log.
func (o *outputFlags) specs() []string {
	var specs []string
	for _, value := range o.formats {
		for i, spec := range strings.Split(value, ",") {
			name, _, _ := strings.Cut(spec, "=")
			if i > 0 && strings.Contains(specs[len(specs)-1], "=") && !slices.Contains(report.FormatNames(), name) {
				specs[len(specs)-1] += "," + spec // the comma was part of a file's name
			} else {
				specs = append(specs, spec)
			}
		}
	}
	shown := slices.ContainsFunc(specs, func(spec string) bool {
		_, path, _ := strings.Cut(spec, "=")
		return isStdout(path)
	})
	if !shown && (!o.noDefault || o.output != "") {
		specs = append(specs, "text")
	}
	return specs
}

func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

func (out *outputs) include(name string, d *destination) (err error) {
	if d.format, err = report.FormatNamed(name); err != nil {
		return err
	}
	for _, other := range out.destinations {
		pair := []string{other.format.Name, name}
		sharesLog := d.path == "" && slices.Contains(pair, "text") && slices.Contains(pair, "github")
		if filepath.Clean(other.path) == filepath.Clean(d.path) && !sharesLog {
			return fmt.Errorf("%s and %s would both go to %s: give each its own file, as in --format %[2]s=FILE",
				pair[0], name, d.place())
		}
	}
	out.destinations = append(out.destinations, d)
	out.detail |= d.format.Detail
	return nil
}

func (out *outputs) usesStdout() bool {
	return slices.ContainsFunc(out.destinations, func(d *destination) bool { return d.path == "" })
}

// isUnread reports whether every report goes into a pipe whose reader has left.
func (out *outputs) isUnread() bool {
	isOpen := func(d *destination) bool { return !d.closed }
	return len(out.destinations) > 0 && !slices.ContainsFunc(out.destinations, isOpen)
}

// start opens the reports. Options need only the Gate, the Total and, if it is
// not the usual one, the Suite. The caller defers discard.
func (out *outputs) start(stdout io.Writer, options report.Options) error {
	options.Tool, options.Verbose = tool(), out.flags.verbose
	options.Suite = cmp.Or(options.Suite, rules.Suite())
	options.Locate = workspace.Locator()
	out.options = options
	surviveClosedPipe()
	for _, d := range out.destinations {
		w, err := d.open(stdout)
		if err != nil {
			return d.failure(err)
		}
		options.Color = out.flags.color == "always" || out.flags.color == "auto" && report.WantsColor(w)
		d.writer = d.format.NewWriter(w, options)
	}
	return nil
}

// add writes a skill that the gate has judged.
func (out *outputs) add(skill *report.Skill) error {
	out.summary.Add(skill)
	for _, d := range out.destinations {
		if err := d.add(skill); err != nil {
			return err
		}
	}
	return nil
}

// finish ends the reports.
func (out *outputs) finish() error {
	for _, d := range out.destinations {
		if err := d.finish(out.summary); err != nil {
			return err
		}
	}
	return nil
}

func (out *outputs) discard() {
	for _, d := range out.destinations {
		d.discard()
	}
}
