package advice

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/coolclock/coolclock/engine"
)

const (
	mostAccesses = 3 << 19 // in a trace; it then covers only the end of the watch
	timeSlices   = 16
)

// sample is a trace of the sampled pages, rebuilt from the polls.
type sample struct {
	pages    []history
	accesses []access
	seconds  float64

	loads   float64  // that the server really made of these pages
	laps    float64  // of the hand
	lapped  float64  // the share of the loads in intervals that the hand went all round in
	touched []uint16 // for each page, a bit for each slice of the time in which it was accessed
}

// access is a request for one of a sample's pages.
type access struct {
	place  int32
	byScan bool
}

// rebuild makes the trace. Without imputing, it has only the hits that left a mark.
func (w *Watch) rebuild(imputing bool) *sample {
	intervals := w.latestIntervals()
	s := &sample{}
	var places map[engine.Page]int
	s.pages, places = w.histories(intervals)
	for _, in := range intervals {
		s.seconds += in.seconds
		s.laps += in.laps
	}
	random := rand.New(rand.NewPCG(1, 1))
	if imputing {
		w.imputeRates(s.pages, s.seconds, s.seconds/float64(len(intervals)), random)
	}

	s.touched = make([]uint16, len(s.pages))
	hidden := newHiddenHits(s.pages, random)
	scans := w.scansOf(s.pages)
	elapsed := 0.0
	for _, in := range intervals {
		first := len(s.accesses)
		for _, c := range in.changes {
			place := places[c.page]
			unseen := hidden.across(place, c, in.seconds)
			if c.couldBeScan && random.Float64() < w.relations[s.pages[place].relation].scannedShare() {
				continue // The scans are added whole, below.
			}
			s.add(place, int(c.accesses)+unseen)
			if c.loaded {
				s.loads++
				if in.lapped {
					s.lapped++
				}
			}
		}
		hidden.ofUnchanged(in.seconds, s.add)
		for i := range scans {
			s.accesses = scans[i].goOn(s.accesses, in.seconds)
		}

		// The polls do not show the order within an interval.
		added := s.accesses[first:]
		random.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
		slice := min(int(timeSlices*(elapsed+in.seconds/2)/s.seconds), timeSlices-1)
		for _, a := range added {
			if !a.byScan {
				s.touched[a.place] |= 1 << slice
			}
		}
		elapsed += in.seconds
	}
	s.lapped /= max(s.loads, 1)
	return s
}

// latestIntervals is as many as give a trace that is quick to play.
func (w *Watch) latestIntervals() []interval {
	seconds := mostAccesses / (w.perSecond(w.counts.Accesses()) * w.sampleRate)
	first := len(w.intervals)
	for first > 0 && seconds > 0 {
		first--
		seconds -= w.intervals[first].seconds
	}
	return w.intervals[first:]
}

func (s *sample) add(place, times int) {
	for range times {
		s.accesses = append(s.accesses, access{place: int32(place)})
	}
}

// hiddenHits draws the hits on pages whose count is at the top.
type hiddenHits struct {
	pages  []history
	random *rand.Rand

	candidates []int     // the pages that have a rate
	isFull     []bool    // by page
	changed    []bool    // by page, in this interval
	untilNext  []float64 // by page, the seconds of being full before its next visit
}

func newHiddenHits(pages []history, random *rand.Rand) *hiddenHits {
	n := len(pages)
	h := &hiddenHits{pages: pages, random: random, isFull: make([]bool, n), changed: make([]bool, n), untilNext: make([]float64, n)}
	for place, page := range pages {
		h.isFull[place], h.untilNext[place] = page.isFull, math.Inf(1)
		if page.rate > 0 {
			h.candidates = append(h.candidates, place)
			h.untilNext[place] = random.ExpFloat64() / page.rate
		}
	}
	return h
}

func (h *hiddenHits) during(place int, seconds float64) (hits int) {
	page := &h.pages[place]
	h.untilNext[place] -= seconds
	for h.untilNext[place] < 0 {
		hits += int(page.burst + h.random.Float64())
		h.untilNext[place] += h.random.ExpFloat64() / page.rate
	}
	return hits
}

// across is the hits on a page in an interval in which it changed.
func (h *hiddenHits) across(place int, c change, seconds float64) int {
	h.changed[place], h.isFull[place] = true, c.isFull
	return h.during(place, c.shareFull()*seconds)
}

// ofUnchanged ends an interval, with the hits on the pages that were full all through it.
func (h *hiddenHits) ofUnchanged(seconds float64, hit func(place, times int)) {
	for _, place := range h.candidates {
		if h.isFull[place] && !h.changed[place] {
			hit(place, h.during(place, seconds))
		}
		h.changed[place] = false
	}
}

// footprint is how the number of distinct pages grows at the end of the trace.
type footprint struct {
	distinct    float64
	once, twice float64 // pages that were accessed in just one slice of the time, and in just two
}

func (s *sample) footprint() (f footprint) {
	for _, slices := range s.touched {
		switch bits.OnesCount16(slices) {
		case 0:
			continue
		case 1:
			f.once++
		case 2:
			f.twice++
		}
		f.distinct++
	}
	return f
}

// leastMisses is a floor under the misses of a pool of so many sampled pages.
//
// A trace that is played twice never misses in a pool that holds all its pages,
// but a longer watch would have met more. As Good and Turing showed, the pages
// that were seen once tell how often a new one comes. Chao's estimate of how many are left
// says how fast that falls with size. The line is exact for a uniform load.
func (f footprint) leastMisses(size float64) float64 {
	const m = timeSlices
	unseen := (m - 1) * f.once * f.once / (2 * m * (f.twice + 1))
	if unseen == 0 {
		return 0
	}
	// The line is trusted only as far back as the pages that it was drawn from.
	beyond := max(size-f.distinct, -(f.once + f.twice))
	return max(f.once*(1-beyond/unseen), 0)
}

// drift is how much less the first and last quarters of the trace have in common
// than neighbouring quarters do. It is near 0 for a steady load, and 1 for one that has moved on.
func (s *sample) drift() float64 {
	const quarter = 1<<(timeSlices/4) - 1
	shared := func(a, b int) (pages float64) {
		for _, slices := range s.touched {
			if slices>>(a*timeSlices/4)&quarter != 0 && slices>>(b*timeSlices/4)&quarter != 0 {
				pages++
			}
		}
		return pages
	}
	neighbours := []float64{shared(0, 1), shared(1, 2), shared(2, 3)}
	slices.Sort(neighbours)
	return max(1-shared(0, 3)/max(neighbours[1], 1), 0)
}
