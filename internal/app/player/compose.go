package player

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/scenarios"
)

// patience is how long work may take before its progress is shown.
const patience = 150 * time.Millisecond

// compose makes the frame again if anything has changed.
func (p *Player) compose() {
	f := &p.frame
	if !p.colouring.Suits(p.isLive()) {
		p.colouring = frame.ByState
		p.tell(frame.NoOrigins)
	}
	for _, pane := range p.panes {
		pane.sync()
		rolled := pane.roll()
		p.stale = pane.cells.refresh(pane.buffers, p.colouring, pane.step) || rolled || p.stale
		pane.out.Cooled = pane.out.Cooled[:0]
	}
	if !p.stale {
		return
	}
	p.stale = false
	f.Revision++
	f.Playing, f.Speed, f.Live, f.Colouring, f.Busy = p.playing, p.speed, p.isLive(), p.colouring, nil
	if j := p.job; j != nil && j.kind != playback && (time.Since(j.began) > patience || len(p.panes) == 0) {
		f.Busy = &frame.Progress{Label: j.label, Done: j.done, CanCancel: j.kind != essential}
	}
	f.Panes, f.Inspection, f.Lesson = f.Panes[:0], nil, p.lessonPage()
	if len(p.panes) == 0 {
		return
	}

	if p.composed != p.edition {
		p.composed = p.edition
		p.composeScenario()
	}
	at := p.position()
	forwards := at.step > f.Step || at.step == f.Step && at.offset >= f.Offset
	jumped := !p.playing && at.step-f.Step > recordedAccesses // coolings on the way are old news
	f.Step, f.Offset, f.Active, f.Finished = at.step, at.offset, p.active, p.finished()
	f.Stalled = intervention.Stalled(intervention.Until(p.scenario.Interventions, at.step))
	for _, pane := range p.panes {
		f.Panes = append(f.Panes, pane.compose(forwards && f.Busy == nil && !jumped))
	}
	f.Elapsed, f.Inspection = p.panes[p.active].tally.Elapsed(), p.inspect(p.active, p.selection)
}

// composeScenario fills in what changes only with the scenario.
func (p *Player) composeScenario() {
	f, s, sc := &p.frame, p.setup, &p.scenario
	f.Scenario, f.Title, f.Description, f.Names = sc.Name, sc.Title, sc.Description, s.Names()
	f.Nodes, f.Warmup, f.Steps, f.InTurns, f.Basis = s.Machine.Nodes, s.Warmup(), s.Steps(), s.InTurns(), ""
	f.HasTrace, f.Private, f.Curve = sc.Trace != nil, sc.IsPrivate(), nil
	f.Endless, f.Placed = s.Settings.Accesses == settings.MaxSteps, p.panes[0].run.Placed()
	if s.Clocked() {
		f.Basis = string(p.driver.Basis())
	}
	f.Reference, f.Marks, f.Metrics, f.Settings = s.Settings.Reference.Steps(), nil, nil, nil

	for _, g := range s.Plan.Groups {
		for _, phase := range g.Phases {
			switch mark := (frame.Mark{From: phase.From, Until: phase.Until, Label: string(phase.Workload)}); {
			case mark.From == 0 || mark.From >= f.Steps:
			case mark.Until >= f.Steps:
				f.Marks = append(f.Marks, frame.Mark{From: mark.From, Until: mark.From, Label: mark.Label + " starts"})
			default:
				f.Marks = append(f.Marks, mark)
			}
		}
	}
	for _, i := range sc.Interventions {
		f.Marks = append(f.Marks, frame.Mark{From: i.Step, Until: i.Step, Label: i.Label()})
	}
	for _, m := range metricsFor(s) {
		if m.clocked {
			m.Unit += ", " + f.Basis
		}
		f.Metrics = append(f.Metrics, m.Metric)
	}
	for _, setting := range settings.All() {
		row := frame.Setting{
			Name: setting.Name, Help: setting.Help, Range: setting.Range, Choices: setting.Choices,
			Value: setting.Get(&sc.Settings), Resolved: setting.Get(&s.Settings),
		}
		if setting.Name == "machine" {
			row.Choices = scenarios.MachineNames()
		}
		if p.driver.Scope().Takes(&setting) && (sc.Trace == nil || setting.Scope == settings.Everywhere) {
			f.Settings = append(f.Settings, row)
		}
	}
}

func catalogue() *frame.Catalogue {
	c := new(frame.Catalogue)
	for _, name := range scenarios.Names() {
		if sc, err := scenarios.Builtin(name); err == nil {
			c.Scenarios = append(c.Scenarios, frame.Choice{Name: name, Title: sc.Title})
		}
	}
	shelf := func(c frame.Choice) int {
		return strings.Count(c.Title, "Doubt: ") + 2*strings.Count(c.Title, "Worst found: ")
	}
	slices.SortStableFunc(c.Scenarios, func(a, b frame.Choice) int { return shelf(a) - shelf(b) })
	for _, name := range scenarios.LessonNames() {
		if l, err := scenarios.BuiltinLesson(name); err == nil {
			c.Lessons = append(c.Lessons, frame.Choice{Name: name, Title: l.Title})
		}
	}
	for _, p := range policy.All() {
		c.Policies = append(c.Policies, frame.Choice{Name: p.Name, Title: p.Summary})
	}
	return c
}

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
	if p.setup.HasReference() || p.setup.HasRace() {
		misses, hits := t.Total().Misses(), t.Total().Hits
		return []frame.Figure{{Label: number.Noun(misses, "miss"), Value: number.Count(misses)}, {Label: number.Noun(hits, "hit"), Value: number.Count(hits)}}
	}
	if earlier := p.history.recent(p.step, samples); earlier != nil {
		t = t.Since(earlier)
	}
	figures := []frame.Figure{{Label: "recent hit ratio", Value: decimal(per(t.Total().Hits, accesses(t), 100), "%.1f%%")}}
	if p.isEngine() {
		figures = append(figures,
			frame.Figure{Label: "ticks per victim", Value: decimal(per(t.Count(engine.Ticks), t[report.Victims], 1), "%.1f")},
			frame.Figure{Label: "hand claims per victim", Value: decimal(per(t.Count(engine.HandClaims), t[report.Victims], 1), "%.2f")})
	}
	if p.view.Probation != nil {
		figures[2] = frame.Figure{Label: "evicted from probation", Value: decimal(per(t.Count(engine.ProbationAllocations), t[report.Victims], 100), "%.0f%%")}
	}
	if p.out.Locked {
		figures[2] = frame.Figure{Label: "from the freelist", Value: decimal(per(t.Count(engine.FreelistAllocations), t.Count(engine.Allocations), 100), "%.0f%%")}
		figures = append(figures, frame.Figure{Label: "wait for the lock", Value: decimal(per(t.Count(engine.HandWaits), t.Count(engine.Allocations), 100), "%.1f%%")})
	}
	return figures
}

// totals has the same labels under every policy, so that panes can share a table.
func (p *pane) totals() []frame.Figure {
	t := p.run.Counted(&p.tally, p.step)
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
