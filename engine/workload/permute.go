package workload

import (
	"math/bits"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// permutation is pgbench's permute(v, size, seed), a bijection on 0…size−1.
// pgbench draws the same numbers on every call, so they are drawn once here.
type permutation struct {
	size, mask uint64
	width      int
	rounds     [6]permutationRound
}

type permutationRound struct {
	multiplier, xor [2]uint64 // for the low and the high end of the range
	offset          uint64
}

func newPermutation(size int64, seed uint64) *permutation {
	p := &permutation{size: uint64(size)}
	if size < 2 {
		return p
	}
	p.width = bits.Len64(p.size) - 1
	p.mask = 1<<p.width - 1
	random := rng.New(seed)
	for i := range p.rounds {
		r := &p.rounds[i]
		for end := range r.multiplier {
			r.multiplier[end] = random.Uint64()&p.mask | 1
			r.xor[end] = random.Uint64() & p.mask
		}
		for r.offset = p.size; r.offset >= p.size; {
			r.offset = random.Uint64() >> bits.LeadingZeros64(p.size-1)
		}
	}
	return p
}

func (p *permutation) at(value int64) int64 {
	if p.size < 2 {
		return 0
	}
	v, last := uint64(value), p.size-1
	for i := range p.rounds {
		r := &p.rounds[i]
		v = p.mix(v, r.multiplier[0], r.xor[0])
		v = last - p.mix(last-v, r.multiplier[1], r.xor[1])
		v += r.offset
		if v >= p.size {
			v -= p.size
		}
	}
	return int64(v)
}

// mix shuffles the values below the largest power of two that fits.
func (p *permutation) mix(v, multiplier, xor uint64) uint64 {
	if v > p.mask {
		return v
	}
	v = (v*multiplier ^ xor) & p.mask
	return v<<1&p.mask | v>>(p.width-1)
}
