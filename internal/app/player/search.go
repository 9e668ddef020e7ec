package player

import (
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/scenarios"
)

// search takes one pane on by atomic steps until one of them is wanted. The
// other panes follow it, a little behind until the end.
func (p *Player) search(pane *pane, what string, wanted func(*entry) bool) error {
	const lag = 256
	if at := p.position(); at.offset > 0 && p.panes[at.pane] != pane {
		if err := p.goTo(at.step); err != nil {
			return err
		}
	}
	for from, found := pane.step, false; !found; {
		if pane.step == p.setup.Steps() {
			p.tell("The run ended without " + what + ".")
			break
		}
		e, err := pane.nextStop(p)
		if err != nil {
			return err
		}
		if found = wanted(e); e.boundary && pane.step%lag == 0 {
			if err := p.goTo(pane.step); err != nil {
				return err
			}
			p.job.done = float64(pane.step-from) / float64(p.setup.Steps()-from)
		}
	}
	return p.goToPosition(position{pane.step, slices.Index(p.panes, pane), pane.offset})
}

func (p *Player) runUntil(h frame.Happening) error {
	if err := badinput.OneOf("happening", h, frame.Happenings); err != nil {
		return err
	}
	if p.isLive() {
		return errNoPast
	}
	rises := func(c engine.Counter) func(*entry) bool { return func(e *entry) bool { return e.counts(c) } }
	switch h {
	case frame.LostClaim:
		if p.setup.InTurns() {
			return badinput.Errorf("nothing races in a run in turns, so no CAS can be lost")
		}
		return p.searchWhere("a lost CAS", (*pane).isEngine, rises(engine.LostClaims))
	case frame.Fallback:
		return p.searchWhere("a fallback", func(pane *pane) bool { return pane.isEngine() && pane.run.Policy.Engine.HasFallback() }, rises(engine.Fallbacks))
	case frame.Round:
		return p.searchWhere("a round of the bgwriter", func(pane *pane) bool { return pane.out.Lead.On }, func(e *entry) bool {
			return e.Before.Process == sim.BgWriter && (e.Before.Step.Op == engine.OpLockHand || e.Before.Step.Op == engine.OpReadHand) && e.Before.Step.Index == 0
		})
	case frame.BackendWrite:
		return p.search(p.panes[p.active], "a backend writing a victim", func(e *entry) bool { return e.boundary && e.story.wrote })
	case frame.Evicted:
		return p.untilEvicted()
	default:
		return p.firstDifference()
	}
}

// searchWhere searches the active pane, or else the first in which the thing can happen.
func (p *Player) searchWhere(what string, can func(*pane) bool, wanted func(*entry) bool) error {
	if !can(p.panes[p.active]) {
		i := slices.IndexFunc(p.panes, can)
		if i < 0 {
			return badinput.Errorf("%s cannot happen in this run; try the policy cooling, with the bgwriter on", what)
		}
		p.active = i
	}
	return p.search(p.panes[p.active], what, wanted)
}

func (p *Player) untilEvicted() error {
	if p.selection.Kind != frame.ABuffer || !p.selected().Is(frame.Used) {
		return badinput.Errorf("select a buffer that holds a page first")
	}
	buf, page := engine.Buffer(p.selection.Index), p.selected().Page
	return p.search(p.panes[p.active], "evicting that page", func(e *entry) bool {
		return slices.ContainsFunc(e.buffers, func(c bufferChange) bool { return c.buf == buf && c.evicts() && c.before.Page == page })
	})
}

func (p *Player) evictionForward() error {
	return p.search(p.panes[p.active], "another eviction", func(e *entry) bool { return e.boundary && e.story.evicted })
}

func (p *Player) evictionBack() error {
	for {
		if err := p.step(frame.Access, -1); err != nil {
			return err
		}
		pane := p.panes[p.active]
		if e := pane.journal.last(); pane.step == 0 || e != nil && e.story.evicted {
			return nil
		}
		if total := pane.tally.Total(); total.Evictions+total.Reuses == 0 {
			return p.goTo(0)
		}
		if err := p.breathe(); err != nil {
			return err
		}
	}
}

// firstDifference plays all panes on one fixed sequence from an empty pool, up
// to the first access on which they disagree about the hit or the victim.
func (p *Player) firstDifference() error {
	if len(p.panes) < 2 {
		return badinput.Errorf("add a second policy to compare with")
	}
	if !p.setup.InTurns() {
		if err := p.change(func(sc *scenarios.Scenario) error { return sc.Set("in_turns", "true") }); err != nil {
			return err
		}
	}
	if err := p.goTo(0); err != nil {
		return err
	}
	for step := int64(1); step <= p.setup.Steps(); step++ {
		if err := p.moveTo(step, 0); err != nil {
			return err
		}
		first := p.panes[0].journal.last().story
		for _, pane := range p.panes[1:] {
			if s := pane.journal.last().story; s.Hit != first.Hit || s.evicted != first.evicted || s.victim.Page != first.victim.Page {
				p.tell(fmt.Sprintf("The policies first differ at step %s of one fixed sequence, from an empty pool.", number.Count(step)))
				return nil
			}
		}
		if err := p.breathe(); err != nil {
			return err
		}
	}
	p.tell("These policies never differ on this sequence: they hit and evict the same pages.")
	return nil
}
