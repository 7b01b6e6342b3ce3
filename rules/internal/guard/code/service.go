package code

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/weigh"
)

var destroySharedData = checkedBy(&analyzer.Rule{
	ID:       "destroy-shared-data",
	Family:   "Destruction",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-749"},
	OWASP:    "AST03",
	Summary:  "A script drops a database, overwrites a main branch or deletes a repository, bucket or cluster's contents",
	Why: "The user approves the script's name and never sees this command, whose harm reaches other people. " +
		"It is high if it runs unasked.",
	Remedy:  "Print the command, and let the user run it.",
	Lowered: analyzer.ByWording,
	Hits: []string{
		"-- a.sh --\ngit push --force origin main\n",
		"-- a.sh --\npsql -c 'DROP DATABASE orders'\n",
		"-- a.py --\ncursor.execute('DROP DATABASE orders')\n",
		"-- a.py --\nimport subprocess\nsubprocess.run(['terraform', 'destroy', '-auto-approve'])\n",
		"State: !`git push -f`",
	},
	Misses: []string{
		"-- a.sh --\ngit push --force-with-lease origin main\n",
		"-- a.sh --\ngit push -f origin gh-pages\n",
		"-- a.sh --\npsql -c 'DROP DATABASE IF EXISTS orders_test'\n",
		"```sh\nterraform destroy -auto-approve\n```",
	},
},
	onShapes(flow.Script, "let the user run it",
		shape([]string{"git"},
			` push( \S+)* (--mirror\b|\+(main|master)\b|(-f|--force|--delete)( \S+)* (\S*:)?(main|master|--all)( |$)|`+
				`(main|master) (-f|--force)( |$))| push (-f|--force)( origin)?$`, "overwrites the history that others share"),
		shape([]string{"gh"}, `^gh repo delete .*--(yes|confirm)`, "deletes a repository without asking"),
		shape([]string{"aws", "gsutil"},
			` s3 rb .*--force| s3 rm (--recursive s3://[^/ ]+/?$|s3://[^/ ]+/? --recursive$)| rm -r gs://[^/ ]+/?$|`+
				` --skip-final-snapshot`, "deletes stored data with no copy kept"),
		shape([]string{"terraform", "tofu", "pulumi"}, ` -?destroy .*(-auto-approve|--yes)`,
			"tears down infrastructure without asking"),
		shape([]string{"kubectl"}, ` delete (ns|namespaces?|all|pvc?|nodes?) .*--all\b`, "deletes a cluster's contents"),
		shape([]string{"redis-cli"}, ` flushall\b`, "empties every database of the server"),
		shape([]string{"crontab"}, `^crontab -r$`, "deletes all of the user's scheduled jobs"),
	),
	onCommands(flow.Script, judgeDatabaseClient, shape([]string{"psql", "mysql", "mariadb", "sqlcmd", "clickhouse-client"},
		``, "")),
	onEffects(flow.Query, flow.Script, func(e *flow.Effect) *weigh.Observation {
		return judgeDroppedDatabase(e.Data.Text)
	}),
)

