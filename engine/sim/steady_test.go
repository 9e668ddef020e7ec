package sim

import "testing"

func TestAPoolOnOrNearTheCliffIsNotSteady(t *testing.T) {
	const buffers = 1000
	type window struct{ ticks, coolings, cold int64 }
	calm := window{ticks: 2 * buffers, coolings: buffers}
	for name, c := range map[string]struct {
		windows [4]window
		steady  bool
	}{
		"cooled all along":                 {[4]window{calm, calm, calm, calm}, true},
		"never cooled, and losing nothing": {[4]window{calm, {2000, 0, 500}, {2000, 0, 500}, {2000, 0, 499}}, true},
		"never cooled, and losing victims": {[4]window{calm, {2000, 0, 500}, {2000, 0, 450}, {2000, 0, 400}}, false},
		"just after a fallback":            {[4]window{calm, calm, {900 * buffers, buffers, 0}, {2000, 0, 400}}, false},
	} {
		j := newJudge(buffers)
		for _, w := range c.windows {
			j.add(&usage{accesses: 4 * buffers, misses: buffers, counts: counts{ticks: w.ticks, coolings: w.coolings}})
			j.review(func() bool { return false }, func() int64 { return w.cold })
		}
		if j.steady != c.steady {
			t.Errorf("%s: steady is %v", name, j.steady)
		}
	}
}
