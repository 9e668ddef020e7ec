package player

import (
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

const (
	// recordedAccesses is how much of the end of a move goes into the journal.
	recordedAccesses = 2048

	// fastestRecorded is the speed up to which playing keeps the journal, in
	// accesses a second. Recording costs about ten times as much as running.
	fastestRecorded = 5000

	strideTime = time.Millisecond
)

// position is a place on the timeline: a step, and some atomic steps more in one pane.
type position struct {
	step         int64
	pane, offset int
}

func (p *Player) isLive() bool { return p.driver == runner.Live }

func (p *Player) position() position {
	var at position
	for i, pane := range p.panes {
		if i == 0 || pane.step < at.step {
			at.step = pane.step
		}
		if pane.offset > 0 {
			at.pane, at.offset = i, pane.offset
		}
	}
	return at
}

func (p *Player) finished() bool { return len(p.panes) > 0 && p.position().step == p.setup.Steps() }

// aligned reports whether all panes stand at one step.
func (p *Player) aligned() bool {
	for _, pane := range p.panes {
		if pane.step != p.panes[0].step || pane.adrift || pane.offset > 0 {
			return false
		}
	}
	return true
}

// align brings the panes to the first step that none of them has passed.
func (p *Player) align() error {
	var step int64
	for _, pane := range p.panes {
		if step = max(step, pane.step); pane.adrift || pane.offset > 0 {
			step = max(step, pane.step+1)
		}
	}
	return p.goTo(step)
}

var errNoPast = badinput.Errorf("a live run cannot be repeated, so it has no past and no atomic steps; use the sim driver for those")

// goTo moves every pane to a step: through the journal if it reaches there, and
// otherwise by running, from the seed if need be.
func (p *Player) goTo(step int64) error {
	step = min(max(step, 0), p.setup.Steps())
	for _, pane := range p.panes {
		if pane.canReach(step) {
			continue
		}
		if p.isLive() {
			return errNoPast
		}
		if err := p.restart(); err != nil {
			return err
		}
		break
	}
	if p.setup.HasReference() {
		return p.moveTo(step, 0) // the table needs every access
	}
	return p.moveTo(step, step-recordedAccesses)
}

// moveTo takes the panes to a step that each can reach, in strides so that they
// stay together, and records from an earlier step on.
func (p *Player) moveTo(step, recordFrom int64) error {
	for _, pane := range p.panes {
		pane.rewindTowards(step)
	}
	for from := p.position().step; ; {
		at := p.position().step
		if at >= step && p.aligned() {
			return nil
		}
		p.job.done = float64(at-from) / float64(max(step-from, 1))
		to, record := min(step, at+p.stride), at >= recordFrom && !p.isLive()
		switch {
		case p.isLive() && len(p.panes) == 1:
			to = step // one live run needs no lining up, and never stops to be looked at
		case !record && !p.isLive():
			to = min(to, recordFrom)
		}

		began := time.Now()
		for _, pane := range p.panes {
			if err := pane.advance(to, record, p); err != nil {
				return err
			}
		}
		p.fitStride(to-at, time.Since(began))
		if p.stale = true; to < step {
			if err := p.breathe(); err != nil {
				return err
			}
		}
	}
}

func (p *Player) fitStride(made int64, took time.Duration) {
	wanted := strideTime
	if p.isLive() {
		wanted *= 8 // starting and stopping goroutines must cost nothing beside it
	}
	switch {
	case took > 2*wanted:
		p.stride = max(p.stride/4, 1)
	case took < wanted/2 && made == p.stride:
		p.stride *= 2
	}
}

func (p *Player) goToPosition(to position) error {
	if err := p.goTo(to.step); err != nil || p.isLive() {
		return err
	}
	for pane := p.panes[to.pane]; pane.offset < to.offset && !p.finished(); {
		e, err := pane.nextStop(p)
		if err != nil {
			return err
		}
		if e.boundary { // the access has fewer atomic steps than that
			return p.goTo(pane.step)
		}
	}
	return nil
}

// play is the job that follows the clock on the wall.
func (p *Player) play() error {
	for {
		step, recordFrom := p.position().step+int64(p.owed), int64(0)
		if p.speed > fastestRecorded && !p.setup.HasReference() {
			recordFrom = p.setup.Steps()
		}
		if p.speed == frame.FullSpeed {
			step = p.setup.Steps()
		}
		p.owed -= float64(int64(p.owed))
		if step > p.position().step {
			if err := p.moveTo(min(step, p.setup.Steps()), recordFrom); err != nil {
				return err
			}
		}
		p.owed = min(p.owed, max(p.speed/4, 1)) // a speed that is out of reach builds no debt
		if p.finished() {
			p.playing = false
			return nil
		}
		if err := p.nextFrame(); err != nil {
			return err
		}
	}
}

func (p *Player) startAgain() error {
	if p.isLive() {
		if err := p.restart(); err != nil {
			return err
		}
	}
	return p.goTo(p.setup.Warmup())
}

func (p *Player) step(unit frame.Unit, n int64) error {
	if unit == frame.Access || unit == "" {
		at := p.position()
		if n < 0 && at.offset > 0 {
			n++ // the first step back is to the access just completed
		}
		return p.goTo(at.step + min(max(n, -p.setup.Steps()), p.setup.Steps()))
	}
	if err := badinput.OneOf("unit", unit, frame.Units); err != nil {
		return err
	}
	if p.isLive() {
		return errNoPast
	}
	forward, back := p.atomicForward, p.atomicBack
	if unit == frame.Eviction {
		forward, back = p.evictionForward, p.evictionBack
	}
	for ; n > 0 && !p.finished(); n-- {
		if err := forward(); err != nil {
			return err
		}
	}
	for ; n < 0 && p.position() != (position{}); n++ {
		if err := back(); err != nil {
			return err
		}
	}
	return nil
}

// inActivePane drops an offset that another pane has.
func (p *Player) inActivePane() error {
	if at := p.position(); at.offset > 0 && at.pane != p.active {
		return p.goTo(at.step)
	}
	return nil
}

func (p *Player) atomicForward() error {
	if err := p.inActivePane(); err != nil {
		return err
	}
	pane := p.panes[p.active]
	e, err := pane.nextStop(p)
	if err != nil || !e.boundary {
		return err
	}
	return p.goTo(pane.step)
}

func (p *Player) atomicBack() error {
	if err := p.inActivePane(); err != nil {
		return err
	}
	to := p.position()
	if to.pane = p.active; to.offset == 0 && to.step > 0 {
		// Count the atomic steps of the access before.
		to.step--
		if err := p.goTo(to.step); err != nil {
			return err
		}
		for e := new(entry); !e.boundary; to.offset++ {
			var err error
			if e, err = p.panes[p.active].nextStop(p); err != nil {
				return err
			}
		}
	}
	to.offset = max(to.offset-1, 0)
	return p.goToPosition(to)
}
