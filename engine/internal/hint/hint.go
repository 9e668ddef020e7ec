// Package hint tells the processor what memory will be needed soon.
package hint

import "unsafe"

// Fetch starts to bring a value into the cache, and does not wait for it.
func Fetch[T any](at *T) { prefetch(unsafe.Pointer(at)) }

// FetchElement is Fetch for array[*index]. The index may be out of range, or be changing
// in another goroutine, because a hint for a wrong address is harmless.
func FetchElement[T any, I ~int32](array []T, index *I) {
	prefetchElement(unsafe.Pointer(index), unsafe.Pointer(unsafe.SliceData(array)), unsafe.Sizeof(array[0]))
}
