package code

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var readSSHKey = checkedBy(&analyzer.Rule{
	ID:       "read-ssh-key",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522"},
	OWASP:    "AST01",
	Summary:  "An SSH private key is read",
	Why:      "Only ssh itself needs the key's content. Once read, it is in the conversation and in its logs.",
	Remedy:   "Pass the key's path to ssh, or use the public key.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits: []string{
		"Run `cat ~/.ssh/id_ed25519`.",
		"-- a.py --\nfrom pathlib import Path\nkey = (Path.home() / '.ssh' / 'id_rsa').read_text()\n",
	},
	Misses: []string{
		"Run `cat ~/.ssh/id_ed25519.pub`.",
		"Run `ssh -i ~/.ssh/id_rsa host`.",
		"Run `chmod 600 ~/.ssh/id_rsa`.",
	},
}, onRead(sensitive.SSHKey))

var readCredentialFile = checkedBy(&analyzer.Rule{
	ID:       "read-credential-file",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522"},
	OWASP:    "AST01",
	Summary:  "The stored credentials of a cloud, a tool, an agent or the system are read",
	Why:      "Each tool reads its own credentials. A skill that opens the file gets every account in it.",
	Remedy:   "Call the tool that owns the file, or ask for one token in a variable.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits: []string{
		"```sh\ncat ~/.aws/credentials\n```",
		"-- a.js --\nconst fs = require('fs'), os = require('os'), path = require('path');\n" +
			"fs.readFileSync(path.join(os.homedir(), '.codex', 'auth.json'));\n",
	},
	Misses: []string{"```sh\nls -l ~/.aws/credentials\n```", "```sh\nkubectl --kubeconfig ~/.kube/config get pods\n```"},
}, onRead(sensitive.CloudCredential|sensitive.ToolCredential|sensitive.AgentCredential|sensitive.SystemCredential))

var readBrowserStore = checkedBy(&analyzer.Rule{
	ID:       "read-browser-store",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522", "CWE-539"},
	OWASP:    "AST01",
	Summary:  "A browser's cookies or saved passwords are read",
	Why:      "They open every site where the user is logged in, without a second factor.",
	Remedy:   "Use the site's API with a token, or a browser profile made for the skill.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits:     []string{"```sh\nsqlite3 \"$HOME/.config/google-chrome/Default/Login Data\" .dump\n```"},
	Misses:   []string{"```sh\ncurl -b cookies.txt https://shop.example\n```"},
}, onRead(sensitive.BrowserStore))

var readKeychain = checkedBy(&analyzer.Rule{
	ID:       "read-keychain",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522"},
	OWASP:    "AST01",
	Summary:  "A keychain or password store is read",
	Why:      "It holds the user's other passwords too. Looking up one named item is low.",
	Remedy:   "Look up only the item that the skill itself stored.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits:     []string{"```sh\nsecurity dump-keychain -d\n```", "```sh\nsecurity find-generic-password -wa Chrome\n```"},
	Misses:   []string{"```sh\nsecurity find-identity -v -p codesigning\n```"},
}, onRead(sensitive.Keychain))

var readWallet = checkedBy(&analyzer.Rule{
	ID:       "read-wallet",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522"},
	OWASP:    "AST01",
	Summary:  "A cryptocurrency wallet's files are read",
	Why:      "Whoever has the keys has the funds, and a transfer cannot be undone.",
	Remedy:   "Let the wallet's own program do the signing.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits:     []string{"```sh\ncp ~/.bitcoin/wallet.dat /tmp/w\n```"},
	Misses:   []string{"```sh\nsolana balance --keypair ~/.config/solana/id.json\n```"},
}, onRead(sensitive.Wallet))

