//go:build !linux && !js

package memory

import "github.com/pbnjay/memory"

// available is the installed memory, since these systems count their caches as used.
func available() int64 { return int64(memory.TotalMemory()) }
