package report

import (
	"bufio"
	"fmt"
	"time"

	"github.com/skill-ls/skill-ls/analyzer"
)

// ServerSchema is the version of the JSON format for MCP servers.
const ServerSchema = 1

// A Server is the report on one MCP server.
type Server struct {
	Schema         int       `json:"schema"`
	Tool           Tool      `json:"tool"`
	RulesVersion   int       `json:"rulesVersion"`
	ScoringVersion int       `json:"scoringVersion"`
	Path           string    `json:"path"`
	Commit         string    `json:"commit"`
	Date           time.Time `json:"date"`
	Definitions    string    `json:"definitionsHash"`

	Grade      string             `json:"grade"`
	Score      int                `json:"score"`
	Cap        string             `json:"cap,omitempty"`
	Categories map[string]float64 `json:"categories"`
	Weights    map[string]float64 `json:"weights"`
	Marks      []analyzer.Mark    `json:"marks"`

	Tools      []ServerTool    `json:"tools"`
	Findings   []ServerFinding `json:"findings"`
	NotChecked []NotChecked    `json:"notChecked"`
	Unread     []Omission      `json:"unread"`
	Skipped    []Omission      `json:"skipped"`

	Review     *ServerReview `json:"review,omitempty"`
	Publishing Publishing    `json:"publishing"`
	Stored     *StoredAudit  `json:"stored,omitempty"`

	Passed   bool     `json:"passed"`
	Failures []string `json:"failures,omitempty"`
}

// A ServerTool is one tool of a server.
type ServerTool struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Path        string            `json:"path"`
	Line        int               `json:"line"`
	Opaque      bool              `json:"opaque"`
	Parameters  []ServerParameter `json:"parameters"`
}

// A ServerParameter is one input of a tool.
type ServerParameter struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A ServerFinding is a Finding with what the server's score needs.
type ServerFinding struct {
	Finding
	Line        int     `json:"line"`
	Category    string  `json:"category"`
	Confidence  string  `json:"confidence"`
	Points      float64 `json:"points"` // what it cost its category
	Tool        string  `json:"tool,omitempty"`
	Dismissable bool    `json:"dismissable"`
	Dismissed   bool    `json:"dismissed"`
	Review      *Ruling `json:"review,omitempty"`
}

// A Ruling is what a reviewing model made of a finding.
type Ruling struct {
	Verdict string `json:"verdict"` // confirmed, dismissed or added
	Reason  string `json:"reason"`
	Note    string `json:"note,omitempty"`
}

// NotChecked names a rule that could not be applied, and why.
type NotChecked struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// A ServerReview sums up a model's review.
type ServerReview struct {
	Model     string   `json:"model"`
	Confirmed int      `json:"confirmed"`
	Dismissed int      `json:"dismissed"`
	Added     int      `json:"added"`
	Refused   []string `json:"refused"` // what the model asked for and was not allowed
	NotShown  []string `json:"notShown,omitempty"`
	Error     string   `json:"error,omitempty"`
}

// Publishing says what to mind before the report is made public.
type Publishing struct {
	NeedsApproval bool     `json:"needsApproval"`
	Reasons       []string `json:"reasons"`
	StaleAfter    string   `json:"staleAfter"`

	Public        bool           `json:"public"`
	Withheld      map[string]int `json:"withheld,omitempty"`      // by severity
	WithheldUntil string         `json:"withheldUntil,omitempty"` // empty if no notice was given
}

// A StoredAudit says whether an earlier report still holds.
type StoredAudit struct {
	Date    time.Time `json:"date"`
	Grade   string    `json:"grade"`
	Stale   bool      `json:"stale"`
	Reasons []string  `json:"reasons"`
}

// ForServer returns the format as it is written for a server, whose stand-in
// the Writer is then given. Formats that only list findings stay as they are.
func (f Format) ForServer(server *Server) Format {
	var write func(serverRenderer, *Skill)
	switch f.Name {
	case "text":
		write = serverRenderer.text
	case "markdown":
		write = serverRenderer.markdown
	case "json":
		write = func(r serverRenderer, _ *Skill) { fmt.Fprintln(r.out, encoded(server, "  ")) }
	case "jsonl":
		write = func(r serverRenderer, _ *Skill) { fmt.Fprintln(r.out, compact(server)) }
	case "github":
		f.start = func(out *bufio.Writer, o Options) renderer { return githubWith(out, o, serverOutcome) }
		return f
	default:
		return f
	}
	f.start = func(out *bufio.Writer, o Options) renderer { return serverRenderer{out, o, server, write} }
	return f
}

func serverOutcome(sum *Summary) string {
	if sum.Passed {
		return "the server passed"
	}
	return "the server failed"
}

type serverRenderer struct {
	out *bufio.Writer
	Options
	server *Server
	write  func(serverRenderer, *Skill)
}

func (r serverRenderer) skill(standIn *Skill) { r.write(r, standIn) }

func (serverRenderer) finish(*Summary) {}
