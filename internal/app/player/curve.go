package player

import (
	"slices"

	"github.com/coolclock/coolclock/internal/run/replay"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// drawCurve replays the trace under the panes' policies and the bound, at sizes around the present one.
func (p *Player) drawCurve() error {
	t := p.scenario.Trace
	if t == nil {
		return badinput.Errorf("a miss-ratio curve needs a trace; open one")
	}
	job := replay.Job{
		Name: t.Name, Open: t.Open, Relations: t.Relations, Settings: p.scenario.Settings, Alone: true,
		Sizes: replay.Around(p.setup.Settings.Buffers, t.Pages),
	}
	for _, name := range append(slices.Clone(p.scenario.Policies), replay.Bound) {
		if !slices.Contains(job.Policies, name) {
			job.Policies = append(job.Policies, name)
		}
	}
	job.Settings.Accesses = p.setup.Settings.Accesses // The job can then tell how much is done.
	job.Progress = func(done float64, _ string) error {
		p.job.done = done
		return p.breathe()
	}
	outcomes, err := job.Run()
	if err == nil {
		p.compose() // which would drop the curve of a scenario that it has not yet seen
		p.frame.Curve, p.stale = job.Curve(outcomes), true
	}
	return err
}
