package engine

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFastDivisionAgreesWithTheProcessor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edges := rapid.SampledFrom([]uint32{1, 2, 3, 1 << 16, 1<<16 + 1, MaxBuffers - 1})
		by := rapid.OneOf(rapid.Uint32Range(1, MaxBuffers), edges).Draw(t, "by")
		n, d := rapid.Uint64().Draw(t, "n"), uint64(by)
		for _, n := range []uint64{n, n / d * d, n/d*d - 1, 0, math.MaxUint64, math.MaxUint64 / d * d} {
			if quotient, remainder := newDivisor(by).divide(n); quotient != n/d || remainder != n%d {
				t.Fatalf("%d / %d gives %d and %d", n, by, quotient, remainder)
			}
		}
	})
}

// BenchmarkDivision times a chain in which each remainder waits for the last, as a sweep's does.
func BenchmarkDivision(b *testing.B) {
	d := newDivisor(1_000_003)
	for name, chain := range map[string]func(uint64) uint64{
		"fast": func(n uint64) uint64 {
			for range 1000 {
				_, remainder := d.divide(n)
				n += remainder
			}
			return n
		},
		"remainder": func(n uint64) uint64 {
			for range 1000 {
				n += n % d.by
			}
			return n
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				chain(1 << 50)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/1000, "ns/op")
		})
	}
}
