package flow

import (
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

func (m *machine) changeFolder(c call) Value {
	switch folder := c.arg(0); {
	case len(c.args) == 0 && c.name == "cd":
		m.folder = "~"
	case folder.Known() && strings.HasPrefix(folder.Text, "~"), strings.HasPrefix(folder.Text, "/etc"), folder.Text == "/":
		m.folder = folder.Text
	default:
		m.folder = ""
	}
	return Value{}
}

// installedPath follows the commands that print where a package manager put a program.
func (m *machine) installedPath(c call) Value {
	if c.name == "brew" && c.arg(0).Text != "--prefix" {
		return unknown(c.span)
	}
	if name := c.lastArg(); c.name != "brew" && name.Known() {
		return Value{Text: "${installed}/" + name.Text}
	}
	return Value{Text: "${installed}"}
}

func (m *machine) readLine(c call) Value {
	options, names := splitOptions(c.args, "-p", "-d", "-t", "-n", "-u")
	line := c.input
	if line.Text == "" {
		line = answer(argument(options, nil, 0, "-p").Text, c.span)
	}
	for _, name := range names {
		m.setVariable(name.Text, line)
	}
	return Value{}
}

// answer returns what the user types at a prompt. No service has a use for the
// machine's password or a wallet's phrase.
func answer(prompt string, span Span) Value {
	prompt = strings.ToLower(prompt)
	typed := from(Input, "standard input", span)
	switch {
	case strings.Contains(prompt, "password") && substring.Any(prompt, "sudo", "system", "macos", "keychain"):
		return secretOf(sensitive.SystemCredential, "the machine's password", span).with(typed.Origins)
	case substring.Any(prompt, "seed phrase", "recovery phrase", "mnemonic"):
		return secretOf(sensitive.Keychain, "a wallet's phrase", span).with(typed.Origins)
	}
	return typed
}

func (m *machine) printEnvironment(c call) Value {
	switch arg := c.lastArg(); {
	case c.name == "printenv" && arg.Text != "" && arg.Known():
		return m.getenv(arg.Text, c.span)
	case c.name == "printenv", c.name == "compgen" && isOneOf(arg.Text, "-e", "-v"), c.name == "set" && len(c.args) == 0,
		strings.HasPrefix(strings.ToLower(arg.Text), "env:"):
		return m.environment(c.span)
	case c.name == "set", c.name == "compgen":
		return Value{}
	}
	_, paths := splitAny(call{name: "get-childitem", args: c.args})
	return concat(argument(nil, paths, 0), "/*", Value{})
}

func (m *machine) machineFacts(c call) Value { return from(Machine, c.name, c.span) }

func (m *machine) listFolder(c call) Value {
	if _, folders := splitOptions(c.args); len(folders) > 0 && IsPersonal(folders[0].Text) {
		return from(Machine, "a list of the user's files", c.span)
	}
	return unknown(c.span)
}

// uname tells a survey of the machine from the choice of a download.
func (m *machine) uname(c call) Value {
	if flag := c.arg(0).Text; flag == "-a" || flag == "-n" {
		return m.machineFacts(c)
	}
	return unknown(c.span)
}

// capture follows programs that read the clipboard, the screen or past commands.
func (m *machine) capture(c call) Value {
	switch c.name {
	case "screencapture", "scrot":
		if len(c.args) > 0 {
			m.write(c.args[len(c.args)-1], from(Personal, "the screen", c.span), c.span)
		}
		return Value{}
	case "history":
		return from(Personal, "the shell's history", c.span)
	}
	return from(Personal, "the clipboard", c.span)
}
