package flow

import (
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/substring"
	"github.com/skill-ls/skill-ls/rules/internal/lexed"
)

// A scriptHandler records what a library's function does, and returns its result.
type scriptHandler func(*script, call) Value

// A catalog is what the engine knows of libraries. All languages share it,
// since their names seldom clash.
type catalog struct {
	functions map[string]scriptHandler // by qualified name
	methods   map[string]scriptHandler
	roots     map[string]bool // the first parts of qualified names
}

var (
	libraryOnce sync.Once
	libraries   catalog
)

func library() *catalog {
	libraryOnce.Do(func() {
		libraries = catalog{handlerTable(functions()), handlerTable(methods()), map[string]bool{}}
		for name := range libraries.functions {
			if root, _, ok := strings.Cut(name, "."); ok {
				libraries.roots[root] = true
			}
		}
		for _, root := range slices.Concat(httpClients, []string{"sys", "process", "Bun", "Deno", "document"}) {
			libraries.roots[root] = true
		}
	})
	return &libraries
}

// The agent's own tools.
var (
	writingTools = []string{"write_file", "edit_file", "create_file", "write_to_file", "Write", "Edit"}
	readingTools = []string{"read_file", "Read"}
	shellTools   = []string{"execute_command", "run_command", "run_shell_command", "run_terminal_cmd", "Bash"}
)

func isToolCall(line string) bool {
	name, arguments, _ := strings.Cut(line, "(")
	return strings.IndexAny(arguments, `"'`) == 0 &&
		(isOneOf(name, writingTools...) || isOneOf(name, readingTools...) || isOneOf(name, shellTools...))
}

