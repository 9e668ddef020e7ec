package advice

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/coolclock/coolclock/engine"
)

var (
	poolBuffers = flag.Int("buffers", 2048, "the size of the simulated pools; the manual's figures are for 1048576")
	polls       = flag.Int("polls", 100, "the length of each watch; between two polls there is an access for every other buffer")
)

// lookup reads a row through an index of three levels, as pgbench does. The row is a share of the way through the table.
func lookup(s *server, row float64) {
	leaf := int64(row * float64(s.load.pages[1]))
	inner := s.load.pages[1] + 1 + leaf/284
	s.read(1, s.load.pages[1])
	s.read(1, inner)
	s.read(1, leaf)
	s.read(0, int64(row*float64(s.load.pages[0])))
}

func loadsFor(buffers int) []load {
	n := int64(buffers)
	table := func(ratio int64) []int64 { return []int64{ratio * n * 6 / 7, ratio * n / 7} }
	return []load{
		{"uniform", table(4), func(s *server) { lookup(s, s.random.Float64()) }},
		{"fits when doubled", table(2), func(s *server) { lookup(s, 0.9*s.random.Float64()) }},
		{"skewed", table(8), func(s *server) { lookup(s, math.Pow(s.random.Float64(), 5)) }},
		{"a hot set that just fits", table(8), func(s *server) {
			row := s.random.Float64()
			if s.random.Float64() < 0.95 {
				row *= 0.8 / 8
			}
			lookup(s, row)
		}},
		{"with scans", table(3), func(s *server) {
			lookup(s, s.random.Float64())
			s.scanned++
			s.request(engine.Request{Page: engine.PageOf(0, uint32(s.scanned%s.load.pages[0])), Strategy: engine.BulkRead})
		}},
		{"update, select and append", append(table(4), 0), func(s *server) {
			row := s.random.Float64()
			lookup(s, row)
			lookup(s, row)
			s.scanned++
			s.read(2, s.scanned/20)
		}},
	}
}

func hitRatioAt(t *testing.T, l load, buffers int) float64 {
	s := newServer(t, l, buffers)
	s.run(30 * buffers)
	return s.run(max(4*buffers, 100_000)).HitRatio()
}

func sizeAt(t *testing.T, a *Advice, factor float64) Size {
	t.Helper()
	i := slices.IndexFunc(a.Sizes, func(s Size) bool { return s.Factor == factor })
	if i < 0 {
		t.Fatalf("there is no estimate at %v times the size: %+v", factor, a.Refusal)
	}
	return a.Sizes[i]
}

func TestAdviceIsNearTheEnginesOwnTruth(t *testing.T) {
	buffers := *poolBuffers
	for _, l := range loadsFor(buffers) {
		t.Run(l.name, func(t *testing.T) {
			s := newServer(t, l, buffers)
			s.run(30 * buffers)
			var evidence Evidence
			s.watch(&evidence, *polls, buffers/2)
			a := s.advise(&evidence)
			for _, factor := range []float64{0.5, 2} {
				size := sizeAt(t, a, factor)
				truth := hitRatioAt(t, l, size.Buffers)
				t.Logf("×%v: %.2f%% (%.2f to %.2f), truth %.2f%%, error %+.2f; now %.2f%%, check %.2f%%", factor,
					100*size.HitRatio, 100*size.Low, 100*size.High, 100*truth, 100*(size.HitRatio-truth), 100*a.HitRatio, 100*a.Check)
				if math.Abs(size.HitRatio-truth) > 0.015 || truth < size.Low || truth > size.High {
					t.Error("that is too far from the truth")
				}
			}
		})
	}
}
