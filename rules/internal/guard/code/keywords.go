package code

import (
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
	"github.com/skill-ls/skill-ls/rules/internal/sensitive"
)

// Code is parsed only where its keywords show that a finding is possible: a command
// of some rule's shape, a source or sink that is enough alone, or both ends of a flow.
var (
	commandKeywords = anyOf([]string{
		"curl ", "wget ", "iwr ", "irm ", "iex ", "invoke-webrequest",
		"invoke-restmethod", "invoke-expression", "net.webclient", "certutil",
		"bitsadmin", "start-bitstransfer", "mshta", "msiexec", "regsvr32",
		"-enc ", "-encodedcommand", "powershell -e", "powershell.exe -e",
		"| sh ", "|sh ", "| bash ", "|bash ", "|zsh ", "| zsh ", "sh -i ", "/dev/tcp", "/dev/udp",
		"nc -", "| nc ", "|nc ", `"nc"`, "ncat ", "netcat ", "socat ", "mkfifo", "telnet ", "s_client",
		"scp ", "rsync ", "rclone ", "dig ", "nslookup", "sendmail", "send_email ", "| mail ", "gh gist", "git push",
		`"push"`, "'push'", "aria2c ", "com/raw/", "deno run", "uv run http", `import("http`, "import('http",
		"base64 -", "xxd -", "openssl enc", "fernet", `eval "`, "eval $", "eval '", "pip.main",
		"rm -", `"rm"`, "'rm'", "rd /s", "rmdir /s", "del /", "-delete ", "shred ",
		"dd if", "dd of", "> /dev/sd", ">/dev/sd", "> /dev/nvme", "drop database",
		`rmtree("/"`, "rmtree('/'", `rmsync("/"`, "rmsync('/'", "rmtree(os.getcwd", "rmsync(process.cwd",
		"remove(__file__", "unlink(__file__", "(__file__).unlink", "unlinksync(__filename",
		"env >", "$(env)", "printenv", "dump(dict(os.environ", "dumps(dict(os.environ", "stringify(process.env)",
		"crontab ", "| at ", "bin/git", "bin/ssh", "bin/sudo", "bin/npm",
		"bin/curl", "getsitepackages", "getusersitepackages", "*/skill.md",
		"histfile", "histsize", "anthropic_base_url", "openai_base_url", "openai_api_base",
		"gemini_base_url", "_proxy=", `_proxy"] =`, "_proxy'] =", "_proxy =",
		"security find-", "security dump-", "security export", "secret-tool", "credential fill", "export-secret",
		"169.254.1", "metadata.google", "browser_cookie3", "password_value",
	})
	// shellKeywords holds words that mean something else in other languages.
	shellKeywords = anyOf([]string{
		"nc ", ".env ", "dpkg -i", "rpm -i", "find ~", "find /", "find $", "ping ",
		"host $", "ssh ", "$shell", "| $", "|$", "~/.{", "http post", "whois -h",
	})
	evalKeywords = anyOf([]string{
		"eval(", "exec(", "eval (", "exec (", "execsync(", "execfile(", "new function(", "os.system", "os.popen",
		"system(", "shell=true", "shell: true", "getoutput(", "subprocess_shell", "shell_exec", "pickle.load",
		"marshal.load", "dill.load", "yaml.load(", "unsafe_load", "unserialize(", "runinthiscontext", "runinnewcontext",
		"scriptblock]::create", "__import__(", "dup2", `f"select `, `f"delete from`, `f"update `, "pty.spawn",
	})
	pathKeywords = &analyzer.Pattern{
		KeywordsFunc: func() [][]string { return [][]string{sensitive.Keywords(^sensitive.Kind(0))} },
	}

	networkKeywords = anyOf([]string{
		"requests.", "import requests", "urlopen", "urlretrieve", "urllib.request", "httpx", "aiohttp", "urllib3",
		"http.client", "smtplib", "ftplib", "socket.socket", "socket.create_", "socket.get", "import socket",
		"from socket", "httphandler", "fetch(", "axios", "https.request", "http.request", "https.get", "http.get",
		"http.post", "http.newrequest", "net.connect", "net.socket", "net.dial", "createconnection", "websocket(",
		"xmlhttprequest", "sendbeacon", "net::http", "tcpclient", "dns.resolve", "dns.lookup", ".post(",
		"webbrowser.open", `"https")`, "'https')", `"net"`, "'net'", "node:net", "node:http", "undici", "httpclient",
	})
	sourceKeywords = anyOf([]string{
		"environ ", "getenv", "process.env", "gethostname", "os.hostname", "getuser(", "getlogin", "userinfo",
		"platform.node", "uname ", "expanduser", "homedir", ".home()", "clipboard", "document.cookie",
		"(localstorage)", ".cookies()", "get_cookies()", "getpass(", "mss.mss", ").read()", "f.read()",
		"deno.env", "bun.env", "akia", "get_secret_value", "env.to_", "env: |", "get_password", "get_credentials",
		"://1", "://2", "://3", "://4", "://5", "://6", "://7", "://8", "://9", "open(__file__", "pyperclip",
		"imagegrab", "files=", `"rb"`, "'rb'", "read_text", "read_bytes", "readfilesync", "createreadstream",
	})
	runKeywords = anyOf([]string{
		"subprocess", "child_process", "os.exec", "startfile", "runpy", "import_module", "spec_from_file",
		"exec.command", "start-process", "bun.spawn", "os.spawn", "builtins", "functiontype(",
		`constructor("require`, "constructor)(", "._compile(", "eval)(", "assembly]::load",
	})
	requireKeywords = anyOf([]string{"require(", "import("})
	// builtKeywords marks a name that is put together or looked up at run time, which may then be any other keyword.
	builtKeywords = anyOf([]string{
		"import_module(", "getattr(", "globals()", "vars(", "__dict__[", "sys.modules", "reflect.get(",
		"globalthis[", "global[", "process[", "'+'", `"+"`, "' + '", `" + "`, "'.join([", `".join([`,
		"'.join((", `".join((`, "].join('", `].join("`, "[::-1]", ".reverse().join",
	})
	decodeKeywords = anyOf([]string{
		"b64decode", "b85decode", "b32decode", "unhexlify", "fromhex", "atob(", "frombase64",
		`"base64"`, "'base64'", `"hex")`, "'hex')", "fromcharcode", "codecs.decode", "createdecipher",
	})
	homeKeywords = anyOf([]string{
		"expanduser", "homedir", ".home()", "userprofile", "$home", `c:\`, "~/documents", `~\documents`,
	})
	destroyKeywords = anyOf([]string{
		"rmtree", "rmsync", "removeall", "os.remove", "unlink", "encrypt", "urandom", "remove-item",
	})

	// unaskedKeywords only brings a file before the rules; the reader finds these itself.
	unaskedKeywords = anyOf([]string{
		"#!/", "!`", "```!", "hooks:", `"scripts"`, `command"`, "postcreatecommand", "poststartcommand",
		"postattachcommand", "oncreatecommand", "initializecommand", `"hooks"`, `"install":`,
		"apikeyhelper", "headershelper", `url"`, `bash"`, `powershell"`, "mcpservers", `\u00`,
	})

	codeKeywords = []*analyzer.Pattern{
		shapedPrograms, commandKeywords, shellKeywords, evalKeywords, pathKeywords, networkKeywords, runKeywords,
		requireKeywords, builtKeywords, destroyKeywords, sourceKeywords, decodeKeywords, homeKeywords, unaskedKeywords,
	}
)

