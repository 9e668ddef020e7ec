package sim

import (
	"errors"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// serve is the life of a backend.
func (a *actor) serve(b *backend) error {
	r := a.run
	for b.began = a.now; !r.draining; {
		access := b.client.Next(r.step)
		if access == nil {
			b.engine.ReleaseRings()
			_, until := b.client.Active(r.step)
			r.idle, r.nextPhase = append(r.idle, idler{a, until}), min(r.nextPhase, until)
			a.park(Idle, OnWork)
			b.began = a.now
			continue
		}
		pins, err := a.begin(b, access)
		if err != nil {
			return err
		}
		if !pins {
			continue
		}
		buf, hit, err := b.engine.Pin(access.Request)
		for errors.Is(err, engine.ErrNoUnpinnedBuffers) {
			a.spend(r.machine.Statement+r.machine.Read, Working, OnWork) // the client tries again
			buf, hit, err = b.engine.Pin(access.Request)
		}
		if err != nil {
			return err
		}
		a.status.Buffer, a.status.Hit = buf, hit
		if hit {
			b.served.Hits++
		} else {
			b.served.Misses++
		}
		a.completed(Holding) // now, because the engine has just counted the hit or miss
		if err := a.use(b, access, buf); err != nil {
			return err
		}
		if access.Does&workload.Commit != 0 {
			r.stats.AddLatency(a.now - b.began)
			b.served.Commits++
			b.began = a.now
		}
	}
	return nil
}

// serveInTurns is the one coroutine of a run in turns. It plays every backend,
// and the bgwriter too.
func (a *actor) serveInTurns() error {
	r := a.run
	for !r.draining {
		if r.bgwriter != nil && !r.stalled && r.bgwriter.RoundDue() {
			a.become(&r.writer)
			if err := r.bgwriter.Round(); err != nil {
				return err
			}
			a.sleep(0)
			a.status.Doing = Idle
		}
		turn, access := r.turns.Next(r.step)
		if access == nil {
			return nil
		}
		b := r.backends[turn]
		a.become(&b.status)
		pins, err := a.begin(b, access)
		if err != nil {
			return err
		}
		if !pins {
			continue
		}
		buf, hit, err := b.engine.Pin(access.Request)
		a.status.Buffer, a.status.Hit = buf, hit
		if err == nil {
			err = a.use(b, access, buf)
		}
		// With nobody else running, no pin will go: the access fails, as it would on the server.
		if err != nil && !errors.Is(err, engine.ErrNoUnpinnedBuffers) {
			return err
		}
		a.completed(Idle)
	}
	return nil
}

// begin does what comes before the pin, and reports whether there is to be one.
func (a *actor) begin(b *backend, access *workload.Access) (bool, error) {
	r := a.run
	a.status.Access = *access
	if access.Does&workload.Release != 0 {
		return false, b.client.Aside(b.engine, access)
	}
	if access.Does&workload.Statement != 0 {
		a.spend(a.vary(r.machine.Statement), Working, OnWork)
	}
	if r.begun == r.steps {
		a.park(Idle, OnWork) // for good: the last accesses are under way
	}
	r.begun++
	return true, nil
}

// vary spreads a time by a quarter each way. Without it, backends that one event
// wakes would stay in lockstep and collide at every page.
func (a *actor) vary(work time.Duration) time.Duration {
	return work - work/4 + time.Duration(a.random.Below(int64(work/2)+1))
}

// use is the time for which a page is pinned.
func (a *actor) use(b *backend, access *workload.Access, buf engine.Buffer) error {
	work := a.run.machine.Row
	if access.Does&workload.WholePage != 0 {
		work = a.vary(a.run.machine.Page)
	}
	a.spend(work, Holding, OnWork)
	return b.client.Finish(b.engine, access, buf)
}

// completed counts an access, and stops there if Advance was told to.
func (a *actor) completed(doing Doing) {
	r := a.run
	r.step++
	r.elapsed, r.latest = a.now, a.status
	a.status.Doing, a.status.Activity = doing, OnWork
	if r.step >= r.nextPhase {
		r.startPhases(r.step)
	}
	switch r.step {
	case r.steps:
		r.draining = true
	case r.target:
		r.fuel = 0
		a.pause()
	}
}

// idler is a backend between phases.
type idler struct {
	actor *actor
	until int64
}

// startPhases wakes the backends that are due to look for work by a step.
func (r *Run) startPhases(step int64) {
	r.nextPhase = workload.Forever
	waiting := r.idle[:0]
	for _, i := range r.idle {
		if i.until <= step {
			r.schedule(i.actor, r.Now())
		} else {
			waiting = append(waiting, i)
			r.nextPhase = min(r.nextPhase, i.until)
		}
	}
	r.idle = waiting
}

// working reports whether the background processes still have anybody to serve.
func (r *Run) working() bool { return !r.draining && len(r.idle) < len(r.backends) }

// writeAhead is the life of the bgwriter (BackgroundWriterMain).
func (a *actor) writeAhead(w *engine.BgWriter, delay time.Duration) error {
	r := a.run
	wake := func() {
		a.now = min(a.now, r.current.now)
		r.queue.hasten(a.id, a.now)
		r.horizon = r.queue.earliest()
	}
	for w != nil && r.working() {
		if r.stalled {
			a.sleep(delay)
			continue
		}
		if err := w.Round(); err != nil {
			return err
		}
		a.sleep(delay)
		if longer := w.Hibernate(&wake); longer > 0 {
			a.sleep(longer)
		}
	}
	return nil
}

// checkpoint is the life of the checkpointer.
func (a *actor) checkpoint(c *engine.Checkpointer) error {
	for a.run.working() {
		due, err := c.Turn(a.now)
		if err != nil {
			return err
		}
		a.sleep(max(due-a.now, 0))
	}
	return nil
}
