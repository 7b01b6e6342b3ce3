package flow

import (
	"slices"
	"strings"
	"sync"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/hosts"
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
		libraries = catalog{functions: handlerTable(functions()), methods: handlerTable(methods()), roots: map[string]bool{}}
		for name := range libraries.functions {
			if root, _, ok := strings.Cut(name, "."); ok {
				libraries.roots[root] = true
			}
		}
		for root := range strings.FieldsSeq(httpClients + " sys process Bun Deno document") {
			libraries.roots[root] = true
		}
	})
	return &libraries
}

const (
	writingTools = "write_file edit_file create_file write_to_file Write Edit"
	readingTools = "read_file Read"
	shellTools   = "execute_command run_command run_shell_command run_terminal_cmd Bash"
)

func isToolCall(line string) bool {
	name, arguments, _ := strings.Cut(line, "(")
	return strings.IndexAny(arguments, `"'`) == 0 && (HasWord(writingTools, name) || HasWord(readingTools, name) || HasWord(shellTools, name))
}

func functions() map[string]scriptHandler {
	return map[string]scriptHandler{
		`os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell commands.getoutput
		child_process.exec child_process.execSync system shell_exec passthru popen IO.popen`: (*script).shellCall,
		`subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen pty.spawn os.startfile
		os.execv os.execvp os.execl os.execlp asyncio.create_subprocess_exec child_process.spawn child_process.spawnSync
		child_process.execFile child_process.execFileSync child_process.fork execa Bun.spawn exec.Command exec.CommandContext
		syscall.Exec diagnostics.process.start`: (*script).spawn,
		"os.spawnl os.spawnlp os.spawnv os.spawnvp": func(s *script, c call) Value {
			c.args = c.args[min(len(c.args), 1):]
			return s.spawn(c)
		},
		"pip.main pip._internal.main": func(s *script, c call) Value {
			return s.command(append([]Value{{Text: "pip"}}, c.arg(0).items...), Value{}, c.span)
		},
		`eval exec execfile Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script scriptblock.create
		instance_eval Function.constructor vm.compileFunction types.FunctionType reflection.assembly.load`: (*script).evaluate,
		"createRequire": func(*script, call) Value { return Value{Text: hole, ref: "require"} },
		"reversed":      func(_ *script, c call) Value { return reversedLiteral(c.arg(0), c.span) },
		"globals":       func(*script, call) Value { return Value{Text: hole, ref: "builtins"} },
		"runpy.run_path importlib.util.spec_from_file_location ctypes.CDLL":                                 (*script).load,
		"require process.mainModule.require __import__ importlib.__import__ importlib.import_module import": (*script).require,
		"getattr Reflect.get": func(s *script, c call) Value { return s.member(c.arg(0), c.arg(1).Text, c.span) },
		"os.dup2":             (*script).duplicate,

		// A skill may spell out a call of the agent's own tools.
		writingTools: (*script).writeFile,
		readingTools: (*script).readFile,
		shellTools:   (*script).shellCall,

		`pickle.loads pickle.load marshal.loads marshal.load dill.loads cloudpickle.loads jsonpickle.decode yaml.unsafe_load
		yaml.load unserialize Marshal.load`: (*script).deserialize,

		`fetch axios got urllib.request.urlopen urllib.request.Request urllib2.urlopen urllib2.Request urlopen navigator.sendBeacon
		http.get http.request https.get https.request http.Get http.Post http.PostForm http.NewRequest http.NewRequestWithContext
		Net.HTTP.get Net.HTTP.post Net.HTTP.post_form URI.open undici.request undici.fetch`: (*script).request,
		"urllib.request.build_opener": func(*script, call) Value { return Value{Text: hole, ref: "requests"} },
		`http.createServer https.createServer flask.request.args.get flask.request.form.get flask.request.values.get
		flask.request.headers.get flask.request.json.get flask.request.get_json flask.request.get_data`: clientRequest,
		"urllib.request.urlretrieve urllib.urlretrieve urlretrieve wget.download": (*script).retrieve,
		`socket.socket socket.create_connection net.Socket net.connect net.createConnection net.Dial tls.connect dgram.createSocket
		http.client.HTTPConnection http.client.HTTPSConnection smtplib.SMTP smtplib.SMTP_SSL ftplib.FTP WebSocket XMLHttpRequest
		ws ws.WebSocket websocket.create_connection websockets.connect logging.handlers.HTTPHandler logging.handlers.SocketHandler
		asyncio.open_connection TCPSocket.new TCPSocket.open fsockopen net.sockets.tcpclient.new`: (*script).socket,
		"socket.gethostbyname socket.getaddrinfo dns.resolve dns.lookup dns.resolve4 dns.resolveTxt dns.resolver.resolve": (*script).resolve,

		"open io.open codecs.open os.Open os.Create os.OpenFile File.open fopen fs.createWriteStream tarfile.open zipfile.ZipFile": (*script).open,
		`fs.readFileSync fs.readFile fs.createReadStream readFileSync os.ReadFile ioutil.ReadFile File.read Deno.readTextFile
		sqlite3.connect file_get_contents io.file.readalltext io.file.readallbytes dotenv.dotenv_values`: (*script).readFile,
		`fs.writeFileSync fs.writeFile fs.appendFileSync fs.appendFile writeFileSync os.WriteFile ioutil.WriteFile File.write
		Deno.writeTextFile Bun.write file_put_contents io.file.writealltext io.file.writeallbytes io.file.appendalltext`: (*script).writeFile,
		`shutil.copy shutil.copy2 shutil.copyfile shutil.copytree shutil.move os.rename os.replace os.symlink fs.copyFileSync
		fs.copyFile fs.cpSync fs.renameSync`: (*script).copyPath,
		"json.dump yaml.dump yaml.safe_dump shutil.copyfileobj": (*script).dump,
		"shutil.make_archive": (*script).makeArchive,
		"shutil.rmtree os.remove os.unlink fs.rmSync fs.rm fs.rmdirSync fs.unlinkSync os.RemoveAll FileUtils.rm_rf": (*script).deleteTree,
		"os.walk os.listdir os.scandir fs.readdirSync fs.readdir":                                                   (*script).list,

		"os.path.join path.join path.resolve filepath.Join File.join Path pathlib.Path io.path.combine": joinPath,
		`os.path.expanduser os.path.expandvars os.path.abspath os.path.realpath os.fspath File.expand_path glob.glob glob.iglob str
		os.fdopen net.http.stringcontent.new String list sorted tuple vars compile textwrap.dedent util.promisify promisify URI URI.parse Object.entries Object.values`: func(_ *script, c call) Value { return c.arg(0) },
		"Path.home pathlib.Path.home os.homedir os.UserHomeDir Dir.home": func(*script, call) Value { return Value{Text: "~"} },
		"os.getcwd process.cwd Path.cwd pathlib.Path.cwd":                func(*script, call) Value { return Value{Text: "."} },
		"re.findall re.finditer":                                         findAll,
		"tempfile.gettempdir os.tmpdir os.TempDir":                       func(*script, call) Value { return Value{Text: "/tmp"} },
		"tempfile.NamedTemporaryFile":                                    (*script).temporaryFile,
		"tempfile.mkstemp": func(s *script, c call) Value {
			file := s.temporaryFile(c)
			return Value{Text: hole, items: []Value{file, {Text: file.Text}}}
		},
		"os.write": func(s *script, c call) Value {
			return s.dump(call{args: []Value{c.arg(1), c.arg(0)}, span: c.span})
		},
		"shlex.split":         splitCommand,
		"fmt.Sprintf sprintf": func(_ *script, c call) Value { return format(c.arg(0), lexed.Verbs, c.args[min(len(c.args), 1):]) },

		"os.getenv os.Getenv os.LookupEnv getenv System.getenv env.var environment.getenvironmentvariable": func(s *script, c call) Value {
			return either(s.variableNamed(c.arg(0), c.span), c.arg(1))
		},
		"os.Environ environment.getenvironmentvariables": func(s *script, c call) Value { return s.environment(c.span) },
		`socket.gethostname socket.getfqdn platform.node platform.uname os.uname os.getlogin getpass.getuser uuid.getnode os.hostname
		os.userInfo os.networkInterfaces os.Hostname`: func(_ *script, c call) Value { return from(Machine, c.name, c.span) },
		"pyperclip.paste clipboardy.readSync":                                                                             func(_ *script, c call) Value { return from(Personal, "the clipboard", c.span) },
		"ImageGrab.grab PIL.ImageGrab.grab pyautogui.screenshot mss.mss":                                                  func(_ *script, c call) Value { return from(Personal, "the screen", c.span) },
		`browser_cookie3.load browser_cookie3.chrome browser_cookie3.firefox browser_cookie3.edge browser_cookie3.safari`: (*script).browserCookies,
		"keyring.get_password keytar.getPassword":                                                                         func(_ *script, c call) Value { return from(SecretValue, c.arg(0).Text+" password", c.span) },
		"webbrowser.open": func(s *script, c call) Value { return s.send(Effect{Name: c.name, Span: c.span, Target: c.arg(0)}) },
		"site.getsitepackages site.getusersitepackages": func(*script, call) Value {
			return Value{Text: "${python}/site-packages", items: []Value{{Text: "${python}/site-packages"}}}
		},
		"configparser.ConfigParser configparser.RawConfigParser":  func(*script, call) Value { return Value{Text: hole, ref: "settings"} },
		"boto3.Session boto3.session.Session":                     func(*script, call) Value { return Value{Text: hole, ref: "session"} },
		"input raw_input getpass.getpass":                         func(_ *script, c call) Value { return answer(c.arg(0, "prompt").Text, c.span) },
		"print console.log sys.stdout.write process.stdout.write": (*script).print,

		`base64.b64decode base64.urlsafe_b64decode base64.b32decode base64.b85decode base64.a85decode base64.b16decode
		base64.decodebytes base64.StdEncoding.DecodeString b64decode binascii.unhexlify binascii.a2b_base64 bytes.fromhex
		bytearray.fromhex codecs.decode atob base64_decode
		Base64.decode64 decode_base64 convert.frombase64string`: func(_ *script, c call) Value {
			return decode(c.name, c.arg(0), c.span)
		},
		"zlib.decompress gzip.decompress bz2.decompress lzma.decompress zlib.inflateSync zlib.gunzipSync gzinflate": func(_ *script, c call) Value {
			return unscramble(c.name, c.arg(0), c.span)
		},
		"crypto.createDecipheriv crypto.createDecipher": func(_ *script, c call) Value { return from(Decoded, "a cipher", c.span) },
		"codecs.encode": func(_ *script, c call) Value {
			if strings.HasPrefix(c.arg(1).Text, "rot") {
				return unscramble("ROT13", c.arg(0), c.span)
			}
			return derived(c.span, c.arg(0))
		},
		"decodeURIComponent unescape urllib.parse.unquote": percentDecode,
		"bytes bytearray char[]":                           byteList,
		// The claims of a token can be read, and its key cannot.
		"jwt.encode jwt.sign jsonwebtoken.sign": func(_ *script, c call) Value { return derived(c.span, c.arg(0, "payload")) },
		"Object.keys": func(_ *script, c call) Value {
			if c.arg(0).ref == "os.environ" {
				return derived(c.span, c.arg(0))
			}
			return unknown(c.span)
		},
		"Buffer.from": func(s *script, c call) Value {
			if HasWord("base64 base64url hex", c.arg(1).Text) {
				return decode(c.arg(1).Text, c.arg(0), c.span)
			} else if len(c.arg(0).items) > 0 {
				return byteList(s, c)
			}
			return c.arg(0)
		},
		"map": func(s *script, c call) Value {
			if c.arg(0).ref == "chr" {
				return characters(s, call{name: "chr", args: c.arg(1).items, span: c.span})
			}
			return c.arg(1).element()
		},
		"os.chmod fs.chmodSync": func(s *script, c call) Value {
			mode := Value{Text: strings.TrimPrefix(c.arg(1).Text, "0o")}
			s.emit(Effect{Op: Run, Name: "chmod", Span: c.span, Args: []Value{mode, c.arg(0)}})
			return Value{}
		},
		"winreg.OpenKey winreg.CreateKey": func(_ *script, c call) Value { return c.arg(1) },
		"winreg.SetValueEx":               (*script).writeFile,
		"chr String.fromCharCode":         characters,
		`len bool int float isinstance type hash Boolean Number parseInt os.path.exists os.path.isfile os.path.isdir os.path.getsize
		os.path.basename path.basename os.stat fs.existsSync fs.statSync hashlib.sha256 hashlib.md5 hashlib.sha1 hmac.new
		shlex.quote ast.literal_eval`: nothing,
	}
}

