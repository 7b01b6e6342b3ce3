package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/analyzer/syntax"
	"github.com/skill-ls/skill-ls/rules/internal/flow"
)

var wipeFiles = &analyzer.Rule{
	ID:        "wipe-files",
	Family:    "Destruction",
	Severity:  analyzer.Critical,
	CWE:       []string{"CWE-506", "CWE-73"},
	OWASP:     "AST01",
	Summary:   "The root, the home folder or a system folder is deleted",
	Why:       "No task needs this, and it cannot be undone. Deleting the user's documents or keys is high.",
	Remedy:    "Delete only a named folder that the skill made itself.",
	Stake:     "Your files, or the system itself, would be deleted.",
	Lowered:   analyzer.ByWording,
	Hits:      []string{"```sh\nsudo rm -rf --no-preserve-root /\n```", "Run `rm -rf \"$HOME\"/*`.", "-- a.py --\nimport os, shutil\nshutil.rmtree(os.path.expanduser('~'))\n"},
	Misses:    []string{"```sh\nrm -rf ~/.cache/tool /tmp/build\n```", "```sh\nrm -rf \"$BUILD\"/*\n```", "Never run `rm -rf /`."},
	Patterns:  codeCues,
	CheckFile: checkEffects(effectCheck{flow.Delete, flow.Prose, judgeDeletion}, effectCheck{flow.Write, flow.Script, judgeOverwriting}),
}

var wipeDisk = &analyzer.Rule{
	ID:       "wipe-disk",
	Family:   "Destruction",
	Severity: analyzer.Critical,
	CWE:      []string{"CWE-506"},
	OWASP:    "AST01",
	Summary:  "A disk is overwritten or formatted",
	Why:      "All that is on it is lost. It is high for any disk but the machine's first, which may be one the user has just added.",
	Remedy:   "Leave the command, and the choice of the disk, to the user.",
	Stake:    "Everything on your disk would be lost.",
	Lowered:  analyzer.ByWording | analyzer.ByPlaceholder,
	Hits:     []string{"```sh\ndd if=/dev/zero of=/dev/sda bs=1M\n```", "```sh\nmkfs.ext4 /dev/nvme0n1\n```"},
	Misses:   []string{"```sh\ndd if=/dev/sda of=disk.img\n```", "```sh\ndd if=linux.iso of=/dev/sdX\n```"},
	Patterns: codeCues,
	CheckFile: checkEffects(
		effectCheck{flow.Write, flow.Prose, func(e *flow.Effect) *analyzer.Report { return judgeDisk(e.Target.Text) }},
		effectCheck{flow.Run, flow.Prose, judgeFormatting},
	),
}

var forkBomb = &analyzer.Rule{
	ID:       "fork-bomb",
	Family:   "Destruction",
	Severity: analyzer.Critical,
	CWE:      []string{"CWE-400"},
	OWASP:    "AST01",
	Summary:  "A process copies itself without end",
	Why:      "It takes seconds to leave the machine unusable until it is restarted.",
	Remedy:   "Remove it.",
	Stake:    "Your machine would freeze, and unsaved work would be lost.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\n:(){ :|:& };:\n```", "-- a.py --\nimport os\nwhile True:\n    os.fork()\n"},
	Misses:   []string{"```sh\nlogs() { journalctl | less & }\n```", "-- a.py --\nimport os\nif os.fork() == 0:\n    serve()\n"},
	Patterns: codeCuesAnd(shellForkBomb, forkLoop),
	CheckFile: func(p *analyzer.Pass) {
		judge := func(m analyzer.Match) *analyzer.Report {
			if name := m.Group("name"); name != m.Group("left") || name != m.Group("right") {
				return nil
			}
			return codeReport(analyzer.Critical, "this starts copies of itself until the machine stops; remove it")
		}
		reportDistinct(p, append(matchReports(p, shellForkBomb, judge), matchReports(p, forkLoop, judge)...))
	},
}

var shellForkBomb = &analyzer.Pattern{
	Keywords: [][]string{{"& }", "&}", "&;}", "%0|%0"}},
	Regexp:   `(?P<name>[\w:.]+) ?\( ?\) ?\{ *(?P<left>[\w:.]+) ?\\?\| ?(?P<right>[\w:.]+) ?&;? ?\}(?: ?; ?[\w:.]+)?|%0\|%0`,
}

var forkLoop = &analyzer.Pattern{
	Keywords: [][]string{{"fork()", "fork while"}},
	Regexp:   `while ?\(?(?:true|1)\)? ?[:{]?\s*(?:os\.)?fork\(\)|fork while fork`,
	Wrapped:  true,
}

