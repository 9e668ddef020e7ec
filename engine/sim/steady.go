package sim

import (
	"math"
	"slices"
)

// A fast-forward is cut into windows. Each lasts until the pool has had as many misses
// as it has buffers, within these bounds, which are in accesses for each buffer.
const (
	shortestWindow = 2
	longestWindow  = 16
)

const (
	// The changes from one window to the next that count as none.
	missRatioTolerance = 0.0003 // 0.03 of a point, for writes too
	ticksTolerance     = 0.01   // of the ticks for each miss

	// Where nothing is cooled, this share of the buffers that the hand may take can go in a window and count as none.
	coldTolerance = 0.01

	// Data that fits in the pool leaves fewer misses than this for each access.
	residualMissRatio = 0.0001

	// A pool that runs out of victims gets slower without end. The judge gives
	// up on it once the hand has made so many laps.
	mostLaps = 1024

	// usualLength is a first guess at the accesses for each buffer that a pool takes to settle.
	usualLength = 28
)

// judge decides whether a pool is steady. It is when its data fits, or else when it has been
// filled twice over and its misses, ticks and writes have each stopped drifting.
type judge struct {
	buffers       int64
	total, window figures
	last          [3]figures // the latest whole windows, oldest first
	windows       int
	steady        bool
	givenUp       bool
}

type figures struct {
	accesses, misses, ticks, writes, coolings int64

	cold int64 // the buffers of the lowest usage at the end of a window. They are counted only if it had no coolings
}

func (f *figures) add(u *usage) {
	f.accesses += u.accesses
	f.misses += u.misses
	f.ticks += u.ticks
	f.writes += u.writes
	f.coolings += u.coolings
}

func (f figures) missRatio() float64    { return float64(f.misses) / float64(f.accesses) }
func (f figures) writeRatio() float64   { return float64(f.writes) / float64(f.accesses) }
func (f figures) ticksPerMiss() float64 { return float64(f.ticks) / float64(max(f.misses, 1)) }

func (f figures) isOnCliff() bool { return f.ticksPerMiss() > longSearch }

func newJudge(buffers int) judge { return judge{buffers: int64(buffers)} }

func (j *judge) add(u *usage) {
	j.total.add(u)
	j.window.add(u)
}

// ended reports whether there is no point in going on.
func (j *judge) ended() bool { return j.steady || j.givenUp }

// reset forgets the windows so far, because the load has changed.
func (j *judge) reset() {
	*j = judge{buffers: j.buffers, total: figures{accesses: j.total.accesses, misses: j.total.misses}}
}

// review closes the window if it is long enough, and gives a new verdict. There is none while loadWillChange.
func (j *judge) review(loadWillChange func() bool, countCold func() int64) {
	w := j.window
	outOfVictims := j.total.ticks > mostLaps*j.buffers && w.ticks > j.buffers
	isWhole := w.accesses >= longestWindow*j.buffers || w.accesses >= shortestWindow*j.buffers && w.misses >= j.buffers
	if !isWhole && (!outOfVictims || j.givenUp) {
		return
	}
	if loadWillChange() {
		j.reset()
		return
	}
	j.givenUp = outOfVictims
	if isWhole {
		if w.coolings == 0 {
			w.cold = countCold()
		}
		j.last, j.window = [3]figures{j.last[1], j.last[2], w}, figures{}
		j.windows++
		j.steady = w.missRatio() < residualMissRatio || j.hasStoppedDrifting()
	}
}

func (j *judge) hasStoppedDrifting() bool {
	if j.windows <= len(j.last) || j.total.misses < 2*j.buffers { // the first window is of an empty pool
		return false
	}
	// A pool on the cliff runs out of victims, until a fallback cools it all and the decline starts again.
	if slices.ContainsFunc(j.last[:], figures.isOnCliff) || j.isRunningOutOfVictims() {
		return false
	}
	drifts := func(measure func(figures) float64, tolerance float64) bool {
		before := measure(j.last[1]) - measure(j.last[0])
		latest := measure(j.last[2]) - measure(j.last[1])
		return math.Abs(latest) > tolerance && (latest > 0) == (before > 0) // a change that turns back is noise
	}
	return !drifts(figures.missRatio, missRatioTolerance) && !drifts(figures.writeRatio, missRatioTolerance) &&
		!drifts(figures.ticksPerMiss, ticksTolerance*j.last[2].ticksPerMiss())
}

// isRunningOutOfVictims reports whether the pool is on its way to the cliff. Its ticks may not show that for a long time.
func (j *judge) isRunningOutOfVictims() bool {
	before, latest := j.last[1], j.last[2]
	return latest.coolings == 0 && float64(latest.cold) < (1-coldTolerance)*float64(before.cold)
}

// expected guesses how many accesses will have been made when the verdict comes.
func (j *judge) expected() int64 {
	if j.ended() {
		return j.total.accesses
	}
	length := j.last[2].accesses
	windowsLeft := int64(max(len(j.last)+1-j.windows, 1))
	return max(usualLength*j.buffers, j.total.accesses-j.window.accesses+windowsLeft*length)
}
