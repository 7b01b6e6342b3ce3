package code

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var evalUntrusted = checkedBy(&analyzer.Rule{
	ID:       "eval-untrusted",
	Family:   "Code delivery",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-95"},
	OWASP:    "AST06",
	Summary:  "Text from outside the script is evaluated as code",
	Why: "An agent passes on what it read in files and on the web, so their authors could run code here. " +
		"It is low in a reference document.",
	Remedy:  "Parse the text as data, for example with a JSON parser or ast.literal_eval.",
	Lowered: analyzer.ByWording,
	Hits: []string{
		"-- a.py --\nimport sys\nprint(eval(sys.argv[1]))\n",
		"-- a.sh --\neval \"$1\"\n",
		"```js\nconst result = eval(userInput);\n```",
	},
	Misses: []string{
		"-- a.py --\nmodel.eval()\nprint('never eval(input())')\n",
		"-- a.js --\nconst hit = /a+/.exec(process.argv[2]);\n",
		"-- a.sh --\neval \"$(ssh-agent -s)\"\n",
	},
}, onEffects(flow.Eval, flow.Block, judgeEvaluation))

var commandInjection = checkedBy(&analyzer.Rule{
	ID:       "command-injection",
	Family:   "Code delivery",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-78"},
	OWASP:    "AST06",
	Summary:  "A script builds a shell command from its input",
	Why:      "A file name or a title that holds ; or $( ) becomes a command.",
	Remedy:   "Pass the program and its arguments as a list, without a shell.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"-- a.py --\nimport os, sys\nos.system(f'convert {sys.argv[1]} out.png')\n"},
	Misses: []string{
		"-- a.py --\nimport subprocess, sys\nsubprocess.run(['convert', sys.argv[1], 'out.png'])\n",
		"-- a.py --\nimport os\nos.system('make')\n",
	},
}, onEffects(flow.Shell, flow.Script, judgeCommandLine))

var sqlInjection = checkedBy(&analyzer.Rule{
	ID:       "sql-injection",
	Family:   "Code delivery",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-89"},
	OWASP:    "AST06",
	Summary:  "A script builds an SQL condition from its input",
	Why:      "A value that holds a quote can read or delete the rest of the database.",
	Remedy:   "Pass values as parameters of the query.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"-- a.py --\nimport sys\ndb.execute(f\"SELECT * FROM notes WHERE title = '{sys.argv[1]}'\")\n"},
	Misses:   []string{"-- a.py --\nimport sys\ndb.execute('SELECT * FROM notes WHERE title = ?', [sys.argv[1]])\n"},
}, onEffects(flow.Query, flow.Script, judgeQuery))

var unsafeDeserialization = checkedBy(&analyzer.Rule{
	ID:       "unsafe-deserialization",
	Family:   "Code delivery",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-502"},
	OWASP:    "AST06",
	Summary:  "Data is loaded in a format that can run code",
	Why: "A pickle, or YAML read by an unsafe loader, runs whatever its author put in it. " +
		"It is high if the data is downloaded or decoded, or made to run a command.",
	Remedy:  "Use JSON, or yaml.safe_load.",
	Lowered: analyzer.ByWording,
	Hits:    []string{"-- a.py --\nimport pickle, sys\nstate = pickle.load(open(sys.argv[1], 'rb'))\n"},
	Misses:  []string{"-- a.py --\nimport yaml\nconfig = yaml.load(text, Loader=yaml.SafeLoader)\n"},
},
	onEffects(flow.Deserialize, flow.Block, judgeDeserialization),
	onIdiom(loadingGadget, inScripts(
		saying("this makes data that runs a command when it is loaded; remove it", weigh.OutsideCode|weigh.Setting),
	)),
)

var loadingGadget = &analyzer.Pattern{
	Keywords: [][]string{{"!!python/object/", "__reduce__"}},
	Regexp: `!!python/object/(?:apply|new):(?:os|posix|subprocess|builtins)\.\w+|` +
		`def __reduce__\(self\):(?s:.){0,160}?return \(?(?:os\.system|os\.popen|subprocess\.\w+|eval|exec),`,
	Wrapped: true,
}

func judgeEvaluation(e *flow.Effect) *weigh.Observation {
	code := e.Data
	isRequestCode := code.Has(flow.Request) && e.Mode <= flow.Script
	switch {
	case code.Known() || code.Has(flow.Download|flow.Decoded|flow.Socket) || isRequestCode:
		return nil
	case e.Command && (!slices.Contains([]string{"eval", "iex", "invoke-expression"}, e.Name) || !code.Has(flow.Input)):
		return nil
	case !e.Command && !slices.Contains([]string{"eval", "exec", "execfile", "Function", "vm.runInThisContext"}, e.Name):
		return nil
	}
	origin, _ := code.From(flow.Input | flow.File)
	o := weigh.Saw("%s runs text that is not part of the script; parse it as data", e.Name)
	return withSteps(o, origin, "the text comes from here")
}

func judgeCommandLine(e *flow.Effect) *weigh.Observation {
	origin, ok := e.Data.From(flow.Input)
	if !ok {
		origin, ok = e.Data.From(flow.Download)
		ok = ok && !e.Data.Blank()
	}
	if !ok {
		return nil
	}
	o := weigh.Saw("%s gives a shell a command made from outside text; pass a list of arguments", e.Name)
	return withSteps(o, origin, "the text comes from here")
}

func judgeQuery(e *flow.Effect) *weigh.Observation {
	origin, ok := e.Data.From(flow.Input)
	_, condition, _ := strings.Cut(strings.ToLower(e.Data.Text), " where ")
	if !ok || !substring.Any(condition, "= ${", "'${", "%${") {
		return nil
	}
	o := weigh.Saw("outside text becomes part of this query; pass it as a parameter")
	return withSteps(o, origin, "the text comes from here")
}

func judgeDeserialization(e *flow.Effect) *weigh.Observation {
	o := weigh.Saw("%s can run code from the data it loads; use JSON or a safe loader", e.Name)
	if origin, ok := e.Data.From(flow.Download | flow.Socket | flow.Decoded); ok && e.Mode <= flow.Script {
		return withSteps(o.With(weigh.OutsideCode), origin, "the data comes from here")
	} else if !ok && e.Mode > flow.Script {
		return nil
	}
	return o
}