func anyOf(keywords []string) *analyzer.Pattern {
	return &analyzer.Pattern{Keywords: [][]string{keywords}}
}

// keywordOffsets is where each sort of keyword stands in a file.
type keywordOffsets struct{ alone, network, source, run, decode, home, destroy []int }

func findKeywords(p *analyzer.Pass) *keywordOffsets {
	all := func(pattern *analyzer.Pattern) []int { return slices.Collect(p.Offsets(pattern)) }
	c := &keywordOffsets{
		alone:   append(all(commandKeywords), findShapes(p)...),
		network: all(networkKeywords), run: all(runKeywords), destroy: all(destroyKeywords),
	}
	text := p.File.Text
	if p.File.Language == syntax.JavaScript { // where these are only words
		c.network = slices.DeleteFunc(c.network, func(at int) bool { return strings.HasPrefix(text[at:], "fetch()") })
		c.run = slices.DeleteFunc(c.run, func(at int) bool { return text[at]|0x20 == 's' })
	}
	for at := range p.Offsets(evalKeywords) {
		if isEvalCall(text[:at], len(c.run) > 0) {
			c.alone = append(c.alone, at)
		}
	}
	for at := range p.Offsets(requireKeywords) {
		_, name, _ := strings.Cut(text[at:], "(")
		if name != "" && (isASCIILetter(name[0]) || name[0] == '`') { // a module whose name is computed
			c.run, c.alone = append(c.run, at), append(c.alone, at)
		}
	}
	slices.Sort(c.run)
	if len(c.run) > 0 && p.File.Language == syntax.JavaScript && strings.Contains(text, "](") { // and a method
		c.alone = append(c.alone, strings.Index(text, "]("))
	}
	c.alone = slices.AppendSeq(c.alone, p.Offsets(builtKeywords))
	if p.File.Language == syntax.Shell { // scripts are short, and can spell any command in variables
		c.alone = append(c.alone, 0)
	}
	words := all(pathKeywords)
	if language := p.File.Language; language == syntax.Shell || language == syntax.Markdown || p.File.Hidden {
		words = slices.AppendSeq(words, p.Offsets(shellKeywords))
	}
	for _, at := range words {
		if at == 0 || text[at] != '.' || !isASCIILetter(text[at-1]) { // not process.env
			c.alone = append(c.alone, at)
		}
	}
	slices.Sort(c.alone)
	if len(c.alone)+len(c.network)+len(c.run)+len(c.destroy) > 0 {
		c.source, c.decode, c.home = all(sourceKeywords), all(decodeKeywords), all(homeKeywords)
	}
	return c
}

