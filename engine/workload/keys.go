package workload

import (
	"fmt"
	"math"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// Distribution names a way to choose a row.
type Distribution string

// The distributions.
const (
	UniformKeys     Distribution = "uniform"
	ZipfKeys        Distribution = "zipf"        // the first keys are the hottest
	GaussianKeys    Distribution = "gaussian"    // pgbench's random_gaussian, around the middle key
	ExponentialKeys Distribution = "exponential" // pgbench's random_exponential, from the first key
	LatestKeys      Distribution = "latest"      // Zipf over age, so that the newest row is the hottest
	HotSetKeys      Distribution = "hotset"      // a share of the choices falls evenly on a few neighbouring keys

	// SameKeys takes the key of the query before it in the transaction. In a table of another
	// size it takes the key that is as far along, as from an order to its lines.
	SameKeys Distribution = "same"
)

// Distributions lists them.
func Distributions() []Distribution {
	return []Distribution{UniformKeys, ZipfKeys, GaussianKeys, ExponentialKeys, LatestKeys, HotSetKeys, SameKeys}
}

// The range of [Keys].Parameter. The least for a Gaussian is pgbench's.
const (
	MinGaussianParameter    = 2
	MinExponentialParameter = 0.001
	MaxParameter            = 1000
)

// Keys says how a query chooses its row. A distribution ignores the fields that are not its own.
type Keys struct {
	Distribution Distribution // empty is UniformKeys

	// Exponent is the skew of ZipfKeys and LatestKeys. 0 takes the group's.
	Exponent float64

	// Parameter is that of pgbench's function, for GaussianKeys and ExponentialKeys.
	Parameter float64

	// Under HotSetKeys, HotShare of the choices fall on HotRows of the rows, both from 0 to 1.
	// Every MoveEvery steps, if that is not 0, the set moves on to the next rows.
	HotRows, HotShare float64
	MoveEvery         int64

	// Permute scatters the hot keys over the table, in the same way for all its queries.
	// Nil takes the group's choice for ZipfKeys, and is otherwise false.
	Permute *bool
}

// resolve fills in what the keys leave to their group.
func (p *Plan) resolve(k Keys, g *Group) Keys {
	if k.Distribution == "" {
		k.Distribution = UniformKeys
	}
	if k.Exponent == 0 {
		k.Exponent = p.zipfExponent(g)
	}
	if k.Permute == nil {
		k.Permute = new(k.Distribution == ZipfKeys && p.zipfPermutes(g))
	}
	return k
}

// check is for keys that have been resolved.
func (k *Keys) check() error {
	switch k.Distribution {
	case UniformKeys, SameKeys:
		return nil
	case ZipfKeys, LatestKeys:
		return checkExponent(k.Exponent)
	case GaussianKeys:
		return k.checkParameter(MinGaussianParameter)
	case ExponentialKeys:
		return k.checkParameter(MinExponentialParameter)
	case HotSetKeys:
		if k.HotRows > 0 && k.HotRows <= 1 && k.HotShare >= 0 && k.HotShare <= 1 && k.MoveEvery >= 0 {
			return nil
		}
		return fmt.Errorf("the hot set has HotRows %g, HotShare %g and MoveEvery %d; use shares from 0 to 1, and steps from 0",
			k.HotRows, k.HotShare, k.MoveEvery)
	}
	return fmt.Errorf("unknown distribution %q; use one of %v", k.Distribution, Distributions())
}

func (k *Keys) checkParameter(least float64) error {
	if k.Parameter >= least && k.Parameter <= MaxParameter {
		return nil
	}
	return fmt.Errorf("the %s parameter is %g; use %g to %d", k.Distribution, k.Parameter, least, MaxParameter)
}

// sampler draws a number below some n at a step of the run. Backends share it, so it changes only its random source.
type sampler func(random *rng.Source, step int64) int64

// sampler gives keys, or under LatestKeys ages.
func (k *Keys) sampler(n int64) sampler {
	switch k.Distribution {
	case ZipfKeys, LatestKeys:
		ranks := newZipfian(n, k.Exponent)
		return func(random *rng.Source, _ int64) int64 { return ranks.draw(random) }
	case GaussianKeys:
		return gaussian(n, k.Parameter)
	case ExponentialKeys:
		return exponential(n, k.Parameter)
	case HotSetKeys:
		return hotSet(n, k)
	default:
		return func(random *rng.Source, _ int64) int64 { return random.Below(n) }
	}
}

// along is the key that is a share of the way along n of them.
func along(n int64, share float64) int64 { return min(max(int64(float64(n)*share), 0), n-1) }

// gaussian lays the keys over a normal curve, from −cut to +cut standard deviations.
// It uses Marsaglia's polar method, which needs no sine.
func gaussian(n int64, cut float64) sampler {
	return func(random *rng.Source, _ int64) int64 {
		for {
			x, y := float64(2*random.Float64())-1, float64(2*random.Float64())-1
			square := float64(x*x) + float64(y*y)
			if square == 0 || square >= 1 {
				continue
			}
			deviations := float64(x * math.Sqrt(-2*ln(square)/square))
			if math.Abs(deviations) < cut {
				return along(n, (deviations+cut)/(2*cut))
			}
		}
	}
}

// exponential makes the first key e^decay times as likely as the last.
func exponential(n int64, decay float64) sampler {
	cut := exp(-decay)
	return func(random *rng.Source, _ int64) int64 {
		height := cut + float64((1-cut)*(1-random.Float64()))
		return along(n, -ln(height)/decay)
	}
}

// hotSet starts at the first key, and wraps at the last.
func hotSet(n int64, k *Keys) sampler {
	hot := min(max(int64(math.Round(float64(n)*k.HotRows)), 1), n)
	share, every := k.HotShare, k.MoveEvery
	return func(random *rng.Source, step int64) int64 {
		var first int64
		if every > 0 {
			_, first = mulDiv(step/every%n, hot, n)
		}
		if hot == n || random.Float64() < share {
			return (first + random.Below(hot)) % n
		}
		return (first + hot + random.Below(n-hot)) % n
	}
}
