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

// Place is an address to fetch from. It keeps nothing alive, and it may be out of date.
type Place uintptr

// PlaceOf is where a value is now. The value may be on the stack, and stays there.
func PlaceOf[T any](at *T) Place { return Place(unsafe.Pointer(at)) }

// FetchAll is Fetch for a list, with one call.
func FetchAll(places []Place) {
	if len(places) > 0 {
		prefetchPlaces(&places[0], len(places), 0)
	}
}

// SpanBytes is the length of each of some [Spans].
const SpanBytes = 4 * cacheLine

const cacheLine = 64

// Spans are the starts of a few runs of memory that are needed together.
type Spans [8]Place

// Fetch starts to bring them all into the cache.
func (s *Spans) Fetch() {
	for offset := 0; offset < SpanBytes; offset += cacheLine {
		prefetchPlaces(&s[0], len(s), offset)
	}
}
