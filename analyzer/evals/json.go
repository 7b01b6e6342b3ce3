package evals

import (
	"github.com/skill-ls/skill-ls/analyzer/jsontree"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

const (
	byteOrderMark = "\ufeff"
	jsonSpace     = " \t\r\n"
)

// parseJSON returns the file in the form that YAML is read to, or nil.
func (r *reader) parseJSON() *syntax.Value {
	if !r.readable() {
		return nil
	}
	root, fault := jsontree.Parse(r.file.Text)
	if fault != nil {
		r.fail(fault.Span, "%s", fault.Reason)
		return nil
	}
	return root
}
