package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/skill-ls/skill-ls/analyzer"
	"github.com/skill-ls/skill-ls/lsp/internal/rpc"
)

// How often open skills are compared with the disk. A client that watches files
// still misses some: those outside its workspace and, in Helix, all that it did
// not write itself.
const (
	pollInterval        = time.Second
	watchedPollInterval = 5 * time.Second
)

// A server is the state of one session. Only the goroutine in run touches it.
// A notification just records what changed; settle then does the work, so a
// burst of edits costs one analysis.
type server struct {
	host    Host
	version string
	client  *rpc.Peer
	log     *log.Logger

	phase    phase
	can      abilities
	watching bool // the client reports changes on disk
	poll     *time.Ticker
	settings settings
	roots    []string

	documents map[string]*document // the open files, by path
	skills    map[string]*skill    // by folder
	active    []*skill             // those that have a file open
	relocate  bool                 // a document may now belong to another skill
	index     index
	parked    []*jsonrpc2.Call // requests that wait for the index

	published map[string]publication // by path
	touched   map[string]bool        // paths whose diagnostics may differ from those published
	news      skillNews
	warned    map[string]bool
}

func (s *server) run(ctx context.Context, inbox *rpc.Inbox) error {
	s.poll = time.NewTicker(pollInterval)
	defer s.poll.Stop()
	for s.client.Err() == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-inbox.Ready():
			batch, end := inbox.Take()
			if exited := s.dispatch(batch); exited || errors.Is(end, io.EOF) {
				return s.exitStatus()
			}
			if end != nil {
				return fmt.Errorf("cannot read from the client: %w", end)
			}
		case report := <-s.index.reports:
			s.guard(report)
		case <-s.poll.C:
			s.guard(s.pollDisk)
		}
		if s.phase == running {
			s.guard(s.settle)
			s.advanceIndex(ctx)
		}
	}
	return fmt.Errorf("cannot write to the client: %w", s.client.Err())
}

// settle brings the results, and what the client shows, up to date.
func (s *server) settle() {
	if s.host.Outdated() {
		s.invalidate()
	}
	if s.relocate {
		s.locateDocuments()
	}
	// A plugin's analysis can put a skill before it out of date.
	isDue := func(sk *skill) bool { return sk.relist || len(sk.changed) > 0 }
	for i := slices.IndexFunc(s.active, isDue); i >= 0; i = slices.IndexFunc(s.active, isDue) {
		s.reanalyze(s.active[i])
	}
	s.checkDocuments()
	s.publish()
	s.announce()
}

// guard keeps a panic from ending the session, and reports whether work ended
// without one.
func (s *server) guard(work func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Printf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return true
}

// warn tells the user of a fault, once.
func (s *server) warn(message string) {
	if message != "" && !s.warned[message] {
		s.warned[message] = true
		s.show(protocol.MessageTypeWarning, message)
	}
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.client.Notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: unlinked(analyzer.Visible(message))})
}
