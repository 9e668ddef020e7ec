package engine

import (
	"math"
	"math/bits"
)

const (
	octaveBits = 4 // 16 bins for each doubling
	topOctave  = 32
)

// histogram counts positive values in bins whose width grows with the value.
type histogram struct {
	count, max int64
	bins       [(topOctave + 1) << octaveBits]int64
}

func binOf(value int64) int {
	octave := min(max(bits.Len64(uint64(value))-octaveBits-1, 0), topOctave-1)
	return octave<<octaveBits + int(min(value>>octave, 2<<octaveBits-1))
}

// binTop is the largest value that falls in a bin.
func binTop(bin int) int64 {
	octave := max(bin>>octaveBits-1, 0)
	return int64(bin-octave<<octaveBits+1)<<octave - 1
}

func (h *histogram) add(value int64) {
	h.count++
	h.max = max(h.max, value)
	h.bins[binOf(value)]++
}

func (h *histogram) merge(other *histogram) {
	h.count += other.count
	h.max = max(h.max, other.max)
	for bin, n := range other.bins[:binOf(other.max)+1] {
		h.bins[bin] += n
	}
}

func (h *histogram) quantile(q float64) int64 {
	left := int64(math.Ceil(q * float64(h.count)))
	for bin, n := range h.bins[:binOf(h.max)] {
		left -= n
		if left <= 0 {
			return binTop(bin)
		}
	}
	return h.max
}
