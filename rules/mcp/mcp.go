// Package mcp audits an MCP server from its source: it is the second profile of
// the analyzer, beside the one for skills. It reads tool definitions without
// running anything, and does no I/O but through an fs.FS.
package mcp

import (
	"errors"
	"io/fs"
	"time"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/tooldef"
)

// ErrNoTools is returned for source that defines no tool. It gets no grade,
// since a server whose tools were not seen has not been shown safe.
var ErrNoTools = errors.New("no tools found")

// Options holds what is known of a server from outside its folder.
type Options struct {
	// Only limits the audit to one file. The rules about the repository are then
	// not checked.
	Only string

	// Above lists the names in the enclosing folders of the same repository,
	// where a licence, a README or a lock file may lie.
	Above []string

	Archived   *bool     // nil if it is not known
	LastCommit time.Time // zero if it is not known
	Now        time.Time
}

// A Server is the outcome of an audit. Its texts are masked and escaped.
type Server struct {
	Tools      []Tool
	Findings   []Finding // by path, then place
	NotChecked []NotChecked

	// Definitions is a hash of all that the tools show to a model.
	Definitions string

	// Source holds the files, what was skipped or unread, and Findings in the
	// analyzer's form and the same order.
	Source *analyzer.Result
}

// A Tool is one tool of a server.
type Tool struct {
	Name, Description string
	Path              string
	Span              analyzer.Span
	Opaque            bool // the description is built at run time
	Parameters        []Parameter
}

// A Parameter is one input of a tool.
type Parameter struct{ Name, Description string }

// A Finding is an analyzer.Finding and how sure it is.
type Finding struct {
	analyzer.Finding
	Confidence Confidence
	Tool       string // the tool whose definition it lies in, if any
	Category   string // set only if it is not the Family of its rule
}

// A Confidence says how likely a finding is to be a fault.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// NotChecked names a rule that could not be applied, and why.
type NotChecked struct{ Rule, Reason string }

// Audit reads the server at the root of fsys. With ErrNoTools it still returns
// a Server, whose Source says what could not be read.
func Audit(fsys fs.FS, options Options) (*Server, error) {
	result, err := analyzer.Analyze(fsys, analyzer.Options{
		Suite: secretSuite(), Tree: true, NoCapabilities: true, Policy: analyzer.Policy{Untrusted: true},
		Skip: func(name string, isDir bool) string { return skipReason(fsys, name, isDir, options.Only) },
	})
	if err != nil {
		return nil, err
	}
	a := newAudit(result)
	a.readTools()
	if len(a.Tools) == 0 {
		return a.finish(), ErrNoTools
	}
	a.checkCode()
	a.checkSecrets()
	a.checkRepository(options)
	return a.finish(), nil
}

// mayDefineTools reports, cheaply, whether Check may find tools in a file.
func mayDefineTools(path, text string) bool {
	language := syntax.DetectLanguage(path, text)
	switch {
	case !tooldef.Reads(language):
		return false
	case language == syntax.JSON:
		return substring.Any(text, "inputSchema", "input_schema", `"tools"`)
	}
	return substring.Any(text, "inputSchema", "input_schema", "tool", "Tool")
}

// Check applies the description rules to one file as an editor holds it. It
// returns nil if the file defines no tools.
func Check(path, text string) *analyzer.Result {
	if !mayDefineTools(path, text) {
		return nil
	}
	a := newAudit(analyzer.Scan(maskingSuite(), path, text))
	a.partial = true
	a.readTools()
	if len(a.Tools) == 0 {
		return nil
	}
	return a.finish().Source
}