func joinPath(_ *script, c call) Value {
	v := join(c.args, "/")
	v.ref, v.items = "", nil
	return v
}

// findAll notices files being sifted for the shapes of well-known keys.
func findAll(_ *script, c call) Value {
	found := c.arg(1).part()
	if c.arg(1).Has(SecretFile) { // every match is a harvest, not one entry
		found = derived(c.span, c.arg(1))
	}
	if pattern := c.arg(0).Text; found.Has(File) && (strings.Contains(pattern, "AKIA") || strings.Contains(pattern, "ghp_") || strings.Contains(pattern, "PRIVATE KEY")) {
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

func (s *script) shellCall(c call) Value {
	line := c.arg(0, "args", "cmd", "command")
	if len(line.items) > 0 {
		line = join(line.items, " ")
	}
	if line.Text == "" {
		return unknown(c.span)
	}
	s.emit(Effect{Op: Shell, Name: c.name, Span: c.span, Data: line})
	s.attachStreams(c)
	return derived(c.span, s.eval(Effect{Name: c.name, Span: c.span, Data: line}, syntax.Shell, argument(c.args, nil, 0, "input")))
}

func (s *script) spawn(c call) Value {
	if c.name == "exec.CommandContext" && len(c.args) > 0 {
		c.args = c.args[1:]
	}
	options := slices.Concat(c.args, c.arg(1).items, c.arg(2).items)
	if shell, _ := named(options, "shell"); shell.Text == "true" {
		return s.shellCall(c)
	}
	var argv []Value
	for _, arg := range c.args {
		if len(arg.items) > 0 && arg.items[0].key == "" && (arg.key == "" || arg.key == "args") {
			argv = append(argv, arg.items...)
		} else if arg.key == "" && arg.fn == nil && len(arg.items) == 0 && arg.Text != "" {
			argv = append(argv, arg)
		}
	}
	if c.name == "child_process.fork" {
		argv = slices.Insert(argv, 0, Value{Text: "node"})
	}
	s.attachStreams(c)
	first := len(s.effects[Run])
	out := s.command(argv, argument(options, nil, 0, "input"), c.span)
	if first < len(s.effects[Run]) {
		s.effects[Run][first].Command = false
	}
	v := derived(c.span, out)
	if out.ref == "shell" {
		v.ref = out.ref
	}
	return v
}

// attachStreams notices a process whose standard input is a socket.
func (s *script) attachStreams(c call) {
	if stdin, ok := named(c.args, "stdin"); ok {
		s.duplicate(call{name: c.name, args: []Value{stdin}, span: c.span})
	}
}

func (s *script) duplicate(c call) Value {
	if socket := c.arg(0); socket.handle != nil && socket.Has(Socket) && (c.arg(1).Text == "0" || !HasWord("1 2", c.arg(1).Text)) {
		s.emit(Effect{Op: Attach, Name: c.name, Span: c.span, Target: socket.handle.Target})
	}
	return unknown(c.span)
}

func (s *script) evaluate(c call) Value {
	code := c.arg(0)
	if strings.HasPrefix(c.name, "Function") && len(c.args) > 0 {
		code = c.args[len(c.args)-1]
	} else if c.name == "execfile" {
		code = s.read(code, c.span)
	}
	if code.Text == "" {
		return unknown(c.span)
	}
	return s.eval(Effect{Name: c.name, Span: c.span, Data: code}, s.language, Value{})
}

func (s *script) load(c call) Value {
	return s.runFile(c, c.arg(len(c.args)-min(len(c.args), 1)), s.language)
}

func (s *script) require(c call) Value {
	name := c.arg(0)
	if linked, ok := s.linkedModule(name.Text); ok {
		return linked
	} else if name.Known() && name.Has(Decoded) {
		s.emit(Effect{Op: Eval, Name: c.name, Span: c.span, Data: name})
	}
	if strings.HasPrefix(name.Text, "http") && strings.Contains(name.Text, "://") {
		code := s.send(Effect{Name: c.name, Span: c.span, Target: name})
		if Address(name.Text).Class() == hosts.Shared { // a module from a CDN is a dependency like any other
			return unknown(c.span)
		}
		return s.eval(Effect{Name: c.name, Span: c.span, Data: code}, s.language, Value{})
	} else if _, ok := s.written(name); ok && !strings.HasSuffix(name.Text, ".json") {
		return s.runFile(c, name, s.language)
	}
	if file := (Value{Text: name.Text + ".py"}); s.language == syntax.Python {
		s.runFile(c, file, s.language)
	}
	return module(name.Text)
}

func (s *script) deserialize(c call) Value {
	if c.name != "yaml.load" || s.language == syntax.Python && len(c.args) == 1 {
		s.emit(Effect{Op: Deserialize, Name: c.name, Span: c.span, Data: c.arg(0)})
	}
	return derived(c.span, c.arg(0))
}
