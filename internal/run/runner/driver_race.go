package runner

import (
	"fmt"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/run/interleave"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/policy"
)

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

func newRaceDriver(s *Setup, p policy.Policy, clients []*workload.Client) (raceDriver, error) {
	run, pool, err := s.Trial(p).Start(s.Settings.Schedule, clients)
	if err != nil {
		return raceDriver{}, err
	}
	d := raceDriver{&simDriver{watch: newWatch(s), run: run, pool: pool}, p.Levels()}
	if d.watch != nil {
		run.Touched = d.touch
		for buf := range engine.Buffer(pool.Size()) {
			d.touch(buf)
		}
	}
	return d, nil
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
