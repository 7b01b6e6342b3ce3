//go:build !(linux || darwin || freebsd)

package analyzer

import "time"

var started = time.Now()

// threadTime goes by the wall clock here, and allows for a processor that is shared.
func threadTime() time.Duration { return time.Since(started) / 2 }
