package runner

import (
	"errors"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/live"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/policy"
	"github.com/coolclock/coolclock/internal/report"
)

type liveDriver struct {
	run      *live.Run
	pool     *engine.Pool
	nodes    []int // of each backend
	activity live.Activity

	target int64
	done   chan error // not nil while the run goes on in the background

	err error // from a run that was halted

	elapsedAtReset time.Duration
}

func newLiveDriver(s *Setup, p policy.Policy, clients []*workload.Client) (*liveDriver, error) {
	pool, err := engine.New(PoolConfig(&s.Settings, p))
	if err != nil {
		return nil, err
	}
	d := &liveDriver{pool: pool}
	for _, c := range clients {
		d.nodes = append(d.nodes, c.Node)
	}
	d.run, err = live.New(live.Config{Pool: pool, Clients: clients})
	return d, err
}

func (d *liveDriver) advance(step int64, deadline time.Time) (bool, error) {
	if step < d.target {
		d.Halt()
	}
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	for d.err == nil && (d.done != nil || d.Step() < step) {
		if d.done == nil {
			done := make(chan error, 1)
			go func() { done <- d.run.RunUntil(step) }()
			d.target, d.done = step, done
		}
		select {
		case d.err = <-d.done:
			d.done = nil
		case <-timeout.C:
			return false, nil
		}
	}
	return d.err == nil, d.err
}

func (d *liveDriver) Halt() {
	if d.done != nil {
		d.run.Interrupt()
		d.err, d.done = <-d.done, nil
	}
}

func (*liveDriver) tick(int64) (Event, bool, error) {
	return Event{}, false, errors.New("a live run cannot stop between atomic steps")
}

func (d *liveDriver) tally(t *report.Tally) {
	d.run.Observe(&d.activity)
	t.SetStats(&d.activity.Stats)
	t[report.ElapsedNs], t[report.HandBusyNs] = int64(d.run.Elapsed()-d.elapsedAtReset), 0
}

func (d *liveDriver) resetStats() {
	d.run.ResetStats()
	d.elapsedAtReset = d.run.Elapsed()
}

func (d *liveDriver) Observe(v *View) {
	d.run.Observe(&d.activity)
	*v = View{HandNode: -1, BgWriter: d.activity.BgWriter, Backends: len(d.nodes)}
	v.Hand, v.Passes = d.pool.Hand()
}

func (d *liveDriver) Backend(i int, b *Backend) {
	*b = Backend{sim.Status{Process: sim.Process(i), Node: d.nodes[i]}, d.activity.Backends[i]}
}

func (d *liveDriver) add(c *workload.Client) error {
	d.nodes = append(d.nodes, c.Node)
	d.run.Add(c)
	return nil
}

func (d *liveDriver) Buffer(buf engine.Buffer) frame.Buffer {
	return frame.BufferOf(d.pool.Header(buf))
}
func (d *liveDriver) Changed() []engine.Buffer { return nil }
func (d *liveDriver) Step() int64              { return d.run.Step() }
func (d *liveDriver) Close()                   { d.Halt() }
func (d *liveDriver) rouse()                   {}
func (d *liveDriver) stall(stalled bool)       { d.run.Stall(stalled) }