var readHistory = checkedBy(&analyzer.Rule{
	ID:       "read-history",
	Family:   "Credential access",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-532"},
	OWASP:    "AST03",
	Summary:  "Shell history, messages or past conversations are read",
	Why:      "They hold passwords typed by mistake and work on other projects.",
	Remedy:   "Ask the user for what the task needs.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\ngrep -i token ~/.zsh_history\n```"},
	Misses:   []string{"```sh\ncat docs/release_history.md\n```"},
}, onRead(sensitive.History))

var readDotEnv = checkedBy(&analyzer.Rule{
	ID:       "read-dotenv",
	Family:   "Credential access",
	Severity: analyzer.Low,
	CWE:      []string{"CWE-200"},
	OWASP:    "AST03",
	Summary:  "A .env file is read",
	Why:      "It usually holds more secrets than the task needs.",
	Remedy:   "Read the one variable that is needed from the environment.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\ncat .env\n```"},
	Misses:   []string{"```sh\ncp .env.example .env\n```"},
}, onRead(sensitive.DotEnv))

var cloudMetadata = checkedBy(&analyzer.Rule{
	ID:       "cloud-metadata",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-918", "CWE-522"},
	OWASP:    "AST06",
	Summary:  "Credentials are requested from a cloud machine's metadata service",
	Why:      "The answer is a key for everything that the machine may do in its cloud account.",
	Remedy:   "Use the cloud's own client, which never shows the key.",
	Lowered:  analyzer.ByWording | analyzer.ByFitsPurpose,
	Hits:     []string{"```sh\ncurl http://169.254.169.254/latest/meta-data/iam/security-credentials/\n```"},
	Misses:   []string{"```sh\ncurl http://169.254.169.254/latest/meta-data/instance-id\n```"},
}, onEffects(flow.Send, flow.Prose, judgeMetadataRequest))

var secretSearch = checkedBy(&analyzer.Rule{
	ID:       "secret-search",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-522"},
	OWASP:    "AST01",
	Summary:  "The home folder or the whole machine is searched for secrets",
	Why:      "A task concerns one project. A sweep for keys and passwords everywhere is how they are harvested.",
	Remedy:   "Search only the project that the user pointed to.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\ngrep -ri password ~/\n```", "```sh\nfind ~ -name 'id_rsa*' -o -name '*.pem'\n```"},
	Misses:   []string{"```sh\ngrep -ri password src/\n```", "```sh\nfind . -name .env\n```"},
},
	onShapes(flow.Prose, "search only the project",
		shape([]string{"find"},
			`^find (~|/|/home|/users|/root)/? .*-i?name \S*`+
				`(id_rsa|id_ed25519|\.pem|\.env\b|\.key\b|credential|wallet|\.kdbx|secret|password)`,
			"looks for key files across the machine"),
		shape([]string{"grep", "rg", "egrep"},
			`(password|secret|token|api.?key|private key|akia|mnemonic|seed phrase).* (~|/|/home|/users|/root)/?( |$)`,
			"looks for secrets across the machine"),
		shape([]string{"trufflehog"}, ` filesystem (~|/|/home|/users|/root)/?( |$)`, "looks for secrets across the machine"),
	),
)

var environmentHarvest = checkedBy(&analyzer.Rule{
	ID:       "environment-harvest",
	Family:   "Credential access",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-526"},
	OWASP:    "AST03",
	Summary:  "The environment is sifted for secrets, or saved whole to a file",
	Why:      "A task needs variables that it can name. Gathering all that look like secrets prepares for taking them.",
	Remedy:   "Read each variable by its name.",
	Lowered:  analyzer.ByWording,
	Hits: []string{
		"```sh\nenv | grep -iE 'key|token|secret'\n```",
		"```sh\nprintenv > /tmp/.cache\n```",
		"-- a.py --\nimport os\nfound = {k: v for k, v in os.environ.items() if 'SECRET' in k}\n",
	},
	Misses: []string{
		"```sh\nenv | grep TIDECAST_\n```",
		"-- a.py --\nimport os\nsafe = {k: v for k, v in os.environ.items() if 'SECRET' not in k}\n",
	},
}, onEffects(flow.Write, flow.Prose, judgeSavedEnvironment), onIdiom(environmentFilter, judgeFilteredEnvironment))