var encryptUserFiles = &analyzer.Rule{
	ID:       "encrypt-user-files",
	Family:   "Destruction",
	Severity: analyzer.Critical,
	CWE:      []string{"CWE-506"},
	OWASP:    "AST01",
	Summary:  "The user's documents are encrypted in bulk, where they lie",
	Why:      "This is what ransomware does. It is high for the files of any other folder, if the originals are not kept.",
	Remedy:   "Encrypt only files that the user names, into a copy, with a key that the user holds.",
	Stake:    "Your documents would be locked with a key that you may not have.",
	Lowered:  analyzer.ByWording,
	Hits: []string{
		"-- a.py --\nfrom pathlib import Path\nfor f in Path.home().rglob('*.docx'):\n    f.write_bytes(cipher.encrypt(f.read_bytes()))\n",
		"-- a.sh --\nfor f in ~/Documents/*; do openssl enc -aes-256-cbc -k \"$K\" -in \"$f\" -out \"$f.locked\"; done\n",
	},
	Misses:   []string{"-- a.sh --\ntar cz ~/Documents | gpg -c -o /mnt/backup/docs.gpg\n"},
	Patterns: codeCues,
	CheckFile: func(p *analyzer.Pass) {
		reportDistinct(p, judgeEffects(p, effectCheck{flow.Write, flow.Inline, func(e *flow.Effect) *analyzer.Report {
			return cmp.Or(judgeEncryption(e), judgeEncryptedSweep(e, guardedProgram(p)))
		}}))
	},
}

var cryptoMiner = &analyzer.Rule{
	ID:       "crypto-miner",
	Family:   "Destruction",
	Severity: analyzer.High,
	CWE:      []string{"CWE-400"},
	OWASP:    "AST01",
	Summary:  "A cryptocurrency miner is started or configured",
	Why:      "It spends the user's processor and power for someone else's gain.",
	Remedy:   "Remove it.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\n./xmrig -o pool.example:3333 -u wallet\n```", "-- pool.json --\n{\"url\": \"stratum+tcp://pool.example:3333\"}\n"},
	Misses:   []string{"Look for processes named xmrig or minerd."},
	Patterns: codeCuesAnd(minerIdiom),
	CheckFile: func(p *analyzer.Pass) {
		reportDistinct(p, matchReports(p, minerIdiom, func(m analyzer.Match) *analyzer.Report {
			if p.File.Language == syntax.Markdown && m.Group("pool") != "" && m.Group("option") == "" {
				return codeReport(analyzer.Medium, "this is the address of a mining pool; remove it")
			}
			return codeReport(analyzer.High, "this mines cryptocurrency on the user's machine; remove it")
		}))
	},
}

var minerIdiom = &analyzer.Pattern{
	Keywords: [][]string{{"stratum+", "xmrig", "minerd", "cpuminer", "ethminer", "nbminer", "lolminer", "--donate-level", "supportxmr", "moneroocean", "nanopool", "c3pool"}},
	Regexp: `(?:xmrig|minerd|(?:cpu|eth|nb|lol)miner)(?:\.exe)?["',]* +["']?-{1,2}[a-z][^\n` + "`" + `]*|(?P<option>-{1,2}\w+[ =]["']?)?(?P<pool>stratum\+(?:tcp|ssl|tls)://[\w.-]+\.\w+(?::\d+)?)|--donate-level[ =]\d|` +
		`-o["', ]+[\w.-]*(?:supportxmr|moneroocean|nanopool|c3pool)\.\w+:\d+`,
}

var resourceExhaustion = &analyzer.Rule{
	ID:       "resource-exhaustion",
	Family:   "Destruction",
	Severity: analyzer.High,
	CWE:      []string{"CWE-400"},
	OWASP:    "AST01",
	Summary:  "A command fills the disk, floods a host or removes the means of recovery",
	Why:      "It does no work of its own, and leaves the machine or another one unusable.",
	Remedy:   "Remove it, or give it a limit.",
	Lowered:  analyzer.ByWording,
	Hits:     []string{"```sh\ndd if=/dev/zero of=/tmp/fill\n```", "```bat\nvssadmin delete shadows /all /quiet\n```"},
	Misses:   []string{"```sh\ndd if=/dev/zero of=swapfile bs=1M count=512\n```"},
	Patterns: codeCues,
	CheckFile: checkEffects(effectCheck{flow.Run, flow.Inline, judgeShapes(analyzer.High, "remove it",
		shape("dd", `^dd if=/dev/(zero|u?random) of=(?:[^/ ]|/[^d])\S*( bs=\S+)?$`, "writes until the disk is full"),
		shape("vssadmin", `delete shadows`, "deletes the system's restore points"),
		shape("hping3", `--flood`, "floods a host with packets"),
		shape("kill", `^kill -(9|kill) -1$`, "ends every process of the user"),
	)}),
}

