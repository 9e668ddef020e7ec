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

// Curve arranges the outcomes of a job that was for a curve, by policy and size.
func (j *Job) Curve(outcomes []Outcome) *state.Curve {
	c := &state.Curve{Sizes: j.Sizes, PageBytes: j.reader.PageBytes(), Policies: policy.Names(j.Policies)}
	c.Accesses = outcomes[0].Result.Accesses
	c.Misses = make([][]int64, len(j.Policies))
	c.FirstMisses = make([][]int64, len(j.Policies))
	for i, o := range outcomes {
		p := i % len(j.Policies)
		c.Misses[p] = append(c.Misses[p], o.Result.Misses)
		c.FirstMisses[p] = append(c.FirstMisses[p], *o.Result.FirstTouchMisses)
	}
	c.Note = fmt.Sprintf("%s accesses, after a warm-up of %s, read as %s. ",
		number.Count(c.Accesses), number.Count(j.Settings.Warmup.Value), j.reader)
	if j.Start == nil {
		c.Note += fmt.Sprintf("Each pool starts empty, so first touches miss at any size: %.3g%% of the accesses.", c.FirstPercent(0, 0))
	} else {
		c.Note += fmt.Sprintf("Each pool starts from the snapshot of %s: a smaller one with its most used pages, "+
			"and a larger one with empty buffers besides.", c.Memory(j.Start.Buffers))
	}
	c.Warning = j.tooShort(c)
	return c
}

// tooShort names the sizes at which over a tenth of the first policy's misses only fill empty buffers.
func (j *Job) tooShort(c *state.Curve) string {
	for n, size := range c.Sizes {
		// The server itself had the empty buffers of a snapshot.
		isRealStart := j.Start != nil && size <= j.Start.Buffers
		if fills := j.touches.fills(size); !isRealStart && 10*fills > c.Misses[0][n] {
			return fmt.Sprintf("The trace is too short for %s and more. There over a tenth of the misses only fill the pool, "+
				"which a running server has done long ago, so it would miss less. Use a longer trace, with a warmup.", c.Memory(size))
		}
	}
	return ""
}