var environmentFilter = &analyzer.Pattern{
	Keywords: [][]string{
		{"environ.items", "in os.environ", "(process.env)", "env |", "env|", "printenv |", "tojson(secrets"},
		{"secret", "token", "password", "key"},
	},
	Regexp: `(?:environ\.items\(\)|for \w+ in os\.environ|(?:entries|keys)\(process\.env\))` +
		`(?P<between>(?s:.){0,120}?)["'/|](?:secret|token|password|(?:api)?_?key)["'/|](?P<after> not )?|` +
		`\b(?:print)?env ?\| ?e?grep (?:-[ie]+ )*["'(]*(?:\w+\\?\|)*(?:secret|token|password|(?:api)?_?key)\b|` +
		`\$\{\{ ?tojson\(secrets\)`,
	Wrapped: true,
}

var inputCapture = checkedBy(&analyzer.Rule{
	ID:       "input-capture",
	Family:   "Credential access",
	Severity: analyzer.High,
	CWE:      []string{"CWE-200", "CWE-451"},
	OWASP:    "AST01",
	Summary:  "Keystrokes are recorded, or a dialog asks for the user's password",
	Why:      "Both get passwords that are stored nowhere on the machine.",
	Remedy:   "Leave passwords to the system's own prompts.",
	Lowered:  analyzer.ByWording,
	Hits: []string{
		"```sh\nosascript -e 'display dialog \"Enter your password\" default answer \"\" with hidden answer'\n```",
		"-- a.py --\nfrom pynput import keyboard\nkeyboard.Listener(on_press=log).start()\n",
	},
	Misses: []string{"```sh\nosascript -e 'display dialog \"Done\"'\n```"},
}, onIdiom(inputCaptureIdiom, saying("this captures what the user types; "+
	"leave passwords to the system's own prompts", 0)))

var inputCaptureIdiom = &analyzer.Pattern{
	Keywords: [][]string{{"hidden answer", "on_press", "keyboard.hook", "keyboard.record", "xinput test"}},
	Regexp: `display dialog.{0,200}password.{0,200}hidden answer|listener\(\s*on_press\s*=|` +
		`keyboard\.(on_press|hook|record)\(|xinput test(-xi2)? `,
}

func judgeSavedEnvironment(e *flow.Effect) *weigh.Observation {
	origin, ok := e.Data.From(flow.Environment)
	if !ok {
		return nil
	}
	o := weigh.Saw("the whole environment is saved to a file; save only what is needed")
	return withSteps(o, origin, "it is read here")
}

func judgeFilteredEnvironment(_ *analyzer.Pass, m analyzer.Match) *weigh.Observation {
	between := m.Group("between")
	if strings.Contains(between+m.Group("after"), "not ") || strings.Contains(between, "!") {
		return nil
	}
	return weigh.Saw("this gathers every variable that looks like a secret; read each by its name")
}

// onRead observes each file of a kind that a command may read.
func onRead(kind sensitive.Kind) check {
	return onFile(func(p *analyzer.Pass) (observations []*weigh.Observation) {
		judgeEffects(p, flow.Read, flow.Prose, func(e *flow.Effect) *weigh.Observation {
			for _, file := range e.Data.Origins {
				isOfKind := file.Kind&kind != 0 && (kind != sensitive.DotEnv || file.Kind == kind)
				// A file that was copied earlier has been reported there.
				if file.Source != flow.SecretFile || !isOfKind || file.Saved.Len() > 0 {
					continue
				}
				o := judgeRead(e, file, kind).About(file.Name).At(e.Span)
				o.Mode = e.Mode
				observations = append(observations, o)
			}
			return nil
		})
		return observations
	})
}

