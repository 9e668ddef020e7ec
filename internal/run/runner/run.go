package runner

import (
	"fmt"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/policy"
)

// Run is one policy on one setup. It belongs to one goroutine.
type Run struct {
	driver
	Policy policy.Policy

	setup *Setup
	cast  *cast

	counting bool
	warm     report.Tally // the figures of the warm-up
}

// Start makes a run at step 0. Close it when done. With real pages, or a policy that
// needs the future, this takes a while, during which pause, if set, is called as in Options.
func (s *Setup) Start(name string, pause func() error) (*Run, error) {
	r := &Run{Policy: policy.Named(name).Under(s.Settings.Conventions), setup: s, counting: s.Warmup() == 0}
	var err error
	if r.cast, err = newCast(s); err != nil {
		return nil, err
	}
	switch {
	case r.Policy.Textbook != nil:
		r.driver, err = newTextbookDriver(s, r.Policy, r.cast.clients, pause)
	case s.Driver == Live:
		r.driver, err = newLiveDriver(s, r.Policy, r.cast.clients, pause)
	case s.HasRace():
		r.driver, err = newRaceDriver(s, r.Policy, r.cast.clients)
	default:
		r.driver, err = newSimDriver(s, r.Policy, r.cast.clients)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Advance works towards a step for about the given time, and reports whether
// the run is now stopped there. If not, a live run goes on in the background.
func (r *Run) Advance(step int64, budget time.Duration) (reached bool, err error) {
	deadline := time.Now().Add(budget)
	for step = min(step, r.setup.Steps()); ; {
		if r.Step() < step {
			if err := r.cast.applyDue(r.driver); err != nil {
				return false, err
			}
		}
		stop := min(step, r.cast.nextStep())
		if !r.counting {
			stop = min(stop, r.setup.Warmup())
		}
		if reached, err = r.advance(stop, deadline); !reached {
			return false, err
		}
		if r.endWarmup(); stop == step {
			return true, nil
		}
	}
}

// Tick takes one atomic step towards the given step, which must be the next, and
// reports whether that completed it. A live run cannot do this.
func (r *Run) Tick(step int64) (e Event, reached bool, err error) {
	if err := r.cast.applyDue(r.driver); err != nil {
		return e, false, err
	}
	if e, reached, err = r.tick(step); reached {
		r.endWarmup()
	}
	return e, reached, err
}

func (r *Run) endWarmup() {
	if !r.counting && r.Step() >= r.setup.Warmup() {
		r.tally(&r.warm)
		r.resetStats()
		r.counting = true
	}
}

// Tally fills t with the figures from step 0 on.
func (r *Run) Tally(t *report.Tally) {
	r.tally(t)
	t.Add(&r.warm)
}

// Counted leaves the warm-up out of a tally that was taken at some step.
func (r *Run) Counted(t *report.Tally, step int64) *report.Tally {
	if step < r.setup.Warmup() {
		return new(report.Tally)
	}
	return t.Since(&r.warm)
}

// Group names the group of a backend.
func (r *Run) Group(backend int) string { return r.cast.clients[backend].Group }

// Result describes the run from the end of the warm-up to now.
func (r *Run) Result() report.Result { return r.now(r.digest(r.Buffer)) }

// Glance is Result without the digest, which would read the whole pool.
func (r *Run) Glance() report.Result {
	result := r.now(0)
	result.Digest = ""
	return result
}

func (r *Run) now(digest report.Digest) report.Result {
	var t report.Tally
	var v state.View
	r.Tally(&t)
	r.Observe(&v)
	result := r.result(r.Step(), &t, v.Hand, digest)
	if result.Timing != nil {
		if r.detail(&result); !r.counting {
			result.Latency, result.ByNode, result.Cache = nil, nil, nil
		}
	}
	return result
}

// ResultAt describes the run as it was at an earlier step, as far as a tally can.
func (r *Run) ResultAt(step int64, t *report.Tally, hand engine.Buffer, buffer func(engine.Buffer) state.Buffer) report.Result {
	return r.result(step, t, hand, r.digest(buffer))
}

func (r *Run) digest(buffer func(engine.Buffer) state.Buffer) (digest report.Digest) {
	var b state.Buffer
	for buf := range engine.Buffer(r.setup.Settings.Buffers) {
		b = buffer(buf)
		digest.AddBuffer(&b)
	}
	return digest
}

func (r *Run) result(step int64, t *report.Tally, hand engine.Buffer, digest report.Digest) report.Result {
	s := r.setup
	counted := r.Counted(t, step)
	result := report.New(r.Policy, s.Settings.Buffers, counted, hand, digest)
	result.Scenario, result.Seed = s.Scenario, new(s.Settings.Seed)
	result.SetSettings(&s.Settings, s.Driver.Scope())
	if s.Clocked() {
		result.SetTiming(s.Driver.Basis(), counted)
	}
	return result
}

// lookInterval is how often Complete reports.
const lookInterval = 100 * time.Millisecond

// Complete runs a policy to the end. Meanwhile look, if set, is told how much is
// done, from 0 to 1, and its error ends the run.
func (s *Setup) Complete(name string, look func(done float64) error) (report.Result, error) {
	if look == nil {
		look = func(float64) error { return nil }
	}
	run, err := s.Start(name, func() error { return look(0) })
	if err != nil {
		return report.Result{}, err
	}
	defer run.Close()
	for {
		reached, err := run.Advance(s.Steps(), lookInterval)
		if err == nil && !reached {
			err = look(float64(run.Step()) / float64(s.Steps()))
		}
		if err != nil {
			return report.Result{}, err
		}
		if reached {
			return run.Result(), nil
		}
	}
}

// Placed says in a sentence where a live run's threads are. It is empty for any other run.
func (r *Run) Placed() string {
	d, live := r.driver.(*liveDriver)
	switch {
	case !live:
		return ""
	case d.threads == nil:
		return "Threads are not pinned, so nodes are only labels."
	case len(r.setup.homes()) < r.setup.Machine.Nodes:
		return fmt.Sprintf("Threads are pinned, but the lanes are only labels: this run has %d of the machine's nodes.", len(r.setup.homes()))
	}
	return "Threads are pinned to CPUs."
}
