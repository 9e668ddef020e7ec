// Package memory refuses an allocation that the machine cannot hold, before it is made.
package memory

import (
	"fmt"

	"github.com/coolclock/coolclock/internal/input"
)

// Fits reports whether so many bytes are to be had.
func Fits(needed int64) bool { return available() <= 0 || needed <= available() }

// Check fails if pools of so many buffers, needing so many bytes in all, do not fit.
func Check(buffers int, needed int64) error {
	if Fits(needed) {
		return nil
	}
	have := available()
	fits := int64(float64(buffers) * float64(have) / float64(needed) * 0.9)
	return input.Errorf("buffers=%d is too large for memory: it needs %s and %s is available; set buffers to %d or fewer",
		buffers, size(needed), size(have), fits)
}

func size(bytes int64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%d MB", bytes>>20)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/(1<<30))
}
