package lint

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/spelling"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

var anchorMissing = &analyzer.Rule{
	ID: "anchor-missing", Kind: analyzer.Lint, Family: familyReferences, Severity: analyzer.Low, Points: 1,
	Summary: "A link names a heading that its file does not have",
	Why:     "The agent is sent to a section that was renamed or removed, and has to guess which one is meant.",
	Remedy:  "Write the anchor of the heading that is meant, or link to the whole file.",
	Hits: []string{
		"See [rounding](#rounding).",
		withName("sample") + "See [units](units.md#pallets).\n-- units.md --\n# Units\n\nA box holds twelve.\n",
	},
	Misses: []string{
		"See [rounding](#2-rounding--units).\n\n## 2. Rounding & `units`",
		"See [it](#rounding).\n\n<a id=\"rounding\"></a>",
	},
	CheckFile: func(p *analyzer.Pass) {
		text := p.File.Text
		if substring.Any(text, "](#", "]: #") && !isTemplate(p.File.Path) {
			for _, link := range linksOf(p.File) {
				if anchor, isLocal := strings.CutPrefix(link.Content.In(text), "#"); isLocal {
					checkAnchor(p, p.File.Path, link.Content.Start, anchor, p.File)
				}
			}
		}
	},
	CheckSkill: func(p *analyzer.Pass) {
		for _, r := range skillReferences(p) {
			if r.Link && r.Anchor != "" && r.State == analyzer.Found && isOwnWork(p.Skill.File(r.From)) {
				checkAnchor(p, r.From, r.Span.End, r.Anchor, p.Skill.File(r.Target))
			}
		}
		for _, d := range p.Skill.Dependencies {
			checkAnchor(p, d.From, d.Span.End, d.Anchor, d.File)
		}
	},
}

// isTemplate reports whether a file is to be filled in, so that its links and its syntax are not final.
func isTemplate(name string) bool {
	return substring.Any(strings.ToLower(name), "template", "tmpl", "skeleton", "snippet")
}

type fileLinks []syntax.Inline

// linksOf returns the links of a Markdown file that the author keeps in order.
func linksOf(file *analyzer.File) []syntax.Inline {
	if file.Language != syntax.Markdown || !isOwnWork(file) {
		return nil
	}
	return analyzer.Kept(file, func(file *analyzer.File) (links fileLinks) {
		for _, block := range file.Blocks() {
			if block.Kind == syntax.Definition || strings.Contains(block.In(file.Text), "](") {
				for _, inline := range block.Inlines(file.Text) {
					if inline.Kind == syntax.Link || inline.Kind == syntax.Image {
						links = append(links, inline)
					}
				}
			}
		}
		return links
	})
}

// maxCompared is the most headings among which the one that was meant is looked for.
const maxCompared = 500

// checkAnchor judges the anchor whose # stands at an offset of the file from.
func checkAnchor(p *analyzer.Pass, from string, at int, anchor string, target *analyzer.File) {
	if target == nil || target.Language != syntax.Markdown || target.Content != analyzer.Text ||
		notAHeading().MatchString(anchor) {
		return
	}
	name := anchor
	if decoded, err := url.PathUnescape(anchor); err == nil {
		name = decoded
	}
	anchors, key := analyzer.Kept(target, readAnchors), lettersOf(strings.TrimPrefix(name, "user-content-"))
	if key == "" || anchors.keys[key] {
		return
	}
	report := analyzer.Report{Path: from, Span: analyzer.Span{Start: at, End: at + 1 + len(anchor)}}
	where := "this file"
	if target.Path != from {
		where = "`" + path.Base(target.Path) + "`"
	}
	report.Message = fmt.Sprintf("%s has no heading `#%s`; correct the anchor, or remove it", where, name)
	if len(anchors.slugs) > maxCompared {
		anchors.slugs = nil
	}
	p.Spend(len(anchors.slugs) * 400)
	if meant := anchors.nearest(name); meant != "" {
		report.Message = fmt.Sprintf("%s has no heading `#%s`; did you mean `#%s`?", where, name, meant)
		report.Fixes = []analyzer.Fix{replacement("Change the anchor to #"+meant, false, report.Span, "#"+meant)}
	} else if target.Path != from {
		report.Fixes = []analyzer.Fix{replacement("Link to the whole file", false, report.Span, "")}
	}
	p.Report(report)
}

// notAHeading matches the top of a page, lines, routes and placeholders.
var notAHeading = lazyRegexp(`^(?:(?i:top|readme|anchor|link)|L\d+(?:-L?\d+)?)$|[/={<$]`)

var explicitAnchor = lazyRegexp(`\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([^\s}]+)`)

var inlineMarkup = lazyRegexp(`\]\([^)]*\)|</?[a-z][^>]*>|\{#[^}]*\}`)

// anchors are the places of a file that a link can name.
type anchors struct {
	slugs []string        // as GitHub writes them
	keys  map[string]bool // by lettersOf, since renderers differ in what they make of signs and spaces
}

func readAnchors(file *analyzer.File) anchors {
	a, repeats := anchors{keys: map[string]bool{}}, map[string]int{}
	for _, block := range file.Blocks() {
		if block.Kind != syntax.Heading {
			continue
		}
		written := block.Content.In(file.Text)
		shown := written
		if strings.ContainsAny(written, "]<{") {
			shown = inlineMarkup().ReplaceAllString(written, "")
		}
		slug := slugOf(html.UnescapeString(shown))
		if repeats[slug]++; repeats[slug] > 1 {
			slug += "-" + strconv.Itoa(repeats[slug]-1)
		}
		a.slugs = append(a.slugs, slug)
		a.keys[lettersOf(slug)], a.keys[lettersOf(written)] = true, true
	}
	for line := range strings.Lines(file.Text) {
		mayHoldOne := strings.Contains(line, "<") || strings.Contains(line, "{") && strings.Contains(line, "#")
		if mayHoldOne && substring.Any(line, "id=", "name=", "{#", "{ #", "{:") {
			for _, match := range explicitAnchor().FindAllStringSubmatch(line, -1) {
				a.keys[lettersOf(match[1]+match[2])] = true
			}
		}
	}
	return a
}

func slugOf(heading string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text))
}

// nearest returns the heading that was renumbered, lengthened, shortened or misspelt.
func (a anchors) nearest(name string) string {
	const digits, minShared = "0123456789", 4
	key := strings.TrimLeft(lettersOf(name), digits)
	alike := slices.DeleteFunc(slices.Clone(a.slugs), func(slug string) bool {
		other := strings.TrimLeft(lettersOf(slug), digits)
		isShortened := strings.HasPrefix(key, other) && 2*len(other) > len(key)
		return min(len(key), len(other)) < minShared || !strings.Contains(other, key) && !isShortened
	})
	if len(alike) == 1 {
		return alike[0]
	}
	return spelling.Nearest(name, a.slugs)
}
