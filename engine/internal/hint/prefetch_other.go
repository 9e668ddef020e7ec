//go:build !amd64 && !arm64

package hint

import "unsafe"

func prefetch(unsafe.Pointer) {}
