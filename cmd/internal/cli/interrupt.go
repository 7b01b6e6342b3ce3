package cli

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/skill-ls/skill-ls/cmd/internal/atomicfile"
)

// dieCleanly lets a signal end the process at once, as it would anyway, but
// without leaving a temporary file. The caller defers stop.
func dieCleanly() (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		if s, ok := <-signals; ok {
			atomicfile.Abandon(func() {
				signal.Reset(s)
				// A shell ends its loop only if its child died of the signal.
				if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
					time.Sleep(time.Second)
				}
				os.Exit(exitError)
			})
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
