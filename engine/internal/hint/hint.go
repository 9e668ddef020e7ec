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

// Place is where [PlaceBytes] of memory start. It keeps nothing alive, and it may be out of date.
type Place uintptr

// PlaceBytes is four cache lines.
const PlaceBytes = 256

// PlaceOf is where a value is now. The value may be on the stack, and stays there.
func PlaceOf[T any](at *T) Place { return Place(unsafe.Pointer(at)) }

// Places is a set that is fetched together. It fills one cache line.
type Places [8]Place

// Fetch starts to bring them all into the cache.
func (p *Places) Fetch() { prefetchPlaces(&p[0], len(p)) }
