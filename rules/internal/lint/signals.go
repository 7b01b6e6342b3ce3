package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/craft"
)

// Signals returns the signs of good and poor craft.
func Signals() []*analyzer.Signal {
	return slices.Concat(earningSignals(), losingSignals(), unscoredSignals())
}

type detector = func(*analyzer.Pass) analyzer.Observation

func signal(id string, points int, summary, advice string, detect detector) *analyzer.Signal {
	return &analyzer.Signal{ID: id, Points: points, Summary: summary, Advice: advice + ".", Detect: detect}
}

func earningSignals() []*analyzer.Signal {
	return []*analyzer.Signal{
		signal("trigger-phrases", 5, "Two or more quoted trigger phrases in the description", "Quote two or more phrases that a user would say in the description", func(p *analyzer.Pass) analyzer.Observation {
			return analyzer.Observation{Applies: craft.CountQuotedPhrases(describedBy(p).wording()) >= 2, Moot: p.Skill.Hermes}
		}),
		signal("when-not-to-use", 4, "Says when not to use it", "Say when not to use the skill", func(p *analyzer.Pass) analyzer.Observation {
			return analyzer.Observation{Applies: bodyOutline(p).Covered&craft.WhenNotToUse != 0 || craft.SaysWhenNot(describedBy(p).wording()) || craft.BodySaysWhenNot(p.File)}
		}),
		signal("headings", 4, "Three or more headings", "Divide the body under three or more headings", detectHeadings),
		signal("examples", 4, "Input and output examples", "Show an example of input and its output", covers(craft.Examples)),
		signal("references-linked", 4, "Reference files that the body points to", "Move detail to a file under references/ and link to it", func(p *analyzer.Pass) analyzer.Observation {
			return analyzer.Observation{Applies: skillBundle(p).PointedTo}
		}),
		signal("description-length", 3, "A description of 120 to 800 characters", "Make the description 120 to 800 characters long", func(p *analyzer.Pass) analyzer.Observation {
			length := describedBy(p).length
			return analyzer.Observation{Applies: 120 <= length && length <= 800, Moot: p.Skill.Hermes}
		}),
		signal("steps", 3, "Steps as a list", "Write the steps as a numbered list", covers(craft.Steps)),
		signal("output-format", 3, "A stated output format", `State the format of the result in an "Output" section`, detectOutputFormat),
		signal("scripts-documented", 3, "Every entry script is documented", "Say how to run each script", func(p *analyzer.Pass) analyzer.Observation {
			bundle := skillBundle(p)
			return analyzer.Observation{Applies: bundle.EntryScripts > 0 && bundle.Undocumented == "", Moot: bundle.EntryScripts == 0, Path: bundle.Undocumented}
		}),
		signal("bilingual", 2, "Text in English and in Russian or Chinese", "Repeat the trigger phrases in your users' other language", func(p *analyzer.Pass) analyzer.Observation {
			return analyzer.Observation{Applies: craft.IsBilingual(p.File, describedBy(p).wording())}
		}),
		signal("license", 1, "A licence", "Name a licence in the license field", func(p *analyzer.Pass) analyzer.Observation {
			return analyzer.Observation{Applies: headerField(p, "license").Value.Scalar() != "" || skillBundle(p).HasLicenceFile}
		}),
	}
}

func losingSignals() []*analyzer.Signal {
	const shortBody, longBody, manyEmoji = 300, 1500, 12
	return []*analyzer.Signal{
		signal("short-body", -15, "A body under 300 characters", "Write at least 300 characters of instructions", func(p *analyzer.Pass) analyzer.Observation {
			return observedAt(p, startOfBody(p.File), bodyShorterThan(p.File, shortBody+bodyOutline(p).Unwritten))
		}),
		signal("filler", -5, "TODO, TBD or filler outside code", "Replace each TODO, TBD or filler with real text", finds(craft.FindFiller)),
		signal("generic-name", -5, "A name like skill-1, test or my-skill", "Name the skill after what it does", func(p *analyzer.Pass) analyzer.Observation {
			if name, ok := writtenName(p); ok {
				return observedAt(p, name.Span, craft.IsGenericName(name.Text))
			}
			return analyzer.Observation{}
		}),
		signal("no-headings", -5, "A long body with no headings", "Break the body up with headings", func(p *analyzer.Pass) analyzer.Observation {
			return observedAt(p, startOfBody(p.File), bodyOutline(p).Headings == 0 && !bodyShorterThan(p.File, longBody))
		}),
		signal("references-unused", -4, "Reference files that nothing points to", "Link to each reference file, or remove it", detectUnusedReferences),
		signal("absolute-paths", -4, "Absolute paths into a home folder", "Replace paths into a home folder with relative ones", finds(craft.FindHomePath)),
		signal("scripts-unmentioned", -3, "Bundled scripts that nothing mentions", "Mention each bundled script, or remove it", func(p *analyzer.Pass) analyzer.Observation {
			script := skillBundle(p).UnnamedScript
			return analyzer.Observation{Applies: script != "", Path: script}
		}),
		signal("localhost-urls", -2, "URLs on localhost", "Let the user give the address instead of localhost", finds(craft.FindLocalURL)),
		signal("emoji", -2, "Twelve or more emoji outside code", "Use fewer than twelve emoji", finds(func(file *analyzer.File) (analyzer.Span, bool) {
			return craft.FindEmoji(file, manyEmoji)
		})),
	}
}

