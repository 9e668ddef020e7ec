package runner

import (
	"fmt"
	"slices"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/run/interleave"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// HasRace reports whether a race stands in for the workload and the pool.
func (s *Setup) HasRace() bool { return s.Settings.Race.Buffers() > 0 }

// resolveRace fits the settings to a race.
func (s *Setup) resolveRace(policies []string) error {
	const batch = 2 // so that batches overlap and wrap
	v := &s.Settings
	switch {
	case !s.HasRace() && (v.Fault != engine.NoFault || v.Schedule != nil):
		return badinput.Errorf("fault and schedule are only for a race; set race too, or choose the scenario race")
	case !s.HasRace():
		return nil
	case s.Driver == Live:
		return badinput.Errorf("a race follows a schedule, which the live driver cannot; use --driver sim")
	case s.HasReference() || v.InTurns.Value || slices.ContainsFunc(policies, func(name string) bool { return policy.Named(name).Engine == nil }):
		return badinput.Errorf("nothing races under a textbook policy, a reference string or in_turns; leave those out, or clear race")
	}
	v.Buffers, v.Backends, v.Accesses = v.Race.Buffers(), v.Race.Backends(), v.Race.Accesses()
	v.Warmup.Value, v.Warmup.Fixed = 0, true
	v.Batch.Default(batch)
	v.BgWriterDelay.Default(engine.DefaultBgWriter().Delay)
	return nil
}

// Trial is the setup's race under a policy.
func (s *Setup) Trial(p policy.Policy) *interleave.Trial {
	config := PoolConfig(&s.Settings, p)
	config.Fault = s.Settings.Fault
	return &interleave.Trial{Case: s.Settings.Race, Config: config, Nodes: s.Machine.Nodes}
}

// raceDriver is sim, on a pool that a planted fault may corrupt.
type raceDriver struct {
	*simDriver
	levels []string
}

func newRaceDriver(s *Setup, p policy.Policy, clients []*workload.Client) (d raceDriver, err error) {
	d = raceDriver{&simDriver{watch: newWatch(s)}, p.Levels()}
	if d.run, d.pool, err = s.Trial(p).Start(s.Settings.Schedule, clients); err == nil && d.watch != nil {
		d.run.Touched = d.touch
		for buf := range engine.Buffer(d.pool.Size()) {
			d.touch(buf)
		}
	}
	return d, err
}

func (d raceDriver) advance(step int64, deadline time.Time) (bool, error) {
	reached, err := d.simDriver.advance(step, deadline)
	return reached, violation(err)
}

func (d raceDriver) tick(step int64) (Event, bool, error) {
	e, reached, err := d.simDriver.tick(step)
	return e, reached && err == nil, violation(err)
}

func violation(err error) error {
	if err != nil {
		return fmt.Errorf("this schedule breaks the pool: %w", err)
	}
	return nil
}

func (d raceDriver) Buffer(buf engine.Buffer) state.Buffer {
	b := d.simDriver.Buffer(buf)
	b.Level = min(b.Level, uint8(len(d.levels)-1)) // an unpin too many borrows from the usage field
	return b
}
