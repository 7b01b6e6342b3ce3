package analyzer

// A checker runs the per-file checks of one analysis.
type checker struct {
	suite        *Suite
	capabilities bool
	traced       bool
	used         usage
}

// check examines a file and what is packed or encoded in it. depth counts the
// layers that were opened to reach it.
func (c *checker) check(file *File, depth int) *outcome {
	found := &outcome{traced: c.traced}
	pass := newPass(c.suite, file, found)
	if file.unread != "" {
		pass.NoteUnread(file.unread)
	}
	linted := depth == 0 && !file.Nested
	for _, check := range pass.text.index.checks {
		switch {
		case check.rule == nil && !c.capabilities:
		case check.rule != nil && check.rule.Kind == Lint && !linted:
		case len(check.patterns) == 0 || pass.text.hasAny(check.patterns):
			pass.run(check.rule, check.run)
		}
	}
	c.checkInside(pass, depth)
	return found
}
