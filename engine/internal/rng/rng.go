// Package rng is xoroshiro128**, by Blackman and Vigna, seeded as PostgreSQL's
// pg_prng seeds it. Only this generator gives pgbench's permute().
package rng

import "math/bits"

// Source is one stream of random numbers.
type Source struct{ s0, s1 uint64 }

const golden = 0x9e3779b97f4a7c15

// New seeds a stream.
func New(seed uint64) Source {
	return Source{scramble(seed + golden), scramble(seed + golden + golden)}
}

// Derive makes the seed of an independent stream from a seed and a path to it.
func Derive(seed uint64, path ...int) uint64 {
	for _, part := range path {
		seed = scramble(seed+golden) ^ uint64(part)
	}
	return scramble(seed)
}

// scramble is the output function of splitmix64.
func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 draws 64 bits.
func (r *Source) Uint64() uint64 {
	s0, sx := r.s0, r.s0^r.s1
	r.s0 = bits.RotateLeft64(s0, 24) ^ sx ^ sx<<16
	r.s1 = bits.RotateLeft64(sx, 37)
	return bits.RotateLeft64(s0*5, 7) * 9
}

// Below draws from 0 to n−1, with a bias of less than n/2⁶⁴.
func (r *Source) Below(n int64) int64 {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int64(high)
}

// Float64 draws from [0, 1).
func (r *Source) Float64() float64 { return float64(float64(r.Uint64()>>11) / (1 << 53)) }
