package replay

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Bound is the policy that no other can beat.
const Bound = "opt"

// Spanning gives pool sizes that double up to one that holds so many pages.
func Spanning(pages int) []int {
	const points = 10
	top := 1 << bits.Len(uint(max(pages, engine.MinBuffers)-1))
	return Between(max(top>>(points-1), engine.MinBuffers), top, points)
}

// Around gives sizes from a sixteenth of one to sixteen times it, but only one that holds all the pages.
func Around(size, pages int) (sizes []int) {
	const doublings = 4
	for n := -doublings; n <= doublings && (n <= 1 || sizes[len(sizes)-1] < pages); n++ {
		sizes = append(sizes, min(max(int(math.Ldexp(float64(size), n)), engine.MinBuffers), engine.MaxBuffers))
	}
	return slices.Compact(sizes)
}

// Between gives up to so many sizes from one to another, at equal ratios.
func Between(least, most, points int) (sizes []int) {
	points = min(points, max(int(math.Round(2*math.Log2(float64(most)/float64(least))))+1, 2))
	if doublings := bits.Len(uint(most/least)) - 1; least<<doublings == most && doublings > 3 {
		points = min(points, doublings+1)
	}
	for i := range points {
		sizes = append(sizes, int(math.Round(float64(least)*math.Pow(float64(most)/float64(least), float64(i)/float64(points-1)))))
	}
	return slices.Compact(sizes)
}

// Curve arranges a job's outcomes by policy and size.
func (j *Job) Curve(outcomes []Outcome) *state.Curve {
	c := &state.Curve{Sizes: j.Sizes, Policies: policy.Names(j.Policies), Accesses: outcomes[0].Result.Accesses}
	c.Misses = make([][]int64, len(j.Policies))
	c.Note = fmt.Sprintf("%s accesses, after a warm-up of %s, read as %s.",
		number.Count(c.Accesses), number.Count(j.Settings.Warmup.Value), j.reader)
	for i, o := range outcomes {
		c.Misses[i%len(j.Policies)] = append(c.Misses[i%len(j.Policies)], o.Result.Misses)
	}
	return c
}
