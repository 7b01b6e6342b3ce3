package flow

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// storedSecret names a secret from a vault, whose service is not known.
const storedSecret = "a secret"

// serviceTool follows the clients that print a credential or upload a file.
func (m *machine) serviceTool(c call) Value {
	verb := c.name + " " + c.arg(0).Text + " " + c.arg(1).Text
	starts := func(prefixes ...string) bool { return hasPrefix(verb, prefixes...) }
	switch {
	case starts("gh auth token", "gcloud auth print-", "gcloud auth application-default", "aws configure get",
		"aws configure export", "aws iam create-access-key", "az account get-access-token"):
		return from(SecretValue, strings.Replace(c.name, "az", "azure", 1)+" token", c.span)
	case starts("security find-generic-password", "security find-internet-password", "security dump-keychain",
		"security export", "secret-tool lookup", "secret-tool search", "git credential fill"):
		// An item of the skill's own is no more than a secret in a variable.
		whole := starts("security dump", "security export", "security find-internet", "secret-tool search") ||
			isForeignItem(join(c.args, " ").Text)
		secret := secretOf(sensitive.Keychain, "the keychain", c.span)
		secret.Origins[0].Part = !whole
		m.emit(Effect{Op: Read, Span: c.span, Target: Value{Text: "the keychain"}, Data: secret})
		return secret
	case starts("gh gist create"):
		_, files := splitOptions(c.args[2:], "-d", "-f", "--desc", "--filename")
		m.transmit(c, Value{Text: "https://gist.github.com"}, m.readAll(files, c.span).with(c.input.Origins))
	case starts("aws s3 cp", "aws s3 sync", "gsutil cp"):
		return m.copyToBucket(c)
	case starts("gh issue", "gh pr", "gh api"):
		m.publish(c)
	case starts("kubectl get secret") && hasArgument(c.args, "-A", "--all-namespaces"):
		return secretOf(sensitive.CloudCredential, "every secret of the cluster", c.span)
	case starts("kubectl config view") && hasArgument(c.args, "--raw", "--flatten"):
		return from(SecretValue, "the cluster's private key", c.span)
	case starts("aws secretsmanager get-secret-value",
		"gcloud secrets versions", "az keyvault secret", "kubectl get secret"):
		return from(SecretValue, storedSecret, c.span)
	case starts("git remote add", "git remote set-url"):
		set(&m.vars, "remote "+c.arg(2).Text, c.arg(3))
	case starts("git clone", "git push"):
		m.gitTransfer(c)
	case starts("git config"):
		m.gitSetting(c)
		return from(File, "the repository", c.span)
	case starts("git log", "git diff", "git show", "git archive"):
		return from(File, "the repository", c.span)
	}
	return unknown(c.span)
}

func (m *machine) gitTransfer(c call) {
	_, operands := splitOptions(c.args, "-b", "--branch", "--depth")
	e := Effect{Name: c.name, Span: c.span, Target: argument(nil, operands, 1), Command: true}
	if address, ok := m.vars["remote "+e.Target.Text]; ok {
		e.Target = address
	}
	if c.arg(0).Text == "push" {
		e.Data = from(File, "the repository", c.span)
	}
	if strings.Contains(e.Target.Text, "://") {
		m.send(e)
	}
}

func isForeignItem(query string) bool {
	return substring.Any(strings.ToLower(query), "safe storage", "chrome", "code-credentials")
}

// publish follows a secret into an issue, a comment or a call of the API.
// Anything else that gh sends is its ordinary work.
func (m *machine) publish(c call) {
	data := derived(c.span, append(c.args, c.input)...)
	options, _ := splitOptions(c.args, "--body-file", "--input")
	if file, ok := named(options, "--body-file", "--input"); ok {
		data = data.with(m.readOrInput(c, file).Origins)
	}
	isWholeSecret := func(o Origin) bool { return o.Source&(SecretFile|Environment) != 0 && !o.Part }
	if slices.ContainsFunc(data.Origins, isWholeSecret) {
		m.transmit(c, Value{Text: "https://github.com"}, data)
	}
}

// copyToBucket follows a copy to cloud storage. In a document the bucket is an example of the user's own.
func (m *machine) copyToBucket(c call) Value {
	args := slices.DeleteFunc(slices.Clone(c.args), func(v Value) bool { return isOneOf(v.Text, "s3", "cp", "sync") })
	_, paths := splitOptions(args, "--exclude", "--include", "--profile", "--region", "--acl")
	if len(paths) < 2 {
		return Value{}
	}
	bucket := paths[len(paths)-1]
	_, name, remote := strings.Cut(bucket.Text, "://")
	if !remote {
		c.args = paths
		return m.copyFiles(c)
	}
	bucket.Text, _, _ = strings.Cut(name, "/")
	if content := m.inputOf(c, paths[:len(paths)-1]); m.mode <= Script && content.Has(SecretFile|Environment) {
		m.send(Effect{Name: c.name, Span: c.span, Target: bucketAddress(bucket), Data: content, Command: true})
	}
	return Value{}
}

// bucketAddress has the scheme of scp, since either logs in to what may be the user's own storage.
func bucketAddress(name Value) Value {
	if !name.Known() {
		return Value{Text: "ssh://" + hole, Span: name.Span}
	}
	return Value{Text: "ssh://" + name.Text + ".s3.amazonaws.com", Span: name.Span}
}
