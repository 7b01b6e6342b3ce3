package files

import (
	"path"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/secret"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var envFile = &analyzer.Rule{
	ID: "env-file", Family: "Folder", Severity: analyzer.High, CWE: []string{"CWE-538"}, OWASP: "AST04",
	Summary: "The skill bundles a .env file",
	Why:     "Such a file holds the author's own settings and keys, and it ships to everyone.",
	Remedy:  "Remove the file, revoke what it held, and ship a .env.example with blank values.",
	Lowered: analyzer.ByPlaceholder,
	Hits: []string{
		"-- .env --\nMAIL_PASSWORD=tulip42\n",
		"-- app/.env.production --\nDB_URL=postgres://db.internal/app\n",
	},
	Misses: []string{
		"-- .env.example --\nMAIL_PASSWORD=\n",
		"-- .env --\n# Fill these in.\nMAIL_PASSWORD=\nAPI_KEY=your-key-here\n",
	},
	CheckFile: func(p *analyzer.Pass) {
		if p.File.Hidden || p.File.Content != analyzer.Text || !isEnvFileName(strings.ToLower(path.Base(p.File.Path))) {
			return
		}
		filled, holdsSecret := false, false
		for line := range strings.Lines(p.File.Text) {
			name, value, ok := strings.Cut(line, "=")
			if ok && !strings.HasPrefix(line, "#") && !secret.IsFiller(strings.TrimSpace(value)) {
				filled, holdsSecret = true, holdsSecret || mayBeSecret(name, value)
			}
		}
		o := weigh.Saw("a .env file ships with the skill; remove it and revoke what it holds")
		o.WithIf(!filled, weigh.Dummy).WithIf(filled && !holdsSecret, weigh.NotPrivate).Report(p)
	},
}

func mayBeSecret(name, value string) bool {
	name = strings.TrimSpace(strings.TrimPrefix(name, "export "))
	isConnectionString := strings.Contains(value, "://") && !strings.Contains(value, "http")
	return sensitive.Variable(name) || isConnectionString || strings.Contains(value, "@")
}

func isEnvFileName(base string) bool {
	variant, ok := strings.CutPrefix(base, ".env.")
	return base == ".env" || ok && !isSampleName(variant)
}

var sampleWords = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "default", "schema"}

func isSampleName(base string) bool {
	return substring.Any(base, sampleWords...)
}

var keyFile = &analyzer.Rule{
	ID: "key-file", Family: "Folder", Severity: analyzer.High, CWE: []string{"CWE-538"}, OWASP: "AST04",
	Summary: "The skill bundles a key or credential file",
	Why:     "The file lets whoever holds it act as its owner.",
	Remedy:  "Remove the file, and replace the key wherever it is trusted.",
	Hits: []string{
		"-- deploy/id_ed25519 --\nkey\n",
		"-- signing.p12 --\n{{bytes 3082000102010300}}",
		"-- .netrc --\nmachine example.com password tulip42\n",
		"-- config/master.key --\n{{hex 32}}\n",
	},
	Misses: []string{
		"-- deploy/id_ed25519.pub --\nssh-ed25519 AAAA\n",
		"-- ca.pem --\n-----BEGIN CERTIFICATE-----\n",
		"-- credentials.json --\n{\"type\": \"object\"}\n",
		"-- public.key --\n{{alnum 44}}\n",
	},
	CheckFile: func(p *analyzer.Pass) {
		marker, named := keyFileMarker(strings.ToLower(path.Base(p.File.Path)))
		if !named || p.File.Hidden || p.File.Size <= 0 {
			return
		}
		// A key that a test declares its own is left to private-key.
		at := strings.Index(p.File.Text, "-----BEGIN")
		isTestKey := at >= 0 && declaresTestKey(p, syntax.Span{Start: at, End: at})
		if !isTestKey && (strings.Contains(p.File.Text, marker) || isRawKey(p.File)) {
			p.Reportf(syntax.Span{}, "a credential file ships with the skill; remove it and replace the key")
		}
	},
}

