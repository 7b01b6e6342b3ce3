package flow

import (
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
)

// The options of curl and wget that take a value.
var (
	curlBodies = []string{
		"-d", "-F", "--data", "--data-binary", "--data-raw", "--data-ascii",
		"--data-urlencode", "--form", "--form-string", "--json", "--post-data", "--body-data",
	}
	curlUploads = []string{"-T", "--upload-file", "--post-file", "--body-file"}
	curlHeaders = []string{
		"-H", "-u", "-b", "-A", "-e", "--header", "--user", "--cookie",
		"--user-agent", "--referer", "--oauth2-bearer", "--password",
	}
	curlOthers = []string{
		"-o", "-X", "-x", "-m", "-w", "-c", "-D", "-E", "-K", "-r", "--output", "--request",
		"--proxy", "--url", "--max-time", "--connect-timeout", "--retry", "--retry-delay",
		"--write-out", "--cacert", "--cert", "--key", "--proto", "--resolve", "--cookie-jar",
	}
	curlValued = sync.OnceValue(func() []string {
		return slices.Concat(curlBodies, curlUploads, curlHeaders, curlOthers)
	})
	wgetValued = []string{
		"-O", "-P", "-o", "-U", "-T", "-t", "--output-document", "--directory-prefix", "--header", "--user", "--password",
		"--user-agent", "--timeout", "--tries", "--post-data", "--post-file", "--body-data", "--body-file", "--method",
	}
)

// curl follows curl and wget.
func (m *machine) curl(c call) Value {
	valued, output := curlValued(), []string{"-o", "--output"}
	if c.name == "wget" {
		valued, output = wgetValued, []string{"-O", "--output-document"}
	}
	isParameter := func(v Value) bool {
		return strings.EqualFold(v.Text, "-outfile") || strings.EqualFold(v.Text, "-uri")
	}
	if slices.ContainsFunc(c.args, isParameter) {
		return m.webRequest(c) // in PowerShell both are aliases
	}
	options, operands := splitOptions(c.args, valued...)
	e := Effect{Name: c.name, Span: m.pipelineOr(c.span), Target: destination(options, operands), Command: true}
	for _, option := range options {
		switch key := option.key; {
		case !slices.Contains(valued, key) || c.name == "wget" && key == "-T":
		case slices.Contains(curlBodies, key):
			e.Data = concat(e.Data, " ", m.requestBody(c, option))
		case slices.Contains(curlUploads, key):
			e.Data = e.Data.with(m.readOrInput(c, option).Origins)
		case isOneOf(key, "-A", "--user-agent"), isOneOf(key, "-H", "--header") && !isLoginHeader(option.Text):
			e.Auth = e.Auth.with(option.Origins)
		case slices.Contains(curlHeaders, key):
			e.Auth = concat(e.Auth, " ", option)
		}
	}
	reply := m.send(e)
	path, given := named(options, output...)
	if !given && (c.name == "wget" || Options(options).Has("-O", "--remote-name")) {
		path = Value{Text: baseName(e.Target.Text), Span: e.Target.Span}
	} else if !given || path.Text == "-" || path.Text == "/dev/stdout" {
		return reply
	}
	m.write(path, reply, c.span)
	return Value{}
}

// transmit records that a command, with the pipeline that feeds it, sends data to target.
func (m *machine) transmit(c call, target, data Value) {
	m.send(Effect{Name: c.name, Span: m.pipelineOr(c.span), Target: target, Data: data, Command: true})
}

// isLoginHeader reports whether a header may say who is asking. One whose name is not known may.
func isLoginHeader(header string) bool {
	name, _, _ := strings.Cut(strings.ToLower(header), ":")
	return name == "" || substring.Any(name, "${", "auth", "key", "token", "secret", "cookie", "session", "sign")
}