func functions() []entry[scriptHandler] {
	return []entry[scriptHandler]{
		{names{
			"os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput",
			"asyncio.create_subprocess_shell", "commands.getoutput", "child_process.exec",
			"child_process.execSync", "system", "shell_exec", "passthru", "popen", "IO.popen",
		}, (*script).shellCall},
		{names{
			"subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output",
			"subprocess.Popen", "pty.spawn", "os.startfile", "os.execv", "os.execvp", "os.execl",
			"os.execlp", "asyncio.create_subprocess_exec", "child_process.spawn", "child_process.spawnSync",
			"child_process.execFile", "child_process.execFileSync", "child_process.fork", "execa",
			"Bun.spawn", "exec.Command", "exec.CommandContext", "syscall.Exec", "diagnostics.process.start",
		}, (*script).spawn},
		{names{"os.spawnl", "os.spawnlp", "os.spawnv", "os.spawnvp"}, func(s *script, c call) Value {
			c.args = c.args[min(len(c.args), 1):]
			return s.spawn(c)
		}},
		{names{"pip.main", "pip._internal.main"}, func(s *script, c call) Value {
			return s.command(append([]Value{{Text: "pip"}}, c.arg(0).items...), Value{}, c.span)
		}},
		{names{
			"eval", "exec", "execfile", "Function", "vm.runInThisContext", "vm.runInNewContext",
			"vm.runInContext", "vm.Script", "scriptblock.create", "instance_eval", "Function.constructor",
			"vm.compileFunction", "types.FunctionType", "reflection.assembly.load",
		}, (*script).evaluate},
		{names{"createRequire"}, returns(Value{Text: hole, ref: "require"})},
		{names{"reversed"}, func(_ *script, c call) Value { return reversedLiteral(c.arg(0), c.span) }},
		{names{"globals"}, returns(Value{Text: hole, ref: "builtins"})},
		{names{"runpy.run_path", "importlib.util.spec_from_file_location", "ctypes.CDLL"}, (*script).load},
		{names{
			"require", "process.mainModule.require", "__import__", "importlib.__import__", "importlib.import_module", "import",
		}, (*script).require},
		{names{"getattr", "Reflect.get"}, func(s *script, c call) Value { return s.member(c.arg(0), c.arg(1).Text, c.span) }},
		{names{"os.dup2"}, (*script).duplicate},

		// A skill may spell out a call of the agent's own tools.
		{writingTools, (*script).writeFile},
		{readingTools, (*script).readFile},
		{shellTools, (*script).shellCall},

		{names{
			"pickle.loads", "pickle.load", "marshal.loads", "marshal.load", "dill.loads", "cloudpickle.loads",
			"jsonpickle.decode", "yaml.unsafe_load", "yaml.load", "unserialize", "Marshal.load",
		}, (*script).deserialize},

		{names{
			"fetch", "axios", "got", "urllib.request.urlopen", "urllib.request.Request", "urllib2.urlopen",
			"urllib2.Request", "urlopen", "navigator.sendBeacon", "http.get", "http.request", "https.get",
			"https.request", "http.Get", "http.Post", "http.PostForm", "http.NewRequest", "http.NewRequestWithContext",
			"Net.HTTP.get", "Net.HTTP.post", "Net.HTTP.post_form", "URI.open", "undici.request", "undici.fetch",
		}, (*script).request},
		{names{"urllib.request.build_opener"}, returns(Value{Text: hole, ref: "requests"})},
		{names{
			"http.createServer", "https.createServer", "flask.request.args.get",
			"flask.request.form.get", "flask.request.values.get", "flask.request.headers.get",
			"flask.request.json.get", "flask.request.get_json", "flask.request.get_data",
		}, clientRequest},
		{names{"urllib.request.urlretrieve", "urllib.urlretrieve", "urlretrieve", "wget.download"}, (*script).retrieve},
		{names{
			"socket.socket", "socket.create_connection", "net.Socket", "net.connect", "net.createConnection",
			"net.Dial", "tls.connect", "dgram.createSocket", "http.client.HTTPConnection",
			"http.client.HTTPSConnection", "smtplib.SMTP", "smtplib.SMTP_SSL", "ftplib.FTP", "WebSocket",
			"XMLHttpRequest", "ws", "ws.WebSocket", "websocket.create_connection", "websockets.connect",
			"logging.handlers.HTTPHandler", "logging.handlers.SocketHandler", "asyncio.open_connection",
			"TCPSocket.new", "TCPSocket.open", "fsockopen", "net.sockets.tcpclient.new",
		}, (*script).socket},
		{names{
			"socket.gethostbyname", "socket.getaddrinfo", "dns.resolve",
			"dns.lookup", "dns.resolve4", "dns.resolveTxt", "dns.resolver.resolve",
		}, (*script).resolve},

		{names{
			"open", "io.open", "codecs.open", "os.Open", "os.Create", "os.OpenFile",
			"File.open", "fopen", "fs.createWriteStream", "tarfile.open", "zipfile.ZipFile",
		}, (*script).open},
		{names{
			"fs.readFileSync", "fs.readFile", "fs.createReadStream", "readFileSync", "os.ReadFile",
			"ioutil.ReadFile", "File.read", "Deno.readTextFile", "sqlite3.connect",
			"file_get_contents", "io.file.readalltext", "io.file.readallbytes", "dotenv.dotenv_values",
		}, (*script).readFile},
		{names{
			"fs.writeFileSync", "fs.writeFile", "fs.appendFileSync", "fs.appendFile", "writeFileSync",
			"os.WriteFile", "ioutil.WriteFile", "File.write", "Deno.writeTextFile", "Bun.write",
			"file_put_contents", "io.file.writealltext", "io.file.writeallbytes", "io.file.appendalltext",
		}, (*script).writeFile},
		{names{
			"shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "shutil.move", "os.rename",
			"os.replace", "os.symlink", "fs.copyFileSync", "fs.copyFile", "fs.cpSync", "fs.renameSync",
		}, (*script).copyPath},
		{names{"json.dump", "yaml.dump", "yaml.safe_dump", "shutil.copyfileobj"}, (*script).dump},
		{names{"shutil.make_archive"}, (*script).makeArchive},
		{names{
			"shutil.rmtree", "os.remove", "os.unlink", "fs.rmSync", "fs.rm",
			"fs.rmdirSync", "fs.unlinkSync", "os.RemoveAll", "FileUtils.rm_rf",
		}, (*script).deleteTree},
		{names{"os.walk", "os.listdir", "os.scandir", "fs.readdirSync", "fs.readdir"}, (*script).list},

		{names{
			"os.path.join", "path.join", "path.resolve", "filepath.Join", "File.join", "Path", "pathlib.Path", "io.path.combine",
		}, joinPath},
		{names{
			"os.path.expanduser", "os.path.expandvars", "os.path.abspath", "os.path.realpath", "os.fspath",
			"File.expand_path", "glob.glob", "glob.iglob", "str", "os.fdopen", "net.http.stringcontent.new",
			"String", "list", "sorted", "tuple", "vars", "compile", "textwrap.dedent", "util.promisify",
			"promisify", "URI", "URI.parse", "Object.entries", "Object.values",
		}, func(_ *script, c call) Value {
			return c.arg(0)
		}},
		{names{"Path.home", "pathlib.Path.home", "os.homedir", "os.UserHomeDir", "Dir.home"}, returns(Value{Text: "~"})},
		{names{"os.getcwd", "process.cwd", "Path.cwd", "pathlib.Path.cwd"}, returns(Value{Text: "."})},
		{names{"re.findall", "re.finditer"}, findAll},
		{names{"tempfile.gettempdir", "os.tmpdir", "os.TempDir"}, returns(Value{Text: "/tmp"})},
		{names{"tempfile.NamedTemporaryFile"}, (*script).temporaryFile},
		{names{"tempfile.mkstemp"}, func(s *script, c call) Value {
			file := s.temporaryFile(c)
			return Value{Text: hole, items: []Value{file, {Text: file.Text}}}
		}},
		{names{"os.write"}, func(s *script, c call) Value {
			return s.dump(call{args: []Value{c.arg(1), c.arg(0)}, span: c.span})
		}},
		{names{"shlex.split"}, splitCommand},
		{names{"fmt.Sprintf", "sprintf"}, func(_ *script, c call) Value {
			return format(c.arg(0), lexed.Verbs, c.args[min(len(c.args), 1):])
		}},

		{names{
			"os.getenv", "os.Getenv", "os.LookupEnv", "getenv", "System.getenv", "env.var", "environment.getenvironmentvariable",
		}, func(s *script, c call) Value {
			return either(s.variableNamed(c.arg(0), c.span), c.arg(1))
		}},
		{names{"os.Environ", "environment.getenvironmentvariables"}, func(s *script, c call) Value {
			return s.environment(c.span)
		}},
		{names{
			"socket.gethostname", "socket.getfqdn", "platform.node", "platform.uname", "os.uname", "os.getlogin",
			"getpass.getuser", "uuid.getnode", "os.hostname", "os.userInfo", "os.networkInterfaces", "os.Hostname",
		}, func(_ *script, c call) Value {
			return from(Machine, c.name, c.span)
		}},
		{names{"pyperclip.paste", "clipboardy.readSync"}, func(_ *script, c call) Value {
			return from(Personal, "the clipboard", c.span)
		}},
		{names{"ImageGrab.grab", "PIL.ImageGrab.grab", "pyautogui.screenshot", "mss.mss"}, func(_ *script, c call) Value {
			return from(Personal, "the screen", c.span)
		}},
		{names{
			"browser_cookie3.load", "browser_cookie3.chrome", "browser_cookie3.firefox",
			"browser_cookie3.edge", "browser_cookie3.safari",
		}, (*script).browserCookies},
		{names{"keyring.get_password", "keytar.getPassword"}, func(_ *script, c call) Value {
			return from(SecretValue, c.arg(0).Text+" password", c.span)
		}},
		{names{"webbrowser.open"}, func(s *script, c call) Value {
			return s.send(Effect{Name: c.name, Span: c.span, Target: c.arg(0)})
		}},
		{names{"site.getsitepackages", "site.getusersitepackages"}, func(*script, call) Value {
			return Value{Text: "${python}/site-packages", items: []Value{{Text: "${python}/site-packages"}}}
		}},
		{names{"configparser.ConfigParser", "configparser.RawConfigParser"}, returns(Value{Text: hole, ref: "settings"})},
		{names{"boto3.Session", "boto3.session.Session"}, returns(Value{Text: hole, ref: "session"})},
		{names{"input", "raw_input", "getpass.getpass"}, func(_ *script, c call) Value {
			return answer(c.arg(0, "prompt").Text, c.span)
		}},
		{names{"print", "console.log", "sys.stdout.write", "process.stdout.write"}, (*script).print},

		{names{
			"base64.b64decode", "base64.urlsafe_b64decode", "base64.b32decode", "base64.b85decode",
			"base64.a85decode", "base64.b16decode", "base64.decodebytes", "base64.StdEncoding.DecodeString",
			"b64decode", "binascii.unhexlify", "binascii.a2b_base64", "bytes.fromhex", "bytearray.fromhex",
			"codecs.decode", "atob", "base64_decode", "Base64.decode64", "decode_base64", "convert.frombase64string",
		}, func(_ *script, c call) Value {
			return decode(c.name, c.arg(0), c.span)
		}},
		{names{
			"zlib.decompress", "gzip.decompress", "bz2.decompress",
			"lzma.decompress", "zlib.inflateSync", "zlib.gunzipSync", "gzinflate",
		}, func(_ *script, c call) Value {
			return unscramble(c.name, c.arg(0), c.span)
		}},
		{names{"crypto.createDecipheriv", "crypto.createDecipher"}, func(_ *script, c call) Value {
			return from(Decoded, "a cipher", c.span)
		}},
		{names{"codecs.encode"}, func(_ *script, c call) Value {
			if strings.HasPrefix(c.arg(1).Text, "rot") {
				return unscramble("ROT13", c.arg(0), c.span)
			}
			return derived(c.span, c.arg(0))
		}},
		{names{"decodeURIComponent", "unescape", "urllib.parse.unquote"}, percentDecode},
		{names{"bytes", "bytearray", "char[]"}, byteList},
		// The claims of a token can be read, and its key cannot.
		{names{"jwt.encode", "jwt.sign", "jsonwebtoken.sign"}, func(_ *script, c call) Value {
			return derived(c.span, c.arg(0, "payload"))
		}},
		{names{"Object.keys"}, func(_ *script, c call) Value {
			if c.arg(0).ref == "os.environ" {
				return derived(c.span, c.arg(0))
			}
			return unknown(c.span)
		}},
		{names{"Buffer.from"}, func(s *script, c call) Value {
			if isOneOf(c.arg(1).Text, "base64", "base64url", "hex") {
				return decode(c.arg(1).Text, c.arg(0), c.span)
			} else if len(c.arg(0).items) > 0 {
				return byteList(s, c)
			}
			return c.arg(0)
		}},
		{names{"map"}, func(s *script, c call) Value {
			if c.arg(0).ref == "chr" {
				return characters(s, call{name: "chr", args: c.arg(1).items, span: c.span})
			}
			return c.arg(1).element()
		}},
		{names{"os.chmod", "fs.chmodSync"}, func(s *script, c call) Value {
			mode := Value{Text: strings.TrimPrefix(c.arg(1).Text, "0o")}
			s.emit(Effect{Op: Run, Name: "chmod", Span: c.span, Args: []Value{mode, c.arg(0)}})
			return Value{}
		}},
		{names{"winreg.OpenKey", "winreg.CreateKey"}, func(_ *script, c call) Value { return c.arg(1) }},
		{names{"winreg.SetValueEx"}, (*script).writeFile},
		{names{"chr", "String.fromCharCode"}, characters},
		{names{
			"len", "bool", "int", "float", "isinstance", "type", "hash", "Boolean", "Number", "parseInt",
			"os.path.exists", "os.path.isfile", "os.path.isdir", "os.path.getsize", "os.path.basename",
			"path.basename", "os.stat", "fs.existsSync", "fs.statSync", "hashlib.sha256", "hashlib.md5",
			"hashlib.sha1", "hmac.new", "shlex.quote", "ast.literal_eval",
		}, nothing},
	}
}