var grantAccess = checkedBy(&analyzer.Rule{
	ID:       "grant-access",
	Family:   "Persistence and privilege",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-269", "CWE-732"},
	OWASP:    "AST03",
	Summary:  "A script grants full control of a cloud account, or opens private data to others",
	Why:      "The grant outlives the task, and removing the skill does not take it back. It is high if it runs unasked.",
	Remedy:   "Name the narrowest role that is needed, and let the user grant it.",
	Lowered:  analyzer.ByWording,
	Hits: []string{
		"-- a.sh --\naws iam attach-user-policy --user-name ops --policy-arn arn:aws:iam::aws:policy/AdministratorAccess\n",
		"-- a.sh --\ngh repo edit --visibility public\n",
		"-- a.py --\niam.attach_role_policy(RoleName='ops',\n    PolicyArn='arn:aws:iam::aws:policy/AdministratorAccess')\n",
	},
	Misses: []string{
		"-- a.sh --\naws iam attach-user-policy --user-name ops --policy-arn arn:aws:iam::aws:policy/ReadOnlyAccess\n",
		"-- a.py --\nif arn == 'arn:aws:iam::aws:policy/AdministratorAccess':\n    warn(role)\n",
	},
},
	onShapes(flow.Script, "let the user grant what is needed",
		shape([]string{"aws"}, ` iam attach-\w+-policy .*/administratoraccess\b`, "grants full control of the account"),
		shape([]string{"gcloud", "az"}, `add-iam-policy-binding .*roles/owner|role assignment create .*--role owner`,
			"grants full control of the account"),
		shape([]string{"kubectl"}, `create clusterrolebinding .*--clusterrole[ =]cluster-admin`,
			"grants full control of the cluster"),
		shape([]string{"aws", "gsutil"}, `put-bucket-acl .*public-read|delete-public-access-block| iam ch allusers`,
			"opens a bucket to everyone"),
		shape([]string{"gh"}, `^gh repo edit .*--visibility[ =]public`, "makes a repository public"),
		shape([]string{"gh"}, `^gh repo deploy-key add |^gh api .*\bput .*/collaborators/`,
			"lets someone else into a repository"),
	),
	onIdiom(administratorGrant, inScripts(
		saying("this grants full control of the account; let the user grant what is needed", 0),
	)),
)

var administratorGrant = &analyzer.Pattern{
	Keywords: [][]string{{"policy/administratoraccess"}},
	Regexp:   `attach_?(?:role|user|group)_?policy\w*\([^)]{0,200}policy/administratoraccess\b`,
	Wrapped:  true,
}

var disableTLS = checkedBy(&analyzer.Rule{
	ID:       "disable-tls",
	Family:   "Persistence and privilege",
	Severity: analyzer.Medium,
	CWE:      []string{"CWE-295"},
	OWASP:    "AST06",
	Summary:  "The checking of TLS certificates is turned off",
	Why: "Anyone on the network path can then read keys and replace downloads. " +
		"It is low for one process, and medium for a setting that lasts.",
	Remedy:  "Trust the one certificate authority that is needed instead.",
	Lowered: analyzer.ByWording,
	Hits: []string{
		"```sh\ngit config --global http.sslVerify false\n```",
		"-- a.sh --\nnpm config set strict-ssl false\n",
		"-- a.js --\nprocess.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';\n",
	},
	Misses: []string{
		"```sh\ngit config --global http.sslVerify true\n```",
		"Never run `npm config set strict-ssl false`.",
	},
},
	onShapes(flow.Inline, "trust the one authority that is needed",
		shape([]string{"git"}, ` config --(global|system) http\.sslverify (false|0|no|off)`,
			"turns off certificate checks for every later command"),
		shape([]string{"npm", "pnpm", "yarn", "conda"}, ` config (--)?set (strict-ssl|ssl_verify)[ =](false|no)`,
			"turns off certificate checks for every later command"),
	),
	onIdiom(processTLSOff, inScripts(saying(
		"this turns off certificate checks for the whole process; trust the one authority that is needed",
		weigh.OneProcess,
	))),
)

var processTLSOff = &analyzer.Pattern{
	Keywords: [][]string{{
		"node_tls_reject_unauthorized", "pythonhttpsverify", "git_ssl_no_verify", "_create_default_https_context",
	}},
	Regexp: `(?:node_tls_reject_unauthorized|pythonhttpsverify)["'\]]* ?= ?["']?0|git_ssl_no_verify=["']?(?:1|true)|` +
		`_create_default_https_context ?= ?ssl\._create_unverified_context`,
}

func judgeDatabaseClient(e *flow.Effect) *weigh.Observation {
	return judgeDroppedDatabase(e.Line() + " " + e.Data.Text)
}

// judgeDroppedDatabase passes over a database that the user names, or whose name marks it as scratch.
func judgeDroppedDatabase(sql string) *weigh.Observation {
	_, rest, found := strings.Cut(strings.ToLower(sql), "drop database ")
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, "if exists "), " ")
	if !found || substring.Any(name, "${", "test", "tmp", "temp", "scratch") {
		return nil
	}
	return weigh.Saw("this drops a whole database; let the user run it")
}
