package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
)

func TestTheTimeSplitAccountsForAllTheBackendsTime(t *testing.T) {
	const steps = 20000
	roomy := twoSockets
	roomy.Read, roomy.Write, roomy.WALFlush = 5*time.Microsecond, 7*time.Microsecond, 9*time.Microsecond
	crowded := roomy
	crowded.Cores, crowded.Slice, crowded.Switch, crowded.Depth = 4, 30*time.Microsecond, 200, 1
	nodes := []int{0, 1, 2, 3, 0, 2, 0, 0}

	for _, m := range []sim.Machine{roomy, crowded} {
		run := start(t, m, nodes, 2*steps, nil)
		defer run.Close()
		if err := run.RunUntil(steps); err != nil {
			t.Fatal(err)
		}
		split := run.TimeSplit()
		each := split.Total() / time.Duration(len(nodes))
		if math.Abs(float64(each)/float64(run.Elapsed())-1) > 0.01 {
			t.Errorf("the split has %v for each backend, and the run took %v", each, run.Elapsed())
		}
		if least := time.Duration(run.Stats().Total().Reads) * m.Read; split[sim.OnRead] < least {
			t.Errorf("reads took %v, which is less than the %v that they cost", split[sim.OnRead], least)
		}
		if (split[sim.OnCore] > 0) != (m.Cores > 0) || split[sim.OnHand] == 0 || split[sim.OnProbation] != 0 {
			t.Errorf("with %d cores the split is %v", m.Cores, split)
		}
	}
}

func TestTheHandsLineIsCountedByUserAndByNode(t *testing.T) {
	run := start(t, twoSockets, []int{1, 3}, 2000, nil)
	defer run.Close()
	if err := run.RunUntil(2000); err != nil {
		t.Fatal(err)
	}
	use := run.HandLineUse()
	if use.Hand+use.Lock+use.Counter != run.HandBusy() || use.Hand <= 0 || use.Counter <= 0 {
		t.Errorf("the line was busy for %v, and its users had %+v", run.HandBusy(), use)
	}
	there, back := run.HandMoves(1, 3), run.HandMoves(3, 1)
	if there == 0 || max(there-back, back-there) > 2 || run.HandMoves(1, 2) != 0 {
		t.Errorf("the line went from node 1 to node 3 %d times, back %d times, and to node 2 %d times", there, back, run.HandMoves(1, 2))
	}
	steps := there + back + run.HandMoves(1, 1) + run.HandMoves(3, 3)
	if least := run.Stats().Count(engine.Allocations) + run.Stats().Count(engine.HandClaims) - 2; steps < least {
		t.Errorf("%d steps on the line were counted, and there were at least %d", steps, least)
	}
}
