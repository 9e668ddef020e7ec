package textbook

import (
	"math/bits"

	"github.com/coolclock/coolclock/engine"
)

const (
	sketchHashes     = 4
	countersPerFrame = 16
	fewestCounters   = 4096 // so that the pages of a reference string hardly ever collide
	samplePerFrame   = 10
	fullCounter      = 15
)

// sketch is TinyLFU's estimate of how often each page has been requested lately. A page has
// several 4-bit counters, which it may share with others, and its estimate is the least of them.
type sketch struct {
	pairs         []uint8 // two counters in each
	shift         int
	added, sample int
}

func newSketch(frames int) sketch {
	width := bits.Len64(uint64(max(frames*countersPerFrame, fewestCounters) - 1))
	return sketch{pairs: make([]uint8, 1<<width/2), shift: 64 - width, sample: frames * samplePerFrame}
}

// places numbers a page's counters.
func (s *sketch) places(page engine.Page) (places [sketchHashes]uint64) {
	hash := uint64(page)
	for i := range places {
		hash = (hash ^ hash>>32 + 1) * 0x9e3779b97f4a7c15
		places[i] = hash >> s.shift
	}
	return places
}

func (s *sketch) counter(place uint64) uint8 {
	return s.pairs[place/2] >> (place % 2 * 4) & fullCounter
}

func (s *sketch) least(places [sketchHashes]uint64) uint8 {
	least := uint8(fullCounter)
	for _, place := range places {
		least = min(least, s.counter(place))
	}
	return least
}

func (s *sketch) estimate(page engine.Page) uint8 { return s.least(s.places(page)) }

// add raises only the least of a page's counters, which is the paper's minimal increment.
func (s *sketch) add(page engine.Page) {
	places := s.places(page)
	least := s.least(places)
	for _, place := range places {
		if least < fullCounter && s.counter(place) == least {
			s.pairs[place/2] += 1 << (place % 2 * 4)
		}
	}
	s.added++
	if s.added == s.sample {
		s.halve()
	}
}

// halve is the paper's reset, which halves the count of requests too.
func (s *sketch) halve() {
	const withoutHighBits = 0x77 // of each counter, where the shift brings in its neighbour's low one
	for i, pair := range s.pairs {
		s.pairs[i] = pair >> 1 & withoutHighBits
	}
	s.added /= 2
}
