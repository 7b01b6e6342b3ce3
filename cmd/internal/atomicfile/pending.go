package atomicfile

import (
	"os"
	"sync"
)

// pending holds the files that must not outlive this process.
var pending = scratch{names: map[string]bool{}}

type scratch struct {
	mu    sync.Mutex
	names map[string]bool
}

func (s *scratch) add(name string, create func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := create()
	if err == nil {
		s.names[name] = true
	}
	return err
}

func (s *scratch) end(name string, dispose func(name string) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.names, name)
	return dispose(name)
}

func (s *scratch) remove(name string) error { return s.end(name, os.Remove) }

// Abandon removes the temporary files of all unfinished writes and calls exit.
// No write starts or ends meanwhile.
func Abandon(exit func()) {
	pending.mu.Lock()
	defer pending.mu.Unlock()
	for name := range pending.names {
		_ = os.Remove(name)
	}
	exit()
}
