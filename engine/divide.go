package engine

import "math/bits"

// divisor divides by a fixed number with a multiplication and
// shifts, by the method of Granlund and Montgomery (1994).
type divisor struct {
	by, multiplier uint64
	halve, shift   uint8 // both are 0 in a division by 1
}

func newDivisor(by uint32) divisor {
	width := bits.Len32(by - 1)
	multiplier, _ := bits.Div64(1<<width-uint64(by), 0, uint64(by))
	return divisor{uint64(by), multiplier + 1, uint8(min(width, 1)), uint8(max(width-1, 0))}
}

func (d divisor) divide(n uint64) (quotient, remainder uint64) {
	high, _ := bits.Mul64(d.multiplier, n)
	quotient = (high + (n-high)>>(d.halve&1)) >> (d.shift & 63)
	return quotient, n - quotient*d.by
}
