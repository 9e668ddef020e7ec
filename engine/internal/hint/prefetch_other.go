//go:build !amd64 && !arm64

package hint

import "unsafe"

func prefetch(unsafe.Pointer) {}

// Available reports whether hints do anything on this processor.
const Available = false

func prefetchElement(_, _ unsafe.Pointer, _ uintptr) {}

func prefetchPlaces(_ *Place, _, _ int) {}
