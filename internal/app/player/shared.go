package player

import (
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

// CheckShared refuses what a shared player cannot show, and a viewer's choice of a file on this machine.
func (p *Player) CheckShared(sc scenarios.Scenario) error {
	if !p.Shared {
		return nil
	}
	textbook := slices.ContainsFunc(sc.Policies, func(name string) bool { return policy.Named(name).Textbook != nil })
	if textbook || sc.Settings.InTurns.Value || sc.Settings.Reference.Accesses() > 0 || sc.Settings.Race.Buffers() > 0 {
		return badinput.Errorf("a textbook policy, a reference string, a race or in_turns cannot be served or recorded; such a run repeats exactly, so share its link from viz web")
	}
	if p.setup != nil && sc.Settings.Machine != p.scenario.Settings.Machine {
		return sc.CheckShareable()
	}
	return nil
}

// SendAs carries out one viewer's command, on the pane and the buffer that the viewer has chosen.
func (p *Player) SendAs(g *frame.Gaze, c frame.Command) {
	p.Send(frame.Command{Do: frame.Activate, N: int64(g.Active)})
	if p.selection = (frame.Selection{}); g.Selection.Kind == frame.ABuffer && g.Selection.Index >= 0 {
		p.Send(frame.Command{Do: frame.SelectBuffer, N: int64(g.Selection.Index)})
	}
	p.Send(c)
}

// Show is the last frame of Update as one viewer sees it, with samples in place
// of the pools. It is valid until the player is next called.
func (p *Player) Show(g *frame.Gaze) *frame.Frame {
	f := p.frame
	f.Panes, f.Inspection, f.Active, f.Colouring = nil, nil, 0, frame.ByState
	if len(p.panes) == 0 || len(p.panes) != len(p.frame.Panes) {
		return &f
	}
	if g.Colouring.Suits(p.isLive()) {
		f.Colouring = g.Colouring
	}
	f.Active = min(max(g.Active, 0), len(p.panes)-1)
	f.Inspection = p.inspect(f.Active, g.Selection)
	for i, pane := range p.panes {
		out := pane.out
		out.Buffers, out.Cells, out.Shades = nil, nil, pane.shades(f.Colouring)
		out.Patches = pane.patches(g.Windows[i], f.Colouring, len(p.panes))
		f.Panes = append(f.Panes, &out)
	}
	return &f
}

func (p *pane) patches(w frame.Window, colouring frame.Colouring, panes int) []frame.Patch {
	palette := cells{colouring: colouring, now: p.step, ageUnit: p.cells.ageUnit}
	return frame.Patches(p.size, w, panes, func(buf int) (frame.Buffer, frame.Cell) {
		b := p.buffer(engine.Buffer(buf))
		return b, palette.of(&b)
	})
}