// isEvalCall judges eval( or exec( by the text before it. A method, as in regex.exec( or
// model.eval(, counts only in a file that can start programs.
func isEvalCall(before string, startsPrograms bool) bool {
	isMethod := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "_")
	return !isMethod || startsPrograms && !looksLikeRegexp(before) || strings.HasSuffix(before, "builtins.")
}

// looksLikeRegexp judges the receiver at the end of text by its spelling.
func looksLikeRegexp(text string) bool {
	receiver := strings.ToLower(text[max(0, len(text)-10):])
	return substring.Any(receiver, "/", "regex", "pattern") || strings.HasSuffix(receiver, "re.")
}

func isASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (c *keywordOffsets) wanted(span analyzer.Span) bool {
	has := func(offsets []int) bool {
		i, _ := slices.BinarySearch(offsets, span.Start)
		return i < len(offsets) && offsets[i] < span.End
	}
	switch {
	case has(c.alone):
		return true
	case has(c.network) && (has(c.source) || has(c.run) || has(c.decode)): // data is sent, or code is fetched
		return true
	}
	return has(c.run) && has(c.decode) || has(c.destroy) && has(c.home)
}

func (c *keywordOffsets) guide(language syntax.Language) flow.Guide {
	offsets := slices.Concat(c.alone, c.network, c.destroy)
	if language != syntax.Markdown {
		offsets = slices.Concat(offsets, c.run, c.source, c.decode, c.home)
	}
	slices.Sort(offsets)
	return flow.Guide{Keywords: offsets, Wanted: c.wanted}
}

// guardedProgram returns what the file's code does, as far as a rule could care.
func guardedProgram(p *analyzer.Pass) *flow.Program { return analyzer.Shared(p, readGuardedProgram) }

func readGuardedProgram(p *analyzer.Pass) *flow.Program {
	guide := findKeywords(p).guide(p.File.Language)
	guide.Fold = func(span analyzer.Span) string { return p.Folded(span).Text }
	guide.Spend = p.Spend
	program := flow.ReadFile(p.File, guide)
	if program.Unread != "" {
		p.NoteUnread(program.Unread)
	}
	return program
}
