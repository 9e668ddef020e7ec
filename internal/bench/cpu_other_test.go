//go:build !unix

package bench

import "time"

// cpuTime is wall time where there is no getrusage.
func cpuTime(f func()) time.Duration { return timed(f) }
