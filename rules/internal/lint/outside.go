package lint

import "github.com/skill-ls/skill-ls/analyzer"

// The analyzer reports it, as it reads the files outside the folder.
var referenceUnseen = &analyzer.Rule{
	ID: "reference-unseen", Kind: analyzer.Lint, Family: familyReferences, Severity: analyzer.Medium,
	Summary: "The skill depends on a file outside its folder that was not seen",
	Why:     "Either the agent will not find the file, or it will run or follow something that nobody has checked. The finding costs no points.",
	Remedy:  "Bundle the file, correct the path, or check the plugin or repository that holds both.",
	Hits: []string{
		"First read [the shared rules](../shared/rules.md).",
		"Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/total.py`.",
	},
	Misses: []string{
		"See also [the other skill](../other/SKILL.md).",
		"```js\nconst total = require('../lib/total.js')\n```",
	},
}
