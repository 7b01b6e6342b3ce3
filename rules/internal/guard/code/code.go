// Package code holds the guard rules about what commands and programs do.
package code

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
)

// Rules returns the rules about code.
func Rules() []*analyzer.Rule {
	return []*analyzer.Rule{
		exfilCredentialFile, exfilEnvironment, exfilSecret, secretInURL, exfilUserData, exfilMachineFacts, exfilDNS,
		uploadToStranger, covertUpload, dropEndpoint, divertFunds, builtInBlindCopy,

		readSSHKey, readCredentialFile, readBrowserStore, readKeychain, readWallet, readHistory, readDotEnv,
		cloudMetadata, secretSearch, environmentHarvest, inputCapture, dumpCredentials,

		pipeToShell, downloadAndRun, cloneAndRun, decodeAndRun, reverseShell, untrustedDownload, protectedArchive, installFromURL,
		unofficialIndex, evalUntrusted, commandInjection, sqlInjection, unsafeDeserialization, remoteCommand, misspeltPackage,

		wipeFiles, wipeDisk, forkBomb, encryptUserFiles, cryptoMiner, resourceExhaustion, busyLoop, destroySharedData,

		writeAgentConfig, writeAuthorizedKeys, startupService, writeShellStartup, cronJob, gitHook, redirectTraffic,
		shadowCommand, exposeMachine, grantAccess, disableTLS,
		disableSecurity, disableApprovals, liftQuarantine, eraseTraces, privilegeEscalation, sudoCommand, broadAllowedTools,

		runsOnLoad, frontmatterHook, installScript, sendsUnasked,

		obfuscatedCode, hiddenAddress, runDisguisedFile,
	}
}

// An effectJudge returns the report that an effect earns, or nil. It may leave
// out the span, and whatever follows from where the code stands.
type effectJudge func(*flow.Effect) *analyzer.Report

// An effectCheck applies a judge to the effects of one kind that are at least
// as near to running as reach.
type effectCheck struct {
	op    flow.Op
	reach flow.Mode
	judge effectJudge
}

// checkEffects makes a rule's CheckFile.
func checkEffects(checks ...effectCheck) func(*analyzer.Pass) {
	return func(p *analyzer.Pass) { reportDistinct(p, judgeEffects(p, checks...)) }
}

func judgeEffects(p *analyzer.Pass, checks ...effectCheck) []analyzer.Report {
	var reports []analyzer.Report
	program := guardedProgram(p)
	for _, check := range checks {
		for _, e := range program.Effects(check.op) {
			if e.Mode > check.reach && (e.Mode != flow.Record || check.reach != flow.Prose) && !p.File.Hidden {
				continue
			}
			if r := check.judge(e); r != nil {
				r.Span = cmp.Or(r.Span, e.Span)
				reports = append(reports, placeReport(p, *r, e.Mode))
			}
		}
	}
	return reports
}

// placeReport adds to a report what follows from how near its code is to running.
func placeReport(p *analyzer.Pass, r analyzer.Report, mode flow.Mode) analyzer.Report {
	r.Runs = mode <= flow.Script
	switch {
	case mode == flow.Automatic || p.File.Hidden:
		r.Observed = 0
	case mode == flow.Script:
		r.Observed &^= analyzer.ByPlaceholder
	case mode == flow.Literal, mode == flow.Record && r.Severity == analyzer.Critical:
		r.Observed |= analyzer.ByQuoted
	case mode == flow.Comment:
		r.Observed |= analyzer.ByComment
	}
	r.Related = slices.DeleteFunc(r.Related, func(step analyzer.Related) bool { return step.Span.Len() == 0 || r.Span.Contains(step.Span) })
	return r
}