func unscoredSignals() []*analyzer.Signal {
	return []*analyzer.Signal{
		signal("inputs", 0, "Says what it needs as input", `Say what the skill needs in an "Inputs" section`, covers(craft.Inputs)),
		signal("completion-criterion", 0, "Says when the work is done", "Say what a finished result looks like", covers(craft.Completion|craft.Output)),
		signal("failure-handling", 0, "Says what to do when something fails", `Say what to do on failure in a "What can go wrong" section`, covers(craft.Failure)),
	}
}

func covers(topics craft.Topic) detector {
	return func(p *analyzer.Pass) analyzer.Observation {
		return analyzer.Observation{Applies: bodyOutline(p).Covered&topics != 0}
	}
}

func finds(find func(*analyzer.File) (analyzer.Span, bool)) detector {
	return func(p *analyzer.Pass) analyzer.Observation {
		span, found := find(p.File)
		return observedAt(p, span, found)
	}
}

func observedAt(p *analyzer.Pass, span analyzer.Span, applies bool) analyzer.Observation {
	if !applies {
		return analyzer.Observation{}
	}
	return analyzer.Observation{Applies: true, Path: p.File.Path, Span: span}
}

// bodyShorterThan counts a line break as one character, however it is saved.
func bodyShorterThan(file *analyzer.File, characters int) bool {
	body := craft.Body(file).In(file.Text)
	return len(body) < utf8.UTFMax*characters && utf8.RuneCountInString(body)-strings.Count(body, "\r\n") < characters
}

func skillBundle(p *analyzer.Pass) craft.Bundle {
	return analyzer.Shared(p, func(p *analyzer.Pass) craft.Bundle { return craft.ReadBundle(p.Skill, skillReferences(p)) })
}

func detectHeadings(p *analyzer.Pass) analyzer.Observation {
	outline := bodyOutline(p)
	seen := analyzer.Observation{Applies: outline.Headings >= 3}
	if !seen.Applies && outline.Titled&craft.WhenToUse == 0 && !p.Skill.Hermes {
		seen.Path, seen.Fixes = p.File.Path, []analyzer.Fix{addSection(p.File, "When to Use", firstSection(p.File))}
	}
	return seen
}

func detectOutputFormat(p *analyzer.Pass) analyzer.Observation {
	outline := bodyOutline(p)
	seen := analyzer.Observation{Applies: outline.Covered&craft.Output != 0}
	if !seen.Applies && outline.Titled&craft.Output == 0 {
		seen.Path, seen.Fixes = p.File.Path, []analyzer.Fix{addSection(p.File, "Output", len(p.File.Text))}
	}
	return seen
}

func detectUnusedReferences(p *analyzer.Pass) (seen analyzer.Observation) {
	end := len(p.File.Text)
	for i, name := range skillBundle(p).Orphans {
		if i == 0 {
			seen.Applies, seen.Path = true, name
		}
		link := blankLineBefore(p.File, end) + "See [" + titleOfFile(name) + "](" + escapeLinkPath(name) + ")." + p.File.Newline()
		seen.Fixes = append(seen.Fixes, analyzer.Fix{
			Title: "Link to " + name + " from " + p.File.Path,
			Edits: []analyzer.Edit{{Path: p.File.Path, Span: emptySpanAt(end), Text: link}},
		})
	}
	return seen
}
