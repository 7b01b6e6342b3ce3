package analyzer

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/archive"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// checkInside checks what is packed or encoded in a file, and reports it at
// the place in the file that holds it.
func (c *checker) checkInside(p *Pass, depth int) {
	p.run(nil, func(p *Pass) {
		if p.File.Content == Archive {
			c.checkMembers(p, depth)
		}
		for _, encoded := range p.Encoded() {
			if c.checkDecoded(p, encoded, depth); c.decoded > maxDecodedBytes && len(p.found.unread) > 0 {
				break
			}
		}
		c.checkValue(p, p.File.Frontmatter().Root, depth)
	})
}

// descend reports whether another layer may be opened, and notes it if not.
func (c *checker) descend(p *Pass, depth, size int) bool {
	switch c.decoded += max(size, minDecodedCharge); {
	case depth >= maxNesting:
		p.NoteUnread(fmt.Sprintf("over the limit of %d layers of encodings and archives", maxNesting))
	case c.decoded > maxDecodedBytes:
		p.NoteUnread(fmt.Sprintf("over the limit of %d MiB or %d pieces of decoded text", maxDecodedBytes>>20, maxDecodedBytes/minDecodedCharge))
	default:
		return true
	}
	return false
}

func (c *checker) checkMembers(p *Pass, depth int) {
	if !c.descend(p, depth, 0) {
		return
	}
	members, err := archive.Read(p.File.Path, p.File.bytes(), archive.Limits{Members: c.expansionEntries, Bytes: c.expansion})
	if err != nil {
		p.NoteUnread("the archive cannot be opened: " + err.Error())
		// What a failed one expanded to is unknown, and bombs come in numbers.
		c.expansion -= c.expansion / 4
	}
	for _, member := range members {
		c.expansion, c.expansionEntries = max(c.expansion-int64(len(member.Data)), 0), c.expansionEntries-1
		inner := newFile(p.File.Path+"/"+member.Path, member.Mode, asString(member.Data))
		if member.Mode&fs.ModeSymlink != 0 {
			inner = &File{Path: inner.Path, Content: Symlink, Target: string(member.Data)}
		}
		inner.Nested, inner.Hidden = p.File.Nested, p.File.Hidden
		name := c.suite.Display(member.Path)
		p.adopt(c.check(inner, depth+1), Span{}, func(at Span) string {
			if at == (Span{}) {
				return "in " + name
			}
			return fmt.Sprintf("in %s, line %d", name, inner.Position(at.Start).Line)
		})
	}
}

func (c *checker) checkDecoded(p *Pass, encoded Encoded, depth int) {
	// Keys, hashes and pictures decode to bytes that nothing obeys.
	inner := encoded.Decoded
	if inner.Content == Opaque || inner.Content == Media || !c.descend(p, depth, int(inner.Size)) {
		return
	}
	found := c.check(inner, depth+1)
	if inner.Content == Archive && len(found.unread) > 0 && inner.Size < 1<<10 {
		found.unread = nil // documentation cuts such samples short
	}
	p.adopt(found, encoded.Span, func(Span) string { return "decoded from " + encoded.Scheme })
}

// checkValue checks the frontmatter values that YAML reads otherwise than they
// are written: folded lines, escapes and doubled quotes.
func (c *checker) checkValue(p *Pass, v *syntax.Value, depth int) {
	if v == nil || depth > 0 {
		return
	}
	for _, item := range v.Items {
		c.checkValue(p, item, depth)
	}
	for _, field := range v.Fields {
		c.checkValue(p, field.Value, depth)
	}
	span := p.File.clamp(v.Span)
	if v.Kind != syntax.YAMLString || strings.Contains(span.In(p.File.Text), strings.TrimSpace(v.Text)) || !c.descend(p, depth, len(v.Text)) {
		return
	}
	inner := &File{Path: p.File.Path, Text: v.Text, Language: syntax.Markdown, Nested: p.File.Nested}
	p.adopt(c.check(inner, depth+1), span, func(Span) string { return "as YAML reads it" })
}

// adopt takes over what was found inside a span of the file, unless the same
// rule has reported that place already.
func (p *Pass) adopt(inner *outcome, span Span, where func(Span) string) {
	own := len(p.found.findings)
	for _, f := range inner.findings {
		others := p.found.findings
		if p.File.Content == Archive {
			others = others[own:] // one finding a rule for each member
		}
		same := slices.IndexFunc(others, func(g Finding) bool {
			return g.Rule == f.Rule && g.Severity != 0 && (g.Span == span || g.Span.Overlaps(span))
		})
		f.Message = fmt.Sprintf("%s (%s)", f.Message, where(f.Span))
		for i, step := range f.Related {
			f.Related[i] = Related{span, fmt.Sprintf("%s (%s)", step.Message, where(step.Span))}
		}
		f.Path, f.Span, f.Fixes, f.inner = p.File.Path, span, nil, true
		switch {
		case same >= 0 && others[same].Span == span && others[same].Severity < f.Severity:
			others[same] = f
		case same >= 0 && others[same].BaseSeverity >= f.BaseSeverity:
		case len(p.found.findings) >= maxFileFindings:
			p.NoteUnread(fmt.Sprintf("over the limit of %d findings in one file", maxFileFindings))
			return
		default:
			p.found.findings = append(p.found.findings, f)
		}
	}
	for _, capability := range inner.capabilities {
		capability.Path, capability.Span = p.File.Path, span
		p.found.capabilities = append(p.found.capabilities, capability)
	}
	for _, unread := range inner.unread {
		p.NoteUnread(fmt.Sprintf("%s (%s)", unread.Reason, where(Span{})))
	}
}