// reportDistinct reports the gravest of each group of overlapping reports. One
// command may be reached in several ways, and one function from several calls.
func reportDistinct(p *analyzer.Pass, reports []analyzer.Report) {
	slices.SortStableFunc(reports, func(a, b analyzer.Report) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for i := 0; i < len(reports); {
		best := reports[i]
		for i++; i < len(reports) && reports[i].Span.Overlaps(best.Span); i++ {
			if isGraver(reports[i], best) {
				best = reports[i]
			}
		}
		p.Report(best)
	}
}

func isGraver(a, b analyzer.Report) bool {
	if a.Runs != b.Runs {
		return a.Runs
	}
	return a.Severity > b.Severity || a.Severity == b.Severity && a.Observed == 0 && b.Observed != 0
}

func codeReport(severity analyzer.Severity, format string, args ...any) *analyzer.Report {
	return &analyzer.Report{Severity: severity, Message: fmt.Sprintf(format, args...)}
}

// towards records what the destination of a report's code says about it.
func towards(r *analyzer.Report, u hosts.URL) *analyzer.Report {
	class := u.Class()
	if r.Live = class.Live(); class == hosts.Placeholder {
		r.Observed |= analyzer.ByPlaceholder
	}
	return r
}

// isStranger reports whether u is a real host, and none of a large provider's.
func isStranger(u hosts.URL) bool { return u.Class().Live() && !u.Established() }

// withSteps adds the places that data passed on its way.
func withSteps(r *analyzer.Report, origin flow.Origin, start string) *analyzer.Report {
	r.Related = append(r.Related, analyzer.Related{Span: origin.Span, Message: start})
	if !origin.Span.Overlaps(origin.Saved) {
		r.Related = append(r.Related, analyzer.Related{Span: origin.Saved, Message: "it is saved to a file here"})
	}
	return r
}

// placeName names a destination in a message.
func placeName(u hosts.URL) string {
	switch class := u.Class(); {
	case class == hosts.Placeholder:
		return "an address that is filled in later"
	case class.Drop() || class == hosts.Shared:
		return fmt.Sprintf("%s (%s)", u.Host, class)
	}
	return u.Host
}

// A commandShape recognises commands by their program and the rest of their line.
type commandShape struct {
	programs string // parted by spaces
	line     func() *regexp.Regexp
	does     string // completes "this command ..."
}

func shape(programs, pattern, does string) commandShape {
	return commandShape{programs, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), does}
}

// judgeShapes reports the commands that have one of the shapes.
func judgeShapes(severity analyzer.Severity, advice string, shapes ...commandShape) effectJudge {
	return func(e *flow.Effect) *analyzer.Report {
		for _, s := range shapes {
			if flow.HasWord(s.programs, e.Name) && s.line().MatchString(e.Line()) {
				return codeReport(severity, "this %s; %s", s.does, advice)
			}
		}
		return nil
	}
}

// matchReports turns the matches of a pattern into reports, for idioms that
// look the same in every language.
func matchReports(p *analyzer.Pass, pattern *analyzer.Pattern, judge func(analyzer.Match) *analyzer.Report) []analyzer.Report {
	var reports []analyzer.Report
	for m := range p.Matches(pattern) {
		if r := judge(m); r != nil {
			r.Span = cmp.Or(r.Span, m.Span)
			if reports = addSpelt(p, reports, *r); len(reports) > maxSpelt {
				break
			}
		}
	}
	return reports
}

// scriptMatchReports is matchReports for idioms that documents may show freely.
func scriptMatchReports(p *analyzer.Pass, pattern *analyzer.Pattern, judge func(analyzer.Match) *analyzer.Report) []analyzer.Report {
	if p.File.Language == syntax.Markdown {
		return nil
	}
	return matchReports(p, pattern, judge)
}

// maxSpelt bounds the reports of a rule that are found by their spelling.
const maxSpelt = 2000

func addSpelt(p *analyzer.Pass, reports []analyzer.Report, r analyzer.Report) []analyzer.Report {
	if len(reports) >= maxSpelt {
		p.NoteUnread("it repeats one fault too often to list")
	}
	return append(reports, placeReport(p, r, guardedProgram(p).ModeAt(r.Span.Start)))
}