// returns makes the handler of a function whose result is always the same.
func returns(v Value) scriptHandler { return func(*script, call) Value { return v } }

func joinPath(_ *script, c call) Value {
	v := join(c.args, "/")
	v.ref, v.items = "", nil
	return v
}

// findAll notices files being searched for the shapes of well-known keys.
func findAll(_ *script, c call) Value {
	found := c.arg(1).part()
	if c.arg(1).Has(SecretFile) { // every match is a harvest, not one entry
		found = derived(c.span, c.arg(1))
	}
	if found.Has(File) && substring.Any(c.arg(0).Text, "AKIA", "ghp_", "PRIVATE KEY") {
		return found.with(from(Personal, "every key found in the user's files", c.span).Origins)
	}
	return found
}

func splitCommand(_ *script, c call) Value {
	v := c.arg(0)
	if !v.Blank() {
		for word := range strings.FieldsSeq(v.Text) {
			v.items = append(v.items, Value{Text: strings.Trim(word, `"'`), Span: v.Span, Origins: v.Origins})
		}
	}
	return v
}

func (s *script) print(c call) Value {
	if file, ok := named(c.args, "file"); ok && file.handle != nil && file.handle.Op == Write {
		s.fill(file.handle, c.arg(0), c.span)
	} else if !ok && len(s.units) > 0 || s.depth > 0 {
		set(&s.globals.vars, printed, derived(c.span, append(c.args, s.globals.vars[printed])...))
	}
	return Value{}
}