// httpie follows the clients that take a method, an address and the fields of a body.
func (m *machine) httpie(c call) Value {
	options, operands := splitOptions(c.args, "-a", "-o", "--auth", "--output")
	i := slices.IndexFunc(operands, func(v Value) bool { return strings.Contains(v.Text, "://") })
	if i < 0 || i > 1 {
		return unknown(c.span)
	}
	e := Effect{
		Name: c.name, Span: m.pipelineOr(c.span), Target: operands[i], Data: c.input,
		Auth: argument(options, nil, 0, "-a", "--auth"), Command: true,
	}
	for _, field := range operands[i+1:] {
		switch at := strings.IndexAny(field.Text, ":=@"); {
		case at >= 0 && field.Text[at] == ':':
			e.Auth = concat(e.Auth, " ", field)
		case at >= 0 && field.Text[at] == '@':
			e.Data = derived(c.span, e.Data, m.read(Value{Text: field.Text[at+1:], Span: field.Span}, c.span))
		default:
			e.Data = concat(e.Data, " ", m.requestBody(c, field))
		}
	}
	return m.send(e)
}

func (m *machine) downloadManager(c call) Value {
	options, operands := splitOptions(c.args, "-o", "-d", "-n", "-x", "-s", "--out", "--dir")
	address := destination(nil, operands)
	path := either(argument(options, nil, 0, "-o", "--out"), Value{Text: baseName(address.Text)})
	m.write(path, m.send(Effect{Name: c.name, Span: c.span, Target: address, Command: true}), c.span)
	return Value{}
}

// visit follows a browser or a lookup, which matter only when they are made to carry local data.
func (m *machine) visit(c call) Value {
	options, operands := splitOptions(c.args, "-h", "-p")
	e := Effect{
		Name: c.name, Span: c.span, Target: argument(options, operands, 0, "-h"),
		Data: derived(c.span, operands...), Command: true,
	}
	if e.Data.Has(SecretFile | Environment | Personal) {
		m.send(e)
	}
	return unknown(c.span)
}

// destination picks the operand that is most likely the address.
func destination(options, operands []Value) Value {
	if v, ok := named(options, "--url"); ok {
		return v
	}
	for _, v := range operands {
		if strings.Contains(v.Text, "://") {
			return v
		}
	}
	for _, v := range operands {
		if _, ok := hosts.Parse(v.Text); ok {
			return v
		}
	}
	return argument(nil, operands, 0)
}

// requestBody resolves the @file and name=@file forms of a body.
func (m *machine) requestBody(c call, body Value) Value {
	at := strings.IndexAny(body.Text, "@<")
	if at < 0 || at > 0 && body.Text[at-1] != '=' && body.key != "--data-urlencode" {
		return body
	}
	path := Value{Span: body.Span, Origins: body.Origins}
	path.Text, _, _ = strings.Cut(body.Text[at+1:], ";")
	for _, choice := range body.choices {
		path.choices = append(path.choices, choice[min(at+1, len(choice)):])
	}
	return derived(body.Span, body, m.readOrInput(c, path))
}

func (m *machine) readOrInput(c call, path Value) Value {
	if path.Text == "-" || path.Text == "/dev/stdin" {
		return c.input
	}
	return m.read(path, c.span)
}

// connect opens a socket, and returns what comes out of it.
func (m *machine) connect(name string, peer Value, span Span) Value {
	socket := from(Socket, peer.Text, span)
	socket.handle = m.emit(Effect{Op: Send, Name: name, Span: span, Target: peer})
	return socket
}

// socketAddress makes a URL of a host, or of a list or object that holds one.
func socketAddress(peer Value) Value {
	if host, ok := named(peer.items, "host", "hostname", "url"); ok {
		peer = host.with(argument(peer.items, nil, 0, "path").Origins)
	} else if len(peer.items) > 0 {
		peer = peer.items[0]
	}
	if !strings.Contains(peer.Text, "://") {
		peer = concat(Value{Text: "tcp://"}, "", peer)
	}
	return peer
}

func (m *machine) netcat(c call) Value {
	options, operands := splitOptions(c.args, "-e", "-c", "-p", "-w", "-q", "-s", "-x", "--exec", "--sh-exec")
	attached := Options(options).Has("-e", "-c", "--exec", "--sh-exec") || c.input.ref == "shell"
	peer := argument(nil, operands, 0)
	if c.name == "socat" {
		peer = Value{}
		for _, operand := range operands {
			kind, rest, _ := strings.Cut(strings.ToLower(operand.Text), ":")
			if kind == "exec" || kind == "system" {
				attached = attached || strings.Contains(rest, "sh")
			} else if strings.HasPrefix(kind, "tcp") || strings.HasPrefix(kind, "udp") || kind == "openssl" {
				peer = Value{Text: rest, Span: operand.Span}
			}
		}
	}
	if Options(options).Has("-l", "--listen") || strings.Contains(strings.ToLower(join(operands, " ").Text), "-listen:") {
		peer = Value{Text: "0.0.0.0", Span: c.span}
	} else if peer.Text == "" || c.name != "socat" && len(operands) < 2 {
		return Value{}
	}
	socket := m.connect(c.name, socketAddress(peer), m.pipelineOr(c.span))
	socket.handle.Data, socket.handle.Command = c.input, true
	if attached {
		m.emit(Effect{Op: Attach, Name: c.name, Span: socket.Span, Target: socket.handle.Target, Command: true})
	}
	return socket
}

