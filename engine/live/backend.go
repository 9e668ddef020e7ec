package live

import (
	"errors"
	"runtime"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

type backend struct {
	engine *engine.Backend
	client *workload.Client
	reporter
}

func newBackend(e *engine.Backend, client *workload.Client) *backend {
	b := &backend{engine: e, client: client}
	b.init(e.Stats(), func(r *report) { e.View(&r.backend) })
	return b
}

// stretch is a range of steps that a fixed set of backends shares out.
type stretch struct {
	run         *Run
	from, until int64
	chunk       int64
	crowded     bool      // there are more backends than processors
	bgwriter    *bgwriter // nil if it is off or stalled
	done        chan struct{}
}

// take hands out the next few accesses. The bgwriter's turn is looked at last
// thing before them: if a backend could be descheduled in between, each of
// hundreds would make its chunk while a round was overdue.
func (s *stretch) take() int64 {
	if s.bgwriter != nil {
		s.bgwriter.giveWay(s.run)
	}
	for !s.run.stopping() {
		handed := s.run.handed.Load()
		if n := min(s.chunk, s.until-handed); s.run.handed.CompareAndSwap(handed, handed+n) {
			return n
		}
	}
	return 0
}

func (b *backend) work(s *stretch) error {
	// The client changes at every access, so it works on a copy that shares no
	// cache line with another backend's.
	client := new(struct {
		_ [64]byte
		workload.Client
		_ [64]byte
	})
	client.Client = *b.client
	defer func() { *b.client = client.Client }()

	for n := s.take(); n > 0; n = s.take() {
		left, err := perform(b.engine, &client.Client, n, s.from)
		if left > 0 { // the source ran out, or the storage failed
			s.run.handed.Add(-left)
			return err
		}
		b.publish()
		if s.crowded {
			runtime.Gosched()
		}
	}
	return nil
}

// perform makes n accesses, or returns how many it could not.
func perform(e *engine.Backend, c *workload.Client, n, step int64) (left int64, err error) {
	for n > 0 {
		access := c.Next(step)
		if access == nil {
			return n, nil
		}
		if access.Does&workload.Release != 0 {
			c.Release(e, access.Page)
			continue
		}
		buf, _, err := e.Pin(access.Request)
		for err != nil {
			if !errors.Is(err, engine.ErrNoUnpinnedBuffers) {
				return n, err
			}
			runtime.Gosched() // the client tries again
			buf, _, err = e.Pin(access.Request)
		}
		if err := c.Finish(e, access, buf); err != nil {
			return n, err
		}
		n--
	}
	return 0, nil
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
