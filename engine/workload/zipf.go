package workload

import (
	"fmt"
	"math"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// The range of exponents that pgbench's random_zipfian accepts. A plan also takes any smaller one above 0.
const (
	MinZipfExponent = 1.001
	MaxZipfExponent = 1000
)

func checkExponent(exponent float64) error {
	if exponent > 0 && exponent <= MaxZipfExponent {
		return nil
	}
	return fmt.Errorf("the Zipf exponent is %g; use one above 0 and at most %d", exponent, MaxZipfExponent)
}

// zipfian draws rank x of n with probability proportional to x^−s.
type zipfian struct {
	isSteep bool // pgbench accepts the exponent
	steep   steepZipfian
	shallow shallowZipfian
}

func newZipfian(n int64, exponent float64) zipfian {
	if exponent < MinZipfExponent {
		return zipfian{shallow: newShallowZipfian(n, exponent)}
	}
	shape := exponent - 1
	return zipfian{isSteep: true, steep: steepZipfian{float64(n), shape, pow(2, shape), pow(float64(n+1), -shape)}}
}

// draw returns a rank counted from 0.
func (z *zipfian) draw(random *rng.Source) int64 {
	if z.isSteep {
		return z.steep.draw(random)
	}
	return z.shallow.draw(random)
}

// steepZipfian is Devroye's rejection method, which pgbench uses. It needs s > 1.
type steepZipfian struct {
	n      float64
	shape  float64 // s − 1
	bound  float64 // 2^(s − 1)
	lowest float64 // a smaller u gives a rank past n
}

func (z *steepZipfian) draw(random *rng.Source) int64 {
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

// shallowZipfian is the rejection-inversion method of Hörmann and Derflinger, 1996, which is
// exact for every s > 0. It picks a point of the area under x^−s. Rank k owns the strip from
// k − ½ to k + ½, which is a little larger than k^−s, and keeps only that much of it.
type shallowZipfian struct {
	n, exponent float64
	from, width float64 // of the area
	surely      float64 // a point that is no further below its rank than this needs no test
}

func newShallowZipfian(n int64, exponent float64) shallowZipfian {
	z := shallowZipfian{n: float64(n), exponent: exponent}
	z.from = z.keptFrom(1)
	z.width = z.areaTo(z.n+0.5) - z.from
	z.surely = 2 - z.pointAt(z.keptFrom(2))
	return z
}

// areaTo is the integral of t^−s from 1 to x.
func (z *shallowZipfian) areaTo(x float64) float64 {
	lnX := ln(x)
	return float64(lnX * expm1Over(float64((1-z.exponent)*lnX)))
}

// pointAt is the inverse of areaTo.
func (z *shallowZipfian) pointAt(area float64) float64 {
	return exp(float64(area * log1pOver(float64((1-z.exponent)*area))))
}

// keptFrom is where the part of a rank's strip that it keeps begins.
func (z *shallowZipfian) keptFrom(rank float64) float64 {
	return z.areaTo(rank+0.5) - pow(rank, -z.exponent)
}

func (z *shallowZipfian) draw(random *rng.Source) int64 {
	for {
		area := z.from + float64(random.Float64()*z.width)
		x := z.pointAt(area)
		rank := min(max(math.Floor(x+0.5), 1), z.n)
		if rank-x <= z.surely || area >= z.keptFrom(rank) {
			return int64(rank) - 1
		}
	}
}
