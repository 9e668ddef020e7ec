package workload

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// chiSquared says by how many standard deviations some counts fit their weights worse than chance
// would have them. It uses the approximation of Wilson and Hilferty.
func chiSquared(counts, weights []float64) float64 {
	var draws, total, sum float64
	for i := range counts {
		draws += counts[i]
		total += weights[i]
	}
	for i, count := range counts {
		want := draws * weights[i] / total
		sum += (count - want) * (count - want) / want
	}
	freedom := float64(len(counts) - 1)
	variance := 2 / (9 * freedom)
	return (math.Cbrt(sum/freedom) - (1 - variance)) / math.Sqrt(variance)
}

// Each law is written from its definition, with package math. The keys are drawn by a backend, from
// a table with a row on each page. Each test must also refuse a law that is a little off.
func TestEachDistributionFollowsItsLaw(t *testing.T) {
	const n, draws, step = 60, 150_000, 2500
	type law func(key float64) float64
	zipf := func(s float64) law { return func(key float64) float64 { return math.Pow(key+1, -s) } }
	latest := func(s float64) law { return func(key float64) float64 { return math.Pow(n-key, -s) } }
	normal := func(cut float64) law {
		below := func(key float64) float64 { return math.Erf(cut * (2*key/n - 1) / math.Sqrt2) }
		return func(key float64) float64 { return below(key+1) - below(key) }
	}
	decay := func(rate float64) law { return func(key float64) float64 { return math.Exp(-rate * key / n) } }
	hot := func(first, share float64) law {
		return func(key float64) float64 {
			if key >= first && key < first+6 {
				return share / 6
			}
			return (1 - share) / (n - 6)
		}
	}
	for _, c := range []struct {
		keys         Keys
		right, wrong law
	}{
		{Keys{}, zipf(0), zipf(0.05)},
		{Keys{Distribution: ZipfKeys, Exponent: 1e-9}, zipf(0), zipf(0.05)},
		{Keys{Distribution: ZipfKeys, Exponent: 0.5}, zipf(0.5), zipf(0.54)},
		{Keys{Distribution: ZipfKeys, Exponent: 0.99}, zipf(0.99), zipf(1.03)},
		{Keys{Distribution: ZipfKeys, Exponent: 1}, zipf(1), zipf(0.96)},
		{Keys{Distribution: ZipfKeys, Exponent: 1.0009}, zipf(1.0009), zipf(1.04)},
		{Keys{Distribution: ZipfKeys, Exponent: 1.5}, zipf(1.5), zipf(1.54)},
		{Keys{Distribution: LatestKeys, Exponent: 0.99}, latest(0.99), latest(1.03)},
		{Keys{Distribution: GaussianKeys, Parameter: 2}, normal(2), normal(2.1)},
		{Keys{Distribution: GaussianKeys, Parameter: 3.5}, normal(3.5), normal(3.4)},
		{Keys{Distribution: ExponentialKeys, Parameter: MinExponentialParameter}, decay(0), decay(0.15)},
		{Keys{Distribution: ExponentialKeys, Parameter: 5}, decay(5), decay(5.2)},
		{Keys{Distribution: HotSetKeys, HotRows: 0.1, HotShare: 0.8}, hot(0, 0.8), hot(0, 0.82)},
		{Keys{Distribution: HotSetKeys, HotRows: 0.1, HotShare: 0.8, MoveEvery: 1000}, hot(12, 0.8), hot(6, 0.8)},
		{Keys{Distribution: HotSetKeys, HotRows: 0.1, HotShare: 0.8, MoveEvery: 200}, hot(12, 0.8), hot(0, 0.8)}, // It has wrapped.
	} {
		client := clientOf(t, Table{Name: "t", Pages: n, Rows: n}, Query{Table: "t", Does: Reads, Keys: c.keys})
		counts, right, wrong := make([]float64, n), make([]float64, n), make([]float64, n)
		for range draws {
			counts[client.Next(step).Page.Block()]++
		}
		for key := range n {
			right[key], wrong[key] = c.right(float64(key)), c.wrong(float64(key))
		}
		if fit, misfit := chiSquared(counts, right), chiSquared(counts, wrong); !(fit < 3.5 && misfit > 5) {
			t.Errorf("%+v is %.1f deviations from its own law, and %.1f from a wrong one", c.keys, fit, misfit)
		}
	}
}

// The ranks are counted by their number of digits, against the sum of the law's terms.
func TestShallowZipfHoldsOverAMillionRows(t *testing.T) {
	const n, draws = 999_999, 100_000
	for _, exponent := range []float64{0.3, 0.99} {
		counts, weights := make([]float64, 6), make([]float64, 6)
		digits := func(rank int64) int { return int(math.Log10(float64(rank) + 0.5)) }
		for rank := int64(1); rank <= n; rank++ {
			weights[digits(rank)] += math.Pow(float64(rank), -exponent)
		}
		z, random := newZipfian(n, exponent), rng.New(3)
		for range draws {
			counts[digits(z.draw(&random)+1)]++
		}
		if fit := chiSquared(counts, weights); !(fit < 3.5) {
			t.Errorf("s = %v is %.1f deviations from its law: %v", exponent, fit, counts)
		}
	}
}

func TestPortableFunctionsAgreeWithPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-0.9, 30).Filter(func(x float64) bool { return math.Abs(x) > 1e-200 }).Draw(t, "x")
		for name, pair := range map[string][2]float64{
			"exp":       {exp(x), math.Exp(x)},
			"ln":        {ln(x + 2), math.Log(x + 2)},
			"expm1Over": {expm1Over(x), math.Expm1(x) / x},
			"log1pOver": {log1pOver(x), math.Log1p(x) / x},
		} {
			if !(math.Abs(pair[0]/pair[1]-1) < 1e-12) {
				t.Fatalf("%s gives %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

func BenchmarkKeys(b *testing.B) {
	for name, keys := range map[string]Keys{
		"uniform":     {},
		"zipf-0.99":   {Distribution: ZipfKeys, Exponent: 0.99},
		"zipf-1.2":    {Distribution: ZipfKeys, Exponent: 1.2},
		"gaussian":    {Distribution: GaussianKeys, Parameter: 3},
		"exponential": {Distribution: ExponentialKeys, Parameter: 5},
	} {
		b.Run(name, func(b *testing.B) {
			client := clientOf(b, Table{Name: "t", Pages: 100_000, Indexes: []Index{{Name: "i"}}}, Query{Table: "t", Does: Reads, Keys: keys})
			b.ReportAllocs()
			for b.Loop() {
				client.Next(0)
			}
		})
	}
}
