package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
)

func TestAFastForwardKeepsTheMixOfGroupsAndTheBgWritersPace(t *testing.T) {
	shared, queued := server, server
	shared.Cores, shared.Slice = 8, time.Millisecond
	queued.Depth = 1
	for name, m := range map[string]sim.Machine{"roomy": server, "shared cores": shared, "a slow device": queued} {
		l := load{
			policy: "cooling-rings", kinds: []workload.Kind{workload.TPCB, workload.Uniform}, backends: 8,
			buffers: 1024, ratio: 4, steps: 60_001, machine: m,
		}
		measure := func() map[string]float64 {
			run, _ := l.start(t)
			runUntil(t, run, l.steps-1)
			first, stats := run.Served(0), run.Stats()
			return map[string]float64{
				"seconds": run.Elapsed().Seconds(), "accesses of one backend": float64(first.Hits + first.Misses),
				"rounds": float64(stats.Count(engine.BgWriterRounds)), "coolings": float64(stats.Count(engine.BgWriterCooled)),
				"misses": float64(stats.Total().Misses()), "writes": float64(stats.Total().Writes + stats.Count(engine.BgWriterWrites)),
			}
		}
		timed, tolerance := measure(), 0.1
		if m.Depth > 0 {
			tolerance = 0.2 // the bgwriter's place in the queue of a saturated device is only an estimate
		}
		l.forward.Until = l.steps - 1
		for figure, got := range measure() {
			if want := timed[figure]; !(math.Abs(got/want-1) < tolerance) {
				t.Errorf("%s: %v %s, and the timed model has %v", name, got, figure, want)
			}
		}
	}
}

func TestPausingAndWatchingChangeNothingInAFastForward(t *testing.T) {
	l := load{
		policy: "kapila", kinds: []workload.Kind{workload.TPCB, workload.Rescan, workload.BulkLoad}, backends: 2,
		buffers: 128, ratio: 3, steps: 6000, machine: server, forward: sim.FastForward{Until: 5000}, phased: true,
	}
	straight, _ := l.start(t)
	runUntil(t, straight, 4000)

	paused, pool := l.start(t)
	mirror := make([]engine.Header, l.buffers)
	var touched []engine.Buffer
	paused.Touched = func(buf engine.Buffer) { touched = append(touched, buf) }
	for limit := int64(0); paused.Step() < 4000; limit++ {
		if _, err := paused.Advance(min(paused.Step()+1+limit%50, 4000), 1+limit%7); err != nil {
			t.Fatal(err)
		}
		for _, buf := range touched {
			mirror[buf] = pool.Header(buf)
		}
		touched = touched[:0]
	}
	for buf := range engine.Buffer(l.buffers) {
		if mirror[buf] != pool.Header(buf) {
			t.Fatalf("buffer %d changed without being touched", buf)
		}
	}
	if served := paused.Served(5); served.Misses == 0 {
		t.Error("the group whose phase began at step 1500 has done nothing")
	}

	paused.Touched = nil
	runUntil(t, straight, l.steps)
	runUntil(t, paused, l.steps)
	if *straight.Stats() != *paused.Stats() || straight.Elapsed() != paused.Elapsed() {
		t.Errorf("it took %v with pauses, and %v without", paused.Elapsed(), straight.Elapsed())
	}
}

func TestAFastForwardEndsWhenThePoolIsSteadyOrNeverWillBe(t *testing.T) {
	const buffers, until = 2048, 256 * 2048
	for _, c := range []struct {
		policy      string
		ratio       float64
		steady      bool
		least, most int64 // accesses for each buffer
	}{
		{"stock", 8, true, 8, 60},
		{"stock", 0.5, true, 16, 50},
		{"cliff", 1.5, false, 30, 255},
	} {
		run, _ := load{
			policy: c.policy, kinds: []workload.Kind{workload.Uniform}, backends: 8, buffers: buffers, ratio: c.ratio,
			steps: until + 10, machine: server, forward: sim.FastForward{Until: until, SkipsWhenSteady: true},
		}.start(t)
		runUntil(t, run, until+10)
		w, total := run.Warming(), run.Stats().Total()
		if w.Steady != c.steady || w.Accesses < c.least*buffers || w.Accesses > c.most*buffers || total.Hits+total.Misses() != w.Accesses+10 {
			t.Errorf("%+v: %+v, with %d accesses counted", c, w, total.Hits+total.Misses())
		}
	}
}

func TestAChangeOfLoadEndsTheSkipping(t *testing.T) {
	const until = 1 << 20
	run, _ := load{
		policy: "cooling", kinds: []workload.Kind{workload.Uniform}, backends: 8, buffers: 1024, ratio: 8,
		steps: until + 1, machine: server, forward: sim.FastForward{Until: until, SkipsWhenSteady: true},
	}.start(t)
	runUntil(t, run, until-5000)
	before := run.Warming()
	run.Stall(true)
	runUntil(t, run, until)
	if after := run.Warming(); !before.Skipping || after.Accesses != before.Accesses+5000 || after.Steady {
		t.Errorf("before the bgwriter stalled, %+v; after, %+v", before, after)
	}
}