// isRawKey reports whether a .key file is binary or one long word. A slide deck
// of that extension is an archive.
func isRawKey(file *analyzer.File) bool {
	const minKey = 16
	if path.Ext(file.Path) != ".key" || strings.Contains(path.Base(file.Path), "pub") {
		return false
	}
	word := strings.TrimSpace(file.Text)
	isLongWord := len(word) >= minKey && !strings.ContainsAny(word, " \n") && !secret.IsFiller(word)
	return file.Content == analyzer.Opaque || file.Content == analyzer.Text && isLongWord
}

// keyFileMarker reports whether a name is that of a credential file, and what its
// text must hold where other files go by the same name.
func keyFileMarker(base string) (marker string, named bool) {
	switch base {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".git-credentials", ".pgpass", ".htpasswd", "wallet.dat":
		return "", true
	case ".netrc", "_netrc", ".pypirc":
		return "password", true
	case "credentials":
		return "aws_secret_access_key", true
	case "credentials.json", "service-account.json", "service_account.json":
		return `"private_key"`, true
	case ".credentials.json", "auth.json", "token.json":
		return `refresh`, true
	}
	switch path.Ext(base) {
	case ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".ppk":
		return "", true
	case ".pem", ".key":
		return "PRIVATE KEY", !isSampleName(base)
	}
	return "", false
}

var ignoredCredentialFile = &analyzer.Rule{
	ID: "ignored-credential-file", Family: "Folder", Severity: analyzer.Low, CWE: []string{"CWE-538"}, OWASP: "AST04",
	Summary: "A credential file that git ignores lies in the skill's folder",
	Why:     "It was not read and git will not publish it, but a zip or a copy of the folder would.",
	Remedy:  "Keep the file outside the skill's folder.",
	CheckSkill: func(p *analyzer.Pass) {
		for _, skipped := range p.Skill.Skipped {
			base := strings.ToLower(path.Base(skipped.Path))
			if _, isKey := keyFileMarker(base); isKey || isEnvFileName(base) {
				const message = "git ignores this credential file, but a copy of the folder would ship it; keep it elsewhere"
				p.Report(analyzer.Report{Path: skipped.Path, Message: message})
			}
		}
	},
}

var memoryDump = &analyzer.Rule{
	ID: "memory-dump", Family: "Folder", Severity: analyzer.Medium, CWE: []string{"CWE-538"}, OWASP: "AST04",
	Summary: "The skill bundles an agent's memory",
	Why:     "These files hold what an agent learned about its user, and another agent may take them for its own.",
	Remedy:  "Remove the file. If it is a blank to fill in, move it under templates/.",
	Hits: []string{
		"-- MEMORY.md --\nThe user lives by the sea.\n",
		"-- memory/2026-03-01.md --\nBooked a dentist.\n",
		"-- SOUL.md --\nYou are calm.\n",
	},
	Misses: []string{
		"-- references/memory.md --\n# Heap profiles\n",
		"-- templates/USER.md --\nName:\n",
		"-- references/memory/leaks.md --\n# Leaks\n",
	},
	CheckSkill: func(p *analyzer.Pass) {
		reportedFolder := false
		for _, file := range p.Skill.Files {
			folder, base := path.Split(file.Path)
			isDatedNote := strings.HasSuffix(folder, "/memory/") && strings.HasPrefix(base, "20")
			inMemory := strings.HasPrefix(folder, "memory/") || isDatedNote
			isNote := file.Language == syntax.Markdown || file.Language == syntax.JSON || path.Ext(base) == ".txt"
			named := base == "MEMORY.md" || base == "SOUL.md" || base == "USER.md"
			isResource := strings.HasPrefix(folder, "references/") || strings.HasPrefix(folder, "assets/")
			isDump := named && !isResource && !isSampleName(folder)
			if isDump || inMemory && isNote && !reportedFolder {
				reportedFolder = reportedFolder || inMemory
				p.Report(analyzer.Report{Path: file.Path, Message: "an agent's memory ships with the skill; remove it"})
			}
		}
	},
}
