package live

import (
	"runtime"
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

	due      atomic.Int64 // when the present sleep ends, on the run's clock
	deciding bool         // that sleep is the ordinary one, which hibernation may follow
	alarm    chan struct{}
	wake     func()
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
	w.init(e.Stats(), func(r *report) { r.bgwriter = e.View() })
	return w
}

// work is BackgroundWriterMain.
func (w *bgwriter) work(done <-chan struct{}) error {
	for w.clock.sleepUntil(&w.due, w.alarm, done) {
		if w.deciding {
			w.deciding = false
			due := w.due.Load()
			if longer := w.engine.Hibernate(&w.wake); longer > 0 {
				w.due.CompareAndSwap(due, due+int64(longer)) // unless already woken
				continue
			}
		}
		if err := w.engine.Round(); err != nil {
			return err
		}
		w.publish()
		w.deciding = true
		w.due.Store(int64(w.clock.now() + w.delay))
	}
	return nil
}

// giveWay lends a backend's processor to a writer whose round is due.
//
// With a scaled-down delay, the backend also waits while the round is more than
// two delays late. One time slice lost to another process would otherwise be
// hundreds of rounds, which no real server's bgwriter misses.
func (w *bgwriter) giveWay(r *Run) {
	late := func() time.Duration { return w.clock.now() - time.Duration(w.due.Load()) }
	if late() < 0 {
		return
	}
	runtime.Gosched()
	for w.delay < shortestRealDelay && late() > 2*w.delay && !r.stopping() {
		runtime.Gosched()
	}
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
