package claims

import (
	"math"
	"slices"
)

// Verdict says how a published figure fared.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	DirectionOnly Verdict = "direction only"
	NotReproduced Verdict = "not reproduced"
	Beyond        Verdict = "beyond this model"
)

// Verdicts lists them.
var Verdicts = []Verdict{Reproduced, DirectionOnly, NotReproduced, Beyond}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

// judge compares our figure under each seed with the published one. A change has
// the right direction if every seed's does, by at least a tenth of the tolerance.
func judge(published, tolerance float64, isChange bool, ours []float64) Verdict {
	wrongWay := func(v float64) bool { return v*published <= 0 || math.Abs(v) < tolerance/10 }
	switch {
	case math.Abs(mean(ours)-published) <= tolerance:
		return Reproduced
	case isChange && !slices.ContainsFunc(ours, wrongWay):
		return DirectionOnly
	}
	return NotReproduced
}
