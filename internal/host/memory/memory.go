// Package memory refuses an allocation that the machine cannot hold, before it is made.
package memory

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Fits reports whether so many bytes are to be had.
func Fits(needed int64) bool { return Within(needed) == needed }

// Within is as many of some bytes as are to be had. Asking the system takes a fraction of a millisecond.
func Within(wanted int64) int64 {
	if have := available(); have > 0 {
		return min(wanted, have)
	}
	return wanted
}

// Check fails if pools of so many buffers, needing so many bytes in all, do not fit.
func Check(buffers int, needed int64) error {
	if Fits(needed) {
		return nil
	}
	have := available()
	fits := int64(float64(buffers) * float64(have) / float64(needed) * 0.9)
	return badinput.Errorf("buffers=%d is too large for memory: it needs %s and %s is available; set buffers to %d or fewer",
		buffers, size(needed), size(have), fits)
}

func size(bytes int64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%d MB", bytes>>20)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/(1<<30))
}

// Large makes an array that will be read at random. Where it can, it asks for huge
// pages, without which each such read also misses the TLB.
func Large[T any](n int) []T {
	each := int(unsafe.Sizeof(*new(T)))
	if runtime.GOOS != "linux" || n*each < hugePage/4 {
		return make([]T, n)
	}
	array := make([]T, n+2*hugePage/each)
	array = array[int(-uintptr(unsafe.Pointer(&array[0]))%hugePage)/each:]
	adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), (n*each+hugePage-1)/hugePage*hugePage))
	return array[:n:n]
}

const hugePage = 2 << 20
