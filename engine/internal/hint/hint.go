// Package hint tells the processor what memory will be needed soon.
package hint

import "unsafe"

// Fetch starts to bring a value into the cache, and does not wait for it.
func Fetch[T any](at *T) { prefetch(unsafe.Pointer(at)) }
