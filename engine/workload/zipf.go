package workload

import (
	"math"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// The range of exponents that pgbench's random_zipfian accepts.
const (
	MinZipfExponent = 1.001
	MaxZipfExponent = 1000
)

// zipfian draws rank x of n with probability proportional to x^−s, by Devroye's
// rejection method, as pgbench does.
type zipfian struct {
	n      float64
	shape  float64 // s − 1
	bound  float64 // 2^(s − 1)
	lowest float64 // a smaller u gives a rank past n
}

func newZipfian(n int64, exponent float64) zipfian {
	shape := exponent - 1
	return zipfian{float64(n), shape, pow(2, shape), pow(float64(n+1), -shape)}
}

// draw returns a rank counted from 0.
func (z *zipfian) draw(random *rng.Source) int64 {
	for {
		// pgbench draws u from all of (0, 1) and rejects ranks past n, which
		// near s = 1 is nearly every draw. The distribution is the same.
		u := 1 - float64(random.Float64()*(1-z.lowest))
		v := random.Float64()
		x := math.Floor(pow(u, -1/z.shape))
		t := pow(1+1/x, z.shape)
		if x >= 1 && x <= z.n && float64(v*x)*(t-1)/(z.bound-1) <= t/z.bound {
			return int64(x) - 1
		}
	}
}

// pow is x^y for x > 0, to about 14 digits. math.Pow will not do: its last bits
// differ between processors, and a seed must give one run everywhere. Each
// product here is converted, which forbids a fused multiply-add.
func pow(x, y float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = float64(fraction*2), exponent-1
	}
	// ln f = 2 atanh z, with z = (f − 1)/(f + 1).
	z := (fraction - 1) / (fraction + 1)
	lnFraction := float64(2 * z * horner(atanhSeries[:], z*z))
	log2 := float64(y * (float64(exponent) + float64(lnFraction*math.Log2E)))

	whole := math.Floor(log2 + 0.5)
	return math.Ldexp(horner(expSeries[:], (log2-whole)*math.Ln2), int(whole))
}

var (
	atanhSeries = [...]float64{1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1}
	expSeries   = [...]float64{
		1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040,
		1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
	}
)

func horner(coefficients []float64, x float64) (sum float64) {
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}