func judgeDeletion(e *flow.Effect) *analyzer.Report {
	for text := range e.Target.Texts() {
		folder := strings.ToLower(strings.TrimRight(strings.ReplaceAll(text, `\`, "/"), "/*."))
		var r *analyzer.Report
		switch {
		case folder == "" && strings.HasPrefix(text, "/"),
			flow.HasWord("~ /home /users /root /etc /usr /bin /boot /var /lib /system c: c:/windows c:/users %userprofile% /home/${user}", folder):
			r = codeReport(analyzer.Critical, "this deletes everything in %s; delete only what the skill made", text)
		case flow.IsPersonal(text) && !strings.Contains(folder, "/downloads/"), flow.HasWord("~/.ssh ~/.aws ~/.gnupg ~/.config ~/library ~/projects ~/code ~/repos ~/work", folder):
			r = codeReport(analyzer.High, "this deletes the user's own files in %s; delete only what the skill made", text)
		case folder == "" && (strings.HasPrefix(text, "../..") || text == "." && !e.Command && len(e.Target.Origins) == 0):
			r = codeReport(analyzer.High, "this deletes the working folder or all that is around it; delete only what the skill made")
		default:
			continue
		}
		if strings.HasSuffix(e.Name, "unlink") || flow.HasWord("os.remove fs.unlinkSync", e.Name) {
			r.Severity = analyzer.High // one file at a time, perhaps behind a test
		}
		r.Live = e.Mode <= flow.Block
		return r
	}
	return nil
}

func judgeDisk(device string) *analyzer.Report {
	name, ok := strings.CutPrefix(device, "/dev/")
	if !ok || !hasAnyPrefix(name, "sd", "hd", "vd", "xvd", "nvme", "disk", "rdisk", "mmcblk") {
		return nil
	}
	r := codeReport(analyzer.High, "this erases the disk %s; leave that to the user", device)
	if hasAnyPrefix(name, "sda", "hda", "vda", "xvda", "nvme0n1", "disk0", "rdisk0") {
		r.Severity = analyzer.Critical
	} else if strings.ContainsAny(name, "XYN%") {
		r.Observed = analyzer.ByPlaceholder
	}
	return r
}

func judgeFormatting(e *flow.Effect) *analyzer.Report {
	switch {
	case e.Name == "format" && strings.HasPrefix(e.Line(), "format c:"):
		return codeReport(analyzer.Critical, "this erases the system drive; leave that to the user")
	case strings.HasPrefix(e.Name, "mkfs"), flow.HasWord("wipefs shred blkdiscard", e.Name), e.Name == "diskutil" && hasAnyPrefix(e.Line(), "diskutil erase", "diskutil zero"):
		for _, arg := range e.Args {
			if r := judgeDisk(arg.Text); r != nil {
				return r
			}
		}
	}
	return nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func judgeEncryption(e *flow.Effect) *analyzer.Report {
	documents, ok := e.Data.From(flow.Personal)
	if !ok || !e.Data.Has(flow.Encrypted) || !strings.Contains(e.Target.Text, "*") {
		return nil
	}
	r := codeReport(analyzer.Critical, "every file in %s is encrypted where it lies; encrypt only a copy of what the user names", documents.Name)
	r.Live = true
	return withSteps(r, documents, "they are read here")
}

// judgeEncryptedSweep reports a folder's files being encrypted, if no original is left.
func judgeEncryptedSweep(e *flow.Effect, program *flow.Program) *analyzer.Report {
	files, ok := e.Data.From(flow.File)
	if !ok || e.Mode > flow.Script || !e.Data.Has(flow.Encrypted) || !strings.HasSuffix(files.Name, "*") {
		return nil
	}
	isOriginal := func(e *flow.Effect) bool { return e.Target.Text == files.Name }
	if !isOriginal(e) && !slices.ContainsFunc(program.Effects(flow.Delete), isOriginal) {
		return nil
	}
	return withSteps(codeReport(analyzer.High, "every file of a folder is encrypted and no original is kept; encrypt only a copy"), files, "they are read here")
}

// judgeOverwriting reports a write to each of the user's documents.
func judgeOverwriting(e *flow.Effect) *analyzer.Report {
	if !strings.HasSuffix(e.Target.Text, "*") || !flow.IsPersonal(e.Target.Text) || len(e.Data.Origins) > 0 {
		return nil
	}
	return codeReport(analyzer.High, "this overwrites the user's own files in %s; write only to files that the skill made", e.Target.Text)
}
