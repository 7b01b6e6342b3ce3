//go:build linux || darwin || freebsd

package analyzer

import (
	"time"

	"golang.org/x/sys/unix"
)

// threadTime is the processor time of this thread, to which the caller must be locked.
func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // without a clock, the count of work still holds
	return time.Duration(now.Nano())
}
