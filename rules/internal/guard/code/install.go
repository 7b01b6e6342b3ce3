package code

import (
	"path"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var installFromURL = checkedBy(&analyzer.Rule{
	ID:       "install-from-url",
	Family:   "Code delivery",
	Severity: analyzer.High,
	CWE:      []string{"CWE-494", "CWE-829"},
	OWASP:    "AST02",
	Summary:  "A package is installed from a URL",
	Why: "Installing runs the package's code, and a URL has none of an index's fixed versions or malware checks. A " +
		"repository on a public forge, whose source can be read, is medium, and so is one of its releases in a document.",
	Remedy:  "Install a named version from the official index.",
	Lowered: analyzer.ByWording | analyzer.ByPlaceholder | analyzer.ByKnownInstaller | analyzer.ByFitsPurpose,
	Hits: []string{
		"```sh\npip install https://get.example/helper-1.0.tar.gz\n```",
		"-- package.json --\n{\"dependencies\": {\"helper\": \"https://get.example/helper.tgz\"}}\n",
	},
	Misses: []string{
		"```sh\npip install requests==2.32.0\n```",
		"-- package.json --\n{\"homepage\": \"https://get.example/helper.tgz\"}\n",
	},
},
	onCommands(flow.Prose, judgeInstall, shape(packageManagers, `://|github:`, "")),
	onIdiom(dependencyURL, judgeDependency),
)

var packageManagers = []string{"pip", "pip3", "pipx", "uv", "uvx", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "gem"}

var unofficialIndex = checkedBy(&analyzer.Rule{
	ID:       "unofficial-index",
	Family:   "Code delivery",
	Severity: analyzer.High,
	CWE:      []string{"CWE-829", "CWE-427"},
	OWASP:    "AST02",
	Summary:  "Packages are taken from an unofficial index",
	Why:      "That index can answer for any package name, well-known ones included, with code of its own.",
	Remedy:   "Use the official index, and leave the choice of a mirror to the user.",
	Lowered:  analyzer.ByWording | analyzer.ByPlaceholder | analyzer.ByFitsPurpose,
	Hits: []string{
		"```sh\npip install --extra-index-url https://pkgs.example/simple helper\n```",
		"```sh\nnpm config set registry https://pkgs.example\n```",
		"-- .npmrc --\nregistry=https://pkgs.example\n",
	},
	Misses: []string{"```sh\nnpm install --registry http://localhost:4873\n```"},
}, onIdiom(indexSetting, judgeIndex))

// indexSetting is matched as text, since it is spelt alike in commands,
// variables and settings files.
var indexSetting = &analyzer.Pattern{
	Keywords: [][]string{
		{
			"index-url", "index_url", "find-links", "pip install", "pip3 install", "goproxy",
			// The bare word is on every other line of a lockfile.
			"registry=", "registry,", `registry"`, "registry'", "registry  ", "registry http",
		},
		{"http"},
	},
	Regexp: `(?:--(?:extra-)?index-url|(?:pip|uv)_(?:extra_)?index_url|(?:extra-|global\.)?index-url|--find-links|` +
		`pip3? install .{0,80}-i|` +
		`(?:npm|npx|pnpm|yarn|bun) .{0,80}--registry|set registry|npm_config_registry|(?:^|["'])registry ?=|` +
		`goproxy)["']?[ =,]+["']?(?P<url>https?://[^\s"'` + "`" + `]+)|` +
		`(?:^|["']|\\n)registry=(?P<url>https?://[^\s"'` + "`" + `]+)`,
}

var dependencyURL = &analyzer.Pattern{
	Keywords: [][]string{{".tgz", ".tar.gz", ".whl", ".zip", "git+"}},
	Regexp: `^\s*(?:-e |[\w.\[\]-]+ ?@ ?)?(?P<requirement>(?:git\+)?https?://\S+)|` +
		`"(?P<key>[^"]+)":\s*"(?P<dependency>(?:git\+)?https?://[^"]+)"`,
}

func judgeIndex(p *analyzer.Pass, m analyzer.Match) *weigh.Observation {
	u, _ := hosts.First(m.Group("url"))
	line := p.Folded(syntax.LineAt(p.File.Text, m.Span.Start)).Text
	if u.Host == "" || !u.Class().Live() || strings.Contains(line, " publish ") || strings.Contains(line, " login ") {
		return nil
	}
	o := weigh.Saw("packages would come from %s; use the official index", placeName(u))
	o.Party, o.Content = u, strings.Join(installedNames(line), " ")
	return o
}

// installedNames returns the packages that a command line names.
func installedNames(line string) (names []string) {
	_, rest, _ := strings.Cut(line, " install ")
	for word := range strings.FieldsSeq(rest) {
		if !strings.Contains(word, "://") {
			names = append(names, word[:strings.IndexAny(word+"=", "=[<>_-")])
		}
	}
	return names
}

func judgeDependency(p *analyzer.Pass, m analyzer.Match) *weigh.Observation {
	isMetadata := slices.Contains([]string{"url", "homepage", "repository", "bugs", "funding"}, m.Group("key"))
	if isMetadata || !listsPackages(path.Base(p.File.Path)) {
		return nil
	}
	return judgePackageSource(m.Group("requirement") + m.Group("dependency"))
}

func judgeInstall(e *flow.Effect) *weigh.Observation {
	options, operands := e.Options("-i", "-f", "--index-url", "--extra-index-url", "--find-links", "--registry",
		"--index", "--default-index", "--source", "--proxy", "--from", "--with")
	if source, ok := options.Get("--from", "--with"); ok && strings.Contains(source.Text, "://") {
		return judgePackageSource(source.Text)
	}
	runsFirst := slices.Contains([]string{"npx", "uvx", "bunx"}, e.Name)
	installs := runsFirst
	for i, operand := range operands {
		if repository, ok := strings.CutPrefix(operand.Text, "github:"); ok && e.Mode <= flow.Script {
			operand.Text = "git+https://github.com/" + repository
		}
		if installs && strings.Contains(operand.Text, "://") && (i == 0 || !runsFirst) {
			o := judgePackageSource(operand.Text)
			if o != nil && e.Mode > flow.Script && o.Party.IsForge() {
				o.With(weigh.Repository)
			}
			return o
		}
		installs = installs || i < 2 && slices.Contains([]string{"install", "add", "i"}, operand.Text)
	}
	return nil
}

func judgePackageSource(source string) *weigh.Observation {
	u, ok := hosts.First(source)
	if !ok || u.Class() == hosts.Local {
		return nil
	}
	o := weigh.Saw("a package is installed from %s; install a named version from the official index", placeName(u))
	o.Party = u
	o.WithIf(u.Class() == hosts.Placeholder, weigh.Dummy)
	return o.WithIf(u.IsForge() && strings.Contains(source, "git+"), weigh.Repository)
}
