package runner

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/live"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/report"
)

// Run is one policy on one setup. It belongs to one goroutine.
type Run struct {
	Pool    *engine.Pool
	Clients []workload.Client

	setup  *Setup
	driver driver

	counting           bool
	warm               engine.Stats // the counters of the warm-up
	warmTime, warmBusy time.Duration
}

// Start makes a run at step 0. Close it when done.
func (s *Setup) Start(policy string) (*Run, error) {
	pool, err := NewPool(&s.Settings, policy)
	if err != nil {
		return nil, err
	}
	clients, err := s.clients()
	if err != nil {
		return nil, err
	}
	r := &Run{Pool: pool, Clients: clients, setup: s, counting: s.Warmup() == 0}
	if s.Driver == Live {
		run, err := live.New(live.Config{Pool: pool, Clients: clients})
		r.driver = &liveDriver{Run: run}
		return r, err
	}
	run, err := sim.New(sim.Config{Pool: pool, Clients: clients, Machine: s.Machine, Seed: s.Settings.Seed, Steps: s.Steps()})
	r.driver = simDriver{run}
	return r, err
}

// Advance works towards a step for about the given time, and reports whether
// the run is now stopped there. If not, a live run goes on in the background.
func (r *Run) Advance(step int64, budget time.Duration) (reached bool, err error) {
	deadline := time.Now().Add(budget)
	step = min(step, r.setup.Steps())
	if !r.counting && step >= r.setup.Warmup() {
		if reached, err = r.driver.advance(r.setup.Warmup(), deadline); !reached {
			return false, err
		}
		var activity engine.Activity
		r.driver.Observe(&activity)
		r.driver.ResetStats()
		r.counting, r.warm, r.warmTime, r.warmBusy = true, activity.Stats, r.Elapsed(), r.HandBusy()
	}
	return r.driver.advance(step, deadline)
}

// Halt stops a live run that is going on in the background.
func (r *Run) Halt() { r.driver.halt() }

// Close frees the run's actors.
func (r *Run) Close() { r.driver.Close() }

// Step is the number of accesses completed, warm-up included.
func (r *Run) Step() int64 { return r.driver.Step() }

// Elapsed is the run's own time so far, warm-up included.
func (r *Run) Elapsed() time.Duration { return r.driver.Elapsed() }

// HandBusy is the part of that time for which the hand's line was busy. Only sim knows it.
func (r *Run) HandBusy() time.Duration { return r.driver.HandBusy() }

// Observe fills a. Its counters run from step 0.
func (r *Run) Observe(a *engine.Activity) {
	r.driver.Observe(a)
	a.Stats.Add(&r.warm)
}

// Result describes the run from the end of the warm-up to now.
func (r *Run) Result() report.Result {
	var activity engine.Activity
	var elapsed, busy time.Duration
	if r.counting {
		r.driver.Observe(&activity)
		elapsed, busy = r.Elapsed()-r.warmTime, r.HandBusy()-r.warmBusy
	}
	s := r.setup
	result := report.New(r.Pool, &activity.Stats)
	result.Scenario, result.Seed = s.Scenario, new(s.Settings.Seed)
	result.Timing = report.NewTiming(s.Driver.Basis(), elapsed, activity.Stats.Count(engine.Commits))
	if s.Driver == Sim {
		result.HandBusy = new(min(float64(busy)/float64(max(elapsed, 1)), 1))
	}
	result.SetSettings(&s.Settings, s.Driver.Scope())
	return result
}
