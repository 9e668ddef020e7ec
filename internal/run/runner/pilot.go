package runner

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

// Lengths are in accesses for each buffer.
const (
	leastWarmup  = 40  // the cliff needs over 32 to build
	longestPilot = 128 // a very skewed load may never turn its pool over
	pilotStride  = 4
)

const (
	settledTurnovers = 2 // poolfuls of allocations, the first of which only fills it

	simPilotBuffers  = 2048
	livePilotBuffers = 32768
	pilotSlice       = 4 * time.Millisecond
)

// pilot resolves warmup and bgwriter.delay by running stock on the opening load.
//
// To stay short it uses a small pool with the same ratio and index depth. A
// uniform load allocates at the same rate there. A skewed one allocates somewhat
// faster, which errs towards more rounds.
func (s *Setup) pilot(pause func() error) error {
	if err := s.checkCovered(1); err != nil {
		return err
	}
	small, err := s.miniature()
	if err != nil {
		return err
	}
	run, err := small.Start("stock", pause)
	if err != nil {
		return err
	}
	defer run.Close()
	p := probe{run: run, pause: pause}
	buffers := int64(small.Settings.Buffers)

	var length, allocated int64
	for ; length < longestPilot && allocated < settledTurnovers*buffers; length += pilotStride {
		allocations, _, err := p.measure(pilotStride * buffers)
		if err != nil {
			return err
		}
		if allocated += allocations; allocations == 0 {
			break // the data fits
		}
	}
	s.Settings.Warmup.Default(max(2*length, leastWarmup) * int64(s.Settings.Buffers))

	if s.Settings.BgWriterDelay.Fixed {
		return nil
	}
	perAllocation, err := p.timePerAllocation(buffers)
	delay := engine.DefaultBgWriter().Delay
	if scaled := perAllocation * float64(s.Settings.Buffers) / engine.RoundsPerPoolful; perAllocation > 0 && scaled < float64(delay) {
		delay = roundDelay(time.Duration(scaled))
	}
	s.Settings.BgWriterDelay.Default(delay)
	return err
}

// isSwift reports whether accesses take so little time that a small pilot could not be timed.
func (s *Setup) isSwift() bool {
	return s.Driver == Live && s.Settings.LiveWork < time.Microsecond && s.Settings.LivePages == settings.NoPages
}

// miniature is the setup of the pilot.
func (s *Setup) miniature() (*Setup, error) {
	small := *s
	v := &small.Settings
	limit := simPilotBuffers
	if s.isSwift() {
		limit = livePilotBuffers
	}
	v.Buffers = min(v.Buffers, max(limit, 4*s.Backends()))
	v.Buffers = max(v.Buffers, engine.MinBuffers) // A textbook policy may have fewer than stock can.
	v.IndexLevels, v.Batch.Value = s.Plan.Data.IndexLevels(), 1
	v.Warmup.Value, v.Accesses = 0, settings.MaxSteps
	v.BgWriterMaxPages, v.CheckpointTimeout, v.InTurns.Value = 0, 0, false
	small.Interventions, small.watched, small.start = nil, false, nil

	groups := make([]workload.Group, len(s.Plan.Groups))
	for i, g := range s.Plan.Groups {
		groups[i] = g
		groups[i].Phases = nil
		for _, phase := range g.Phases {
			if phase.From == 0 && phase.Until > 0 {
				groups[i].Phases = []workload.Phase{{Workload: phase.Workload, Until: workload.Forever}}
			}
		}
	}
	small.plan(groups)
	return &small, ResolvePool(v, s.Backends())
}

// probe takes readings from a pilot run.
type probe struct {
	run   *Run
	pause func() error
	tally report.Tally
}

// measure runs so many more accesses, and returns their allocations and their time.
func (p *probe) measure(accesses int64) (allocations int64, took time.Duration, err error) {
	before := p.tally
	for target, reached := p.run.Step()+accesses, false; !reached && err == nil; {
		if reached, err = p.run.Advance(target, pilotSlice); err == nil && p.pause != nil {
			err = p.pause()
		}
	}
	p.run.Tally(&p.tally)
	during := p.tally.Since(&before)
	return during.Count(engine.Allocations), during.Elapsed(), err
}

// timePerAllocation is in nanoseconds, and 0 if nothing is allocated. A measured
// time is the best of several, since interference can only lengthen one.
func (p *probe) timePerAllocation(buffers int64) (best float64, err error) {
	accesses, readings := max(8*buffers, 8192), 1
	if p.run.setup.isSwift() {
		accesses, readings = max(2*buffers, 32768), 5
	}
	for range readings {
		allocations, took, err := p.measure(accesses)
		if err != nil {
			return 0, err
		}
		if each := float64(took) / float64(allocations); allocations > 0 && (best == 0 || each < best) {
			best = each
		}
	}
	return best, nil
}

// roundDelay keeps three digits, which is all that a pilot knows.
func roundDelay(d time.Duration) time.Duration {
	const shortest = 10 * time.Nanosecond
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return max(d.Round(unit), shortest)
}
