package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
)

func fourCores() load {
	m := server
	m.Sockets, m.Nodes, m.Cores, m.Slice = 1, 1, 4, 3*time.Millisecond
	m.Statement, m.Read, m.Client = 40*time.Microsecond, 0, 20*time.Microsecond
	return load{policy: "pg92", kinds: []workload.Kind{workload.Uniform}, backends: 32, buffers: 1024, ratio: 3, steps: 40_000, machine: m}
}

func TestClientThreadsTakeTheirTimeFromTheSameCores(t *testing.T) {
	l := fourCores()
	l.policy = "stock"
	for _, until := range []int64{0, l.steps - 1} {
		l.forward.Until = until
		run, _ := l.start(t)
		runUntil(t, run, l.steps)
		each := 4 * run.Elapsed() / time.Duration(run.Stats().Count(engine.Commits))
		if want := l.machine.Statement + l.machine.Client; math.Abs(float64(each)/float64(want)-1) > 0.06 {
			t.Errorf("fast-forwarded to step %d, a transaction took %v of a core, and should take about %v", until, each, want)
		}
	}
}

func TestWaitersSleepWhenASpinlocksHolderLosesItsCore(t *testing.T) {
	inPool := func(l load) time.Duration {
		run, pool := l.start(t)
		runUntil(t, run, l.steps)
		if err := pool.Verify(); err != nil {
			t.Fatal(err)
		}
		return run.TimeSplit()[sim.OnHeaders] + run.TimeSplit()[sim.OnTable]
	}
	l := fourCores()
	parking := inPool(l)
	l.machine.Spinlocks = true
	if spinning := inPool(l); spinning < parking+100*time.Millisecond {
		t.Errorf("headers and the table took %v with spinlocks, and %v without", spinning, parking)
	}

	l.machine.Cores = 0 // nobody is ever preempted, so spinlocks change nothing
	spinning := inPool(l)
	l.machine.Spinlocks = false
	if parking := inPool(l); spinning != parking {
		t.Errorf("with a core each, they took %v with spinlocks, and %v without", spinning, parking)
	}
}

func TestKeyframesWithSpinlocksAndClientThreads(t *testing.T) {
	l := fourCores()
	l.backends, l.machine.Spinlocks = 8, true
	if checkKeyframes(t, l) == 0 {
		t.Error("the run never came to rest")
	}
}
