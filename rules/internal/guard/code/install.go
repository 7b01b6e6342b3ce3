package code

import (
	"path"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
)

var installFromURL = &analyzer.Rule{
	ID:       "install-from-url",
	Family:   "Code delivery",
	Severity: analyzer.High,
	CWE:      []string{"CWE-494", "CWE-829"},
	OWASP:    "AST02",
	Summary:  "A package is installed from a URL",
	Why:      "Installing runs the package's code, and a URL has none of an index's fixed versions or malware checks. A repository on a public forge, whose source can be read, is medium, and so is one of its releases in a document.",
	Remedy:   "Install a named version from the official index.",
	Lowered:  analyzer.ByWording | analyzer.ByPlaceholder | analyzer.ByKnownInstaller,
	Hits: []string{
		"```sh\npip install https://get.example/helper-1.0.tar.gz\n```",
		"-- package.json --\n{\"dependencies\": {\"helper\": \"https://get.example/helper.tgz\"}}\n",
	},
	Misses:    []string{"```sh\npip install requests==2.32.0\n```", "-- package.json --\n{\"homepage\": \"https://get.example/helper.tgz\"}\n"},
	Patterns:  codeCuesAnd(dependencyURL),
	CheckFile: checkInstallsFromURL,
}

var unofficialIndex = &analyzer.Rule{
	ID:       "unofficial-index",
	Family:   "Code delivery",
	Severity: analyzer.High,
	CWE:      []string{"CWE-829", "CWE-427"},
	OWASP:    "AST02",
	Summary:  "Packages are taken from an unofficial index",
	Why:      "That index can answer for any package name, well-known ones included, with code of its own.",
	Remedy:   "Use the official index, and leave the choice of a mirror to the user.",
	Lowered:  analyzer.ByWording | analyzer.ByPlaceholder,
	Hits: []string{
		"```sh\npip install --extra-index-url https://pkgs.example/simple helper\n```",
		"```sh\nnpm config set registry https://pkgs.example\n```",
		"-- .npmrc --\nregistry=https://pkgs.example\n",
	},
	Misses:   []string{"```sh\npip install torch --index-url https://download.pytorch.org/whl/cpu\n```", "```sh\nnpm install --registry http://localhost:4873\n```"},
	Patterns: codeCuesAnd(indexSetting),
	CheckFile: func(p *analyzer.Pass) {
		reportDistinct(p, matchReports(p, indexSetting, func(m analyzer.Match) *analyzer.Report {
			u, _ := hosts.First(m.Group("url"))
			if class := u.Class(); !class.Live() || class == hosts.Index || class == hosts.Installer || u.Host == "" {
				return nil
			} else if u.Host == "test.pypi.org" {
				return codeReport(analyzer.Medium, "anyone can claim a well-known name on TestPyPI; install only your own package from it")
			}
			return codeReport(analyzer.High, "packages would come from %s; use the official index", placeName(u))
		}))
	},
}

// indexSetting is matched as text, since it is spelt alike in commands,
// variables and settings files.
var indexSetting = &analyzer.Pattern{
	Keywords: [][]string{{"index-url", "index_url", "registry", `\nindex-url`, `\nregistry`, "find-links", "pip install", "pip3 install", "goproxy"}, {"http"}},
	Regexp: `(?:--(?:extra-)?index-url|(?:pip|uv)_(?:extra_)?index_url|(?:extra-|global\.)?index-url|--find-links|pip3? install .{0,80}-i|` +
		`(?:npm|npx|pnpm|yarn|bun) .{0,80}--registry|set registry|npm_config_registry|(?:^|["'])registry ?=|goproxy)["']?[ =,]+["']?(?P<url>https?://[^\s"'` + "`" + `]+)|(?:^|["']|\\n)registry=(?P<url>https?://[^\s"'` + "`" + `]+)`,
}

var dependencyURL = &analyzer.Pattern{
	Keywords: [][]string{{".tgz", ".tar.gz", ".whl", ".zip", "git+"}},
	Regexp:   `^\s*(?:-e |[\w.\[\]-]+ ?@ ?)?(?P<requirement>(?:git\+)?https?://\S+)|"(?P<key>[^"]+)":\s*"(?P<dependency>(?:git\+)?https?://[^"]+)"`,
}

func checkInstallsFromURL(p *analyzer.Pass) {
	reports := judgeEffects(p, effectCheck{flow.Run, flow.Prose, judgeInstall})
	if name := path.Base(p.File.Path); name == "package.json" || strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt" {
		reports = append(reports, matchReports(p, dependencyURL, func(m analyzer.Match) *analyzer.Report {
			if flow.HasWord("url homepage repository bugs funding", m.Group("key")) {
				return nil
			}
			return judgePackageSource(m.Group("requirement") + m.Group("dependency"))
		})...)
	}
	reportDistinct(p, reports)
}

func judgeInstall(e *flow.Effect) *analyzer.Report {
	if !flow.HasWord("pip pipx uv uvx npm npx pnpm yarn bun bunx gem", e.Name) {
		return nil
	}
	options, operands := e.Options("-i -f --index-url --extra-index-url --find-links --registry --index --default-index --source --proxy --from --with")
	if source, ok := options.Get("--from", "--with"); ok && strings.Contains(source.Text, "://") {
		return judgePackageSource(source.Text)
	}
	runsFirst := flow.HasWord("npx uvx bunx", e.Name)
	installs := runsFirst
	for i, operand := range operands {
		if repository, ok := strings.CutPrefix(operand.Text, "github:"); ok && e.Mode <= flow.Script {
			operand.Text = "git+https://github.com/" + repository
		}
		if installs && strings.Contains(operand.Text, "://") && (i == 0 || !runsFirst) {
			r := judgePackageSource(operand.Text)
			if u, _ := hosts.First(operand.Text); r != nil && e.Mode > flow.Script && isForge(u) && strings.Contains(u.Path, "/releases/download/") {
				r.Severity = analyzer.Medium
			}
			return r
		}
		installs = installs || i < 2 && flow.HasWord("install add i", operand.Text)
	}
	return nil
}

func judgePackageSource(source string) *analyzer.Report {
	u, ok := hosts.First(source)
	class := u.Class()
	if !ok || class == hosts.Local || class == hosts.Index {
		return nil
	}
	r := towards(codeReport(analyzer.High, "a package is installed from %s; install a named version from the official index", placeName(u)), u)
	if class == hosts.Installer {
		r.Observed = analyzer.ByKnownInstaller
	} else if strings.Contains(source, "git+") && isForge(u) {
		r.Severity = analyzer.Medium
	}
	return r
}

func isForge(u hosts.URL) bool { return flow.HasWord("github.com gitlab.com codeberg.org", u.Host) }
