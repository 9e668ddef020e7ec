package player

import (
	"fmt"
	"math"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/text/number"
)

// describePolicy fills in what never changes in the pane's part of the frame.
func (p *pane) describePolicy() {
	out, policy, v := &p.out, p.run.Policy, &p.setup.Settings
	out.Policy, out.Summary, out.Rules, out.Levels, out.Unit = policy.Name, policy.Summary, policy.Rules(), policy.Levels(), p.unit()
	out.Size, out.Buffers, out.Cells = p.size, p.buffers, p.cells.all
	if e := policy.Engine; e != nil {
		out.Locked, out.Batch, out.Lead.On = e.LocksSweep(), 1, v.BgWriterMaxPages > 0
		out.Lead.Cools = out.Lead.On && e.Precools()
		if e.Batched() {
			out.Batch = v.Batch.Value
		}
	}
}

func (p *pane) compose(forwards bool) *frame.Pane {
	out := &p.out
	out.Cooled = p.cooled(out.Cooled, forwards)
	out.Shades, out.Focus, out.Narration = p.shades(p.cells.colouring), p.focus(), p.narration()
	out.Parts, out.Hand, out.HandNode, out.Structure = p.view.Parts, p.view.Hand, p.view.HandNode, p.view.Structure
	out.Probation = p.view.Probation
	out.Lead.Cursor, out.Lead.Length = p.view.Cursor, p.view.Lead
	out.Fallbacks = p.tally.Count(engine.Fallbacks)

	out.Backends, out.HasRings = out.Backends[:0], false
	for i := range p.backends[:p.view.Backends] {
		b := &p.backends[i]
		out.HasRings = out.HasRings || len(b.Ring) > 0
		out.Backends = append(out.Backends, frame.Backend{
			Node: b.Node, Batch: b.Batch, Ring: b.Ring, Forcing: b.Forcing,
			WantsHand: (b.Doing == sim.Stepping || b.Doing == sim.Waiting) && b.Step.Op.Target() == engine.TargetHand,
		})
	}
	h := &p.history
	out.Samples, out.Columns = h.samples[:h.until(p.step)], h.columns[:min(int64(len(h.columns)), p.step)]
	out.Headline, out.Totals = p.headline(), p.totals()
	out.Views = p.views(p.cells.colouring)
	return out
}

func decimal(value float64, format string) string {
	if math.IsNaN(value) {
		return frame.None
	}
	return fmt.Sprintf(format, value)
}

// headline is the figures in the middle of the ring: recent ones, or for a
// reference string the totals.
func (p *pane) headline() []frame.Figure {
	const samples = 8
	t := &p.tally
	if p.setup.Mode == mode.Reference || p.setup.Mode == mode.Race {
		misses, hits := t.Total().Misses(), t.Total().Hits
		return []frame.Figure{
			{Label: number.Noun(misses, "miss"), Value: number.Count(misses)},
			{Label: number.Noun(hits, "hit"), Value: number.Count(hits)},
		}
	}
	if earlier := p.history.recent(p.step, samples); earlier != nil {
		t = t.Since(earlier)
	}
	figures := []frame.Figure{{Label: "recent hit ratio", Value: decimal(per(t.Total().Hits, accesses(t), 100), "%.1f%%")}}
	if p.isEngine() {
		figures = append(figures,
			frame.Figure{Label: "ticks per victim", Value: decimal(per(t.Count(engine.VictimTicks), t[report.Victims], 1), "%.1f")},
			frame.Figure{Label: "hand claims per victim", Value: decimal(per(t.Count(engine.HandClaims), t[report.Victims], 1), "%.2f")})
	}
	if p.view.Probation != nil {
		share := per(t.Count(engine.ProbationAllocations), t[report.Victims], 100)
		figures[2] = frame.Figure{Label: "evicted from probation", Value: decimal(share, "%.0f%%")}
	}
	if p.out.Locked {
		free := per(t.Count(engine.FreelistAllocations), t.Count(engine.Allocations), 100)
		waited := per(t.Count(engine.HandWaits), t.Count(engine.Allocations), 100)
		figures[2] = frame.Figure{Label: "from the freelist", Value: decimal(free, "%.0f%%")}
		figures = append(figures, frame.Figure{Label: "wait for the lock", Value: decimal(waited, "%.1f%%")})
	}
	return figures
}

// totals has the same labels under every policy, so that panes can share a table.
func (p *pane) totals() []frame.Figure {
	t := p.run.Counted(&p.tally, p.step)
	if p.setup.FastForwards() && p.step < p.setup.Warmup() {
		t = &p.tally // A warm-up that takes a while shows its own figures.
	}
	io := t.Total()
	ofEngine := func(n int64) string {
		if !p.isEngine() {
			return frame.None
		}
		return number.Count(n)
	}
	return []frame.Figure{
		{Label: "hit ratio", Value: decimal(per(io.Hits, accesses(t), 100), "%.1f%%")},
		{Label: "misses", Value: number.Count(io.Misses())},
		{Label: "evictions", Value: number.Count(io.Evictions)},
		{Label: "ring reuses", Value: ofEngine(io.Reuses)},
		{Label: "hand claims", Value: ofEngine(t.Count(engine.HandClaims))},
		{Label: "fallbacks", Value: ofEngine(t.Count(engine.Fallbacks))},
		{Label: "backend writes", Value: number.Count(io.Writes)},
		{Label: "bgwriter writes", Value: ofEngine(t.Count(engine.BgWriterWrites))},
	}
}
