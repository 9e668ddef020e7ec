package live

import (
	"errors"
	"runtime"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

type backend struct {
	engine  *engine.Backend
	client  workload.Client
	pending []workload.Access
	active  bool
	until   int64 // the step at which active may change
	reporter
}

func newBackend(e *engine.Backend, client workload.Client) *backend {
	b := &backend{engine: e, client: client}
	b.reporter.init(e.Stats(), func(r *report) { e.View(&r.backend) })
	return b
}

// enter moves the backend into the phase of a step, and reports whether it works there.
func (b *backend) enter(step int64) bool {
	if step >= b.until {
		b.active, b.until = b.client.Source.Active(step)
		b.pending = nil
		b.engine.ReleaseRings()
	}
	return b.active
}

// stretch is a range of steps that a fixed set of backends shares out.
type stretch struct {
	run         *Run
	from, until int64
	chunk       int64
	crowded     bool // there are more backends than processors
	done        chan struct{}
}

// take hands out the next few accesses.
func (s *stretch) take() int64 {
	for !s.run.stopping() {
		handed := s.run.handed.Load()
		if n := min(s.chunk, s.until-handed); s.run.handed.CompareAndSwap(handed, handed+n) {
			return n
		}
	}
	return 0
}

func (b *backend) work(s *stretch) error {
	for n := s.take(); n > 0; n = s.take() {
		if err := b.perform(n, s.from); err != nil {
			return err
		}
		b.publish()
		if w := s.run.bgwriter; w != nil {
			w.giveWay(s.run)
		}
		if s.crowded {
			runtime.Gosched()
		}
	}
	return nil
}

func (b *backend) perform(n, step int64) error {
	e, pending := b.engine, b.pending
	for ; n > 0; n-- {
		if len(pending) == 0 {
			pending = b.client.Source.Next(step)
		}
		access := &pending[0]
		pending = pending[1:]

		buf, _, err := e.Pin(access.Request)
		for err != nil {
			if !errors.Is(err, engine.ErrNoUnpinnedBuffers) {
				return err
			}
			runtime.Gosched() // the client tries again
			buf, _, err = e.Pin(access.Request)
		}
		if err := b.client.Finish(e, access, buf); err != nil {
			return err
		}
	}
	b.pending = pending
	return nil
}

// backOff waits for another actor. Locks are held for nanoseconds, so it spins
// first. After that the holder is probably descheduled or waiting for storage.
func backOff(_ engine.Step, attempt int) {
	const spins, yields, nap = 100, 2000, 50 * time.Microsecond
	switch {
	case attempt < spins:
	case attempt < yields:
		runtime.Gosched()
	default:
		time.Sleep(nap)
	}
}