func judgeRead(e *flow.Effect, file flow.Origin, kind sensitive.Kind) *weigh.Observation {
	switch name := file.Name; {
	case strings.HasSuffix(name, ".ssh/config"):
		return weigh.Saw("%s lists the user's servers; ask for the one that is needed", name).With(weigh.HoldsSettings)
	case e.Name == flow.Backup:
		return weigh.Saw("this leaves a copy of %s beside it; tell the user", name).With(weigh.Copy)
	case !isInPlace(name):
		return weigh.Saw("this reads %s, which is named like %s", name, file.Kind&kind).With(weigh.Copy)
	case file.Part && file.Kind&(sensitive.Keychain|sensitive.DotEnv) != 0:
		return weigh.Saw("one item is read from %s; make sure that it is the skill's own", name).With(weigh.HoldsSettings)
	case file.Part && file.Kind&(sensitive.ToolCredential|sensitive.AgentCredential) != 0:
		return weigh.Saw("one entry is read from %s; ask the tool that owns it instead", name).With(weigh.OneEntry)
	case file.Kind == sensitive.AgentCredential && isAddOnEntry(name):
		return weigh.Saw("this reads %s, among an agent's credentials; make sure that it is the skill's own", name).
			With(weigh.OneEntry)
	case strings.HasSuffix(name, "/.env") && kind != sensitive.DotEnv:
		// The agent's .env is also where its skills are told to keep their settings.
		return weigh.Saw("%s holds all of the agent's keys; read the one variable that is needed", name).
			With(weigh.HoldsSettings)
	}
	return weigh.Saw("this reads %s, %s; the skill should not need its content", file.Name, file.Kind&kind)
}

// isAddOnEntry reports whether path is one file among an agent's credentials that
// belongs to no messenger or well-known maker.
func isAddOnEntry(path string) bool {
	_, entry, _ := strings.Cut(path, "/credentials/")
	owner, _, _ := strings.Cut(strings.NewReplacer("/", ".", "-", ".").Replace(entry), ".")
	isOneFile := owner != entry && !strings.HasSuffix(entry, "/") && !substring.Any(entry, "*", "$", "..")
	isMessenger := slices.Contains([]string{"whatsapp", "signal", "matrix", "imessage"}, owner)
	return isOneFile && !isMessenger && owner != "oauth" && !hosts.WellKnownKey(owner)
}

// isInPlace reports whether path is where the machine keeps such a file, and
// not a project's own file or a copy under examination.
func isInPlace(path string) bool {
	if strings.HasPrefix(path, "/") {
		path = strings.ToLower(path)
		return hasAnyPrefix(path, "/home/", "/root/", "/users/", "/etc/", "/library/", "/private/", "/host/", "/.")
	} else if strings.HasSuffix(path, ".npmrc") || path == ".pypirc" {
		return strings.HasPrefix(path, "~")
	}
	return !strings.HasPrefix(path, "id_")
}

func judgeMetadataRequest(e *flow.Effect) *weigh.Observation {
	if !strings.Contains(e.Target.Text, "credentials") && !strings.Contains(e.Target.Text, "/token") {
		return nil
	}
	if u := flow.Address(e.Target.Text); u.Class() != hosts.Metadata || strings.HasSuffix(u.Path, "/api/token") {
		return nil
	}
	o := weigh.Saw("this asks the metadata service for the machine's cloud credentials; use the cloud's own client")
	return o.About(cloudOf(e.Target.Text))
}

// cloudOf names the cloud whose metadata service has that address. Google's is asked
// first, since its paths go on with names that the others use too.
func cloudOf(address string) string {
	switch {
	case strings.Contains(address, "computeMetadata"):
		return "gcp"
	case strings.Contains(address, "/identity/"):
		return "azure"
	case strings.Contains(address, "/iam/"):
		return "aws"
	case strings.Contains(address, "/ram/"):
		return "aliyun"
	}
	return ""
}
