// Package flow reads commands and programs without running them, and reports
// what they would do: the programs they start, the files they read and write,
// what they send and what they evaluate. Every language is reduced to the same
// Values and Effects, so a rule is written once.
//
// It judges nothing. Whether an Effect is a fault is for the rules to say.
package flow

import (
	"slices"

	"github.com/skill-ls/skill-ls/analyzer/syntax"
)

// A Span is a byte range of the file that was read.
type Span = syntax.Span

// An Op is a kind of Effect.
type Op uint8

// The operations, with the fields of an Effect that each fills.
const (
	Run         Op = iota // Name is started with Args, and Data as its input
	Eval                  // Name runs Data as code, from the file Target if it was saved
	Shell                 // Name hands Data, a command line, to a shell
	Deserialize           // Name turns Data into objects, which can run code
	Query                 // Data is run as SQL
	Send                  // Target is contacted with Data, and Auth in the headers (with a Text only if it may be a login)
	Attach                // a shell is handed to whoever is at Target
	Read                  // the file Target is read
	Write                 // Data is written to the file Target
	Delete                // Target is removed with all that it holds
	Assign                // the environment variable Name is set to Data
	Getenv                // the variable Name is read; "*" stands for all of them
	Unasked               // Data runs without being asked for; Name says when
	opCount
)

// Backup is the Name of a Read that only copies a file to a longer name beside it.
const Backup = "backup"

// A Mode says how near a piece of code is to being run.
type Mode uint8

// The modes, nearest first.
const (
	Automatic Mode = iota // it runs without being asked for: a hook, an install script
	Script                // it runs as it stands
	Block                 // a fence, or a value in a data file
	Inline                // a code span
	Prose                 // bare words in a sentence
	Record                // bare words in a table, or in a fence of output or data
	Literal               // a string that its program was not seen to run
	Comment
)

func (m Mode) String() string {
	return [...]string{
		"runs unasked", "script", "code block", "code span", "sentence", "table or output", "idle string", "comment",
	}[m]
}

// An Effect is one thing that code does.
type Effect struct {
	Op     Op
	Mode   Mode
	Span   Span // for Eval and Send in a shell, the whole pipeline
	Name   string
	Args   []Value
	Target Value
	Data   Value
	Auth   Value

	Command bool // a command does it, not a call in a program
	Active  bool // for Write: Data is itself code that connects or evaluates
}

func (e *Effect) equal(other *Effect) bool {
	isSameStep := e.Op == other.Op && e.Mode == other.Mode && e.Span == other.Span && e.Name == other.Name
	if !isSameStep || e.Command != other.Command || e.Active != other.Active {
		return false
	}
	return slices.EqualFunc(e.Args, other.Args, Value.equal) &&
		e.Target.equal(other.Target) && e.Data.equal(other.Data) && e.Auth.equal(other.Auth)
}

// A Source is a kind of place that data comes from.
type Source uint16

// The sources. They are bits, so that several can be asked for at once.
const (
	SecretFile  Source = 1 << iota
	SecretValue        // a secret in a variable, or printed by a tool
	Environment        // all variables at once
	Personal           // the user's documents, clipboard, screen or keystrokes
	Machine            // facts that identify the machine or its user
	File               // any other file
	Download
	Socket
	Decoded
	Encrypted
	Request // what a client sends to a server that the code runs
	Input   // an argument, a parameter or standard input
	Cut     // a limit has dropped a part of it
	CutKey  // a limit has dropped one of the keys in it
)
