package sim

import "testing"

func TestASearchIsLongOnlyWhileVictimsAreScarce(t *testing.T) {
	var s search
	for _, c := range []struct {
		misses, ticksEach int64
		want              bool
	}{{10, 500, false}, {2000, 4, false}, {2000, 200, true}, {4000, 4, false}} {
		for range c.misses {
			s.add(&usage{misses: 1, counts: counts{ticks: c.ticksEach}})
		}
		if s.isLong() != c.want {
			t.Errorf("after %+v it has %+v", c, s)
		}
	}
}
