package sim

import (
	"errors"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// serve is the life of a backend.
func (a *actor) serve(b *engine.Backend, c *workload.Client) error {
	r := a.run
	var active bool
	var until int64
	for !r.draining {
		if r.step >= until {
			active, until = c.Source.Active(r.step)
			b.ReleaseRings()
		}
		if !active {
			r.idle = append(r.idle, idler{a, until})
			r.nextPhase = min(r.nextPhase, until)
			a.park()
			continue
		}
		accesses := c.Source.Next(r.step)
		for i := range accesses {
			if err := a.perform(b, c, &accesses[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *actor) perform(b *engine.Backend, c *workload.Client, access *workload.Access) error {
	r, m := a.run, &a.run.machine
	if access.Does&workload.Statement != 0 {
		a.spend(m.Statement - m.Statement/4 + time.Duration(a.random.Below(int64(m.Statement/2)+1)))
	}
	if r.begun == r.steps {
		return nil
	}
	r.begun++

	buf, _, err := b.Pin(access.Request)
	for err != nil {
		if !errors.Is(err, engine.ErrNoUnpinnedBuffers) {
			return err
		}
		a.spend(m.Statement + m.Read) // the client tries again
		buf, _, err = b.Pin(access.Request)
	}
	a.completed()

	if access.Does&workload.WholePage != 0 {
		a.spend(m.Page)
	} else {
		a.spend(m.Row)
	}
	return c.Finish(b, access, buf)
}

// completed counts an access, at the moment that the engine counts its hit or miss.
func (a *actor) completed() {
	r := a.run
	r.step++
	r.elapsed = a.now
	if r.step >= r.nextPhase {
		r.startPhases(a.now)
	}
	if r.step == r.steps {
		r.draining = true
	} else if r.step == r.target {
		r.fuel = 0
		a.pause()
	}
}

// idler is a backend between phases.
type idler struct {
	actor *actor
	until int64
}

func (r *Run) startPhases(now time.Duration) {
	r.nextPhase = workload.Forever
	waiting := r.idle[:0]
	for _, i := range r.idle {
		if i.until <= r.step {
			r.schedule(i.actor, now)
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
	for r.working() {
		if err := w.Round(); err != nil {
			return err
		}
		a.spend(delay)
		if longer := w.Hibernate(&wake); longer > 0 {
			a.spend(longer)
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
		a.spend(max(due-a.now, 0))
	}
	return nil
}