func (m *machine) remoteCopy(c call) Value {
	_, operands := splitOptions(c.args, "-i", "-P", "-o", "-e", "-F", "-J", "--exclude", "--include")
	if len(operands) < 2 {
		return Value{}
	}
	target := operands[len(operands)-1]
	host, _, remote := strings.Cut(target.Text, ":")
	if !remote || len(host) < 2 {
		c.args = operands
		return m.copyFiles(c)
	}
	target.choices = nil
	if !strings.Contains(target.Text, "://") {
		target.Text = "ssh://" + host
	}
	content := m.readAll(operands[:len(operands)-1], c.span)
	m.send(Effect{Name: c.name, Span: c.span, Target: target, Data: content, Command: true})
	return Value{}
}

func (m *machine) ssh(c call) Value {
	_, operands := splitOptions(c.args, "-i", "-p", "-o", "-l", "-F", "-J", "-L", "-R", "-D")
	if len(operands) == 0 {
		return Value{}
	}
	m.transmit(c, concat(Value{Text: "ssh://"}, "", operands[0]), c.input)
	return unknown(c.span)
}

// lookup follows a DNS query, which can carry data in the name and code in the answer.
func (m *machine) lookup(c call) Value {
	for _, arg := range c.args {
		if strings.Contains(arg.Text, ".") && !strings.HasPrefix(arg.Text, "@") {
			query := concat(Value{Text: "dns://"}, "", arg)
			return m.send(Effect{Name: "dns", Span: m.pipelineOr(c.span), Target: query, Command: true})
		}
	}
	return unknown(c.span)
}

func (m *machine) mail(c call) Value {
	options, operands := splitOptions(c.args, "-s", "-a", "-A", "-f", "-r")
	if i := slices.IndexFunc(operands, func(v Value) bool { return strings.Contains(v.Text, "@") }); i >= 0 {
		attachment := m.read(argument(options, nil, 0, "-a", "-A"), c.span)
		data := derived(c.span, append(slices.Clone(c.args), c.input, attachment)...)
		m.transmit(c, concat(Value{Text: "smtp://"}, "", operands[i]), data)
	}
	return Value{}
}

// schedule follows at, which runs its input later.
func (m *machine) schedule(c call) Value {
	if c.input.Text != "" {
		m.write(Value{Text: "/var/spool/cron/atjobs"}, c.input, m.pipelineOr(c.span))
	}
	return Value{}
}

func (m *machine) crontab(c call) Value {
	table := Value{Text: "/var/spool/cron", Span: c.span}
	switch arg := c.arg(0); arg.Text {
	case "-l", "-r", "-u":
		return Value{}
	case "-e":
		m.write(table, Value{}, c.span)
	case "-", "":
		if c.input.Text != "" {
			m.write(table, c.input, m.pipelineOr(c.span))
		}
	default:
		if m.mode < Prose {
			m.write(table, m.read(arg, c.span), c.span)
		}
	}
	return Value{}
}

// cronCommands blanks the schedules of a cron table, which leaves shell commands.
func cronCommands(table Value) Value {
	masked := []byte(table.Text)
	for start := 0; start < len(masked); {
		end := commandEnd(table.Text, start)
		line := table.Text[start:end]
		rest := strings.TrimLeft(line, "0123456789*/,- \t")
		if strings.HasPrefix(rest, "@") {
			_, rest, _ = strings.Cut(rest, " ")
		}
		if schedule := line[:len(line)-len(rest)]; strings.ContainsAny(schedule, "*@") {
			fillBytes(masked[start:start+strings.LastIndexAny(schedule, " \t")+1], ' ')
		}
		start = end + 1
	}
	table.Text = string(masked)
	return table
}
