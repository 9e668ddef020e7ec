//go:build amd64 || arm64

package hint

import "unsafe"

//go:noescape
func prefetch(at unsafe.Pointer)

// Available reports whether hints do anything on this processor.
const Available = true

//go:noescape
func prefetchElement(index, array unsafe.Pointer, size uintptr)

//go:noescape
func prefetchPlaces(places *Place, count, offset int)
