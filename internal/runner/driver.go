package runner

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/live"
	"github.com/coolclock/coolclock/engine/sim"
)

// driver is sim or live, made to hand control back by a deadline.
type driver interface {
	advance(step int64, deadline time.Time) (reached bool, err error)
	halt()
	Close()

	Step() int64
	Elapsed() time.Duration
	HandBusy() time.Duration
	Observe(*engine.Activity)
	ResetStats()
}

type simDriver struct{ *sim.Run }

func (d simDriver) advance(step int64, deadline time.Time) (bool, error) {
	const stepsPerLook = 2048 // under a millisecond even in a browser
	for {
		if reached, err := d.Advance(step, stepsPerLook); reached || err != nil || time.Now().After(deadline) {
			return reached && err == nil, err
		}
	}
}

func (simDriver) halt() {}

type liveDriver struct {
	*live.Run
	target int64
	done   chan error // not nil while the run goes on in the background
}

func (d *liveDriver) advance(step int64, deadline time.Time) (bool, error) {
	if d.done != nil && step < d.target {
		d.halt()
	}
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	for d.done != nil || d.Step() < step {
		if d.done == nil {
			done := make(chan error, 1)
			go func() { done <- d.RunUntil(step) }()
			d.target, d.done = step, done
		}
		select {
		case err := <-d.done:
			if d.done = nil; err != nil {
				return false, err
			}
		case <-timeout.C:
			return false, nil
		}
	}
	return true, nil
}

func (d *liveDriver) halt() {
	if d.done != nil {
		d.Interrupt()
		<-d.done // the next RunUntil returns any error again
		d.done = nil
	}
}

func (d *liveDriver) Close() { d.halt() }

func (*liveDriver) HandBusy() time.Duration { return 0 }
