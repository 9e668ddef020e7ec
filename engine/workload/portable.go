package workload

import "math"

// The functions of package math will not do for drawing keys: their last bits differ between
// processors, and a seed must give one run everywhere. These are good to about 14 digits. Each
// product that meets a sum is converted, which forbids a fused multiply-add.

var (
	// atanh(z)/z in powers of z², and e^x in powers of x, each from the highest power down.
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

// log2 is for x > 0.
func log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = float64(fraction*2), exponent-1
	}
	// ln f = 2 atanh z, with z = (f − 1)/(f + 1).
	z := (fraction - 1) / (fraction + 1)
	lnFraction := float64(2 * z * horner(atanhSeries[:], z*z))
	return float64(exponent) + float64(lnFraction*math.Log2E)
}

func exp2(x float64) float64 {
	whole := math.Floor(x + 0.5)
	return math.Ldexp(horner(expSeries[:], (x-whole)*math.Ln2), int(whole))
}

// pow is x^y for x > 0.
func pow(x, y float64) float64 { return exp2(float64(y * log2(x))) }

func ln(x float64) float64 { return float64(log2(x) * math.Ln2) }

func exp(x float64) float64 { return exp2(float64(x * math.Log2E)) }

// nearZero is how far from 0 the next two use a series, where their formulas would lose digits.
const nearZero = 0.25

// expm1Over is (e^t − 1)/t, and 1 at 0.
func expm1Over(t float64) float64 {
	if math.Abs(t) < nearZero {
		return horner(expSeries[:len(expSeries)-1], t)
	}
	return (exp(t) - 1) / t
}

// log1pOver is ln(1 + t)/t for t > −1, and 1 at 0.
func log1pOver(t float64) float64 {
	if math.Abs(t) < nearZero {
		z := t / (2 + t)
		return 2 * horner(atanhSeries[:], z*z) / (2 + t)
	}
	return ln(1+t) / t
}
