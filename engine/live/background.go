package live

import (
	"sync/atomic"
	"time"

	"github.com/coolclock/coolclock/engine"
)

// shortestRealDelay is PostgreSQL's minimum for bgwriter_delay. A shorter delay
// belongs to a small pool that stands in for a big one, and is more than an
// operating system's scheduler can be trusted to keep.
const shortestRealDelay = 10 * time.Millisecond

type bgwriter struct {
	engine *engine.BgWriter
	delay  time.Duration
	clock  *clock

	due       atomic.Int64 // when the present sleep ends, on the run's clock
	deciding  bool         // that sleep is the ordinary one, which hibernation may follow
	borrowing atomic.Bool  // a worker is taking its turn
	alarm     chan struct{}
	wake      func()
	reporter
}

func newBgWriter(e *engine.BgWriter, delay time.Duration, c *clock) *bgwriter {
	w := &bgwriter{engine: e, delay: delay, clock: c, alarm: make(chan struct{}, 1)}
	w.wake = func() {
		w.due.Store(int64(c.now()))
		select {
		case w.alarm <- struct{}{}:
		default:
		}
	}
	w.init(e.Stats(), func(r *report) { r.bgwriter = e.Views(r.bgwriter[:0]) })
	return w
}

// work is BackgroundWriterMain.
func (w *bgwriter) work(done <-chan struct{}) error {
	for w.clock.sleepUntil(&w.due, w.alarm, done) {
		if err := w.turn(); err != nil {
			return err
		}
	}
	return nil
}

// turn ends a sleep that is over, with a round or with hibernation.
func (w *bgwriter) turn() error {
	due := w.due.Load()
	if int64(w.clock.now()) < due { // another worker has just taken this turn
		return nil
	}
	if w.deciding {
		w.deciding = false
		if longer := w.engine.Hibernate(&w.wake); longer > 0 {
			w.due.CompareAndSwap(due, due+int64(longer)) // unless already woken
			return nil
		}
	}
	err := w.engine.Round()
	w.publish()
	w.deciding = true
	w.due.Store(int64(w.clock.now() + w.delay))
	return err
}

type checkpointer struct {
	engine *engine.Checkpointer
	due    atomic.Int64
	reporter
}

func newCheckpointer(e *engine.Checkpointer, timeout time.Duration) *checkpointer {
	c := &checkpointer{engine: e}
	c.due.Store(int64(timeout))
	c.init(e.Stats(), func(*report) {})
	return c
}

func (c *checkpointer) work(clock *clock, done <-chan struct{}) error {
	for clock.sleepUntil(&c.due, nil, done) {
		due, err := c.engine.Turn(clock.now())
		if err != nil {
			return err
		}
		c.publish()
		c.due.Store(int64(due))
	}
	return nil
}
