//go:build amd64 || arm64

package hint

import "unsafe"

//go:noescape
func prefetch(at unsafe.Pointer)
