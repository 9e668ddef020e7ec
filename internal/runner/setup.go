// Package runner turns a scenario or a trace into runs of the engine: it resolves
// the automatic settings, starts a driver, and keeps the warm-up out of the result.
package runner

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/memory"
	"github.com/coolclock/coolclock/internal/report"
	"github.com/coolclock/coolclock/internal/settings"
	"github.com/coolclock/coolclock/scenarios"
)

// Driver names a way to run the engine.
type Driver string

// The drivers.
const (
	Sim  Driver = "sim"
	Live Driver = "live"
)

// Drivers lists them.
var Drivers = []Driver{Sim, Live}

// Basis says where the driver's times come from.
func (d Driver) Basis() report.Basis {
	if d == Live {
		return report.Measured
	}
	return report.Modelled
}

// Scope says which settings apply under the driver.
func (d Driver) Scope() settings.Scope {
	if d == Live {
		return settings.Generated
	}
	return settings.Modelled
}

// Setup is a scenario with every setting resolved, shared by the runs of all its policies.
type Setup struct {
	Scenario string
	Driver   Driver
	Settings settings.Values
	Machine  sim.Machine
	Plan     workload.Plan
}

// Options says how a scenario will be run.
type Options struct {
	Driver Driver

	// Pools is how many runs will exist at once, and Extra the bytes for each
	// buffer that the caller adds to each.
	Pools, Extra int

	// Pause, if set, is called every few milliseconds during the pilot. An
	// error from it ends the pilot.
	Pause func() error
}

// Prepare checks a scenario and resolves its settings, with a pilot run if one is needed.
func Prepare(sc scenarios.Scenario, o Options) (*Setup, error) {
	s := &Setup{Scenario: sc.Name, Driver: o.Driver, Settings: sc.Settings}
	v := &s.Settings
	if err := s.resolveMachine(); err != nil {
		return nil, err
	}
	perPool := engine.Footprint(v.Buffers) + int64(o.Extra)*int64(v.Buffers)
	if o.Driver == Sim {
		perPool += sim.Footprint(v.Buffers)
	}
	if err := memory.Check(v.Buffers, perPool*int64(max(o.Pools, 1))); err != nil {
		return nil, err
	}
	if pages := v.Ratio * float64(v.Buffers); pages > workload.MaxDataPages {
		return nil, input.Errorf("ratio=%g with buffers=%d makes %.3g pages, more than the %d that a relation can have; lower one of them",
			v.Ratio, v.Buffers, pages, int64(workload.MaxDataPages))
	}

	// Until the warm-up is known, the shortest automatic one stands in for it.
	guess := v.Warmup
	s.plan(sc.Groups(guess.Default(leastWarmup * int64(v.Buffers))))
	if s.Backends() > settings.MaxBackends {
		return nil, input.Errorf("%s has %d backends in all; the limit is %d, so lower backends", sc.Name, s.Backends(), settings.MaxBackends)
	}
	if err := ResolvePool(v, s.Backends()); err != nil {
		return nil, err
	}
	if !v.Warmup.Fixed || !v.BgWriterDelay.Fixed {
		if err := s.pilot(o.Pause); err != nil {
			return nil, err
		}
		s.plan(sc.Groups(v.Warmup.Value))
	}
	if _, err := s.clients(); err != nil {
		return nil, err
	}
	return s, s.checkCovered(s.Steps())
}

func (s *Setup) resolveMachine() error {
	v := &s.Settings
	profile, err := scenarios.LoadMachine(v.Machine)
	if err != nil {
		return err
	}
	m := profile.Machine
	m.Nodes = v.Nodes.Default(m.Nodes)
	m.Statement = v.CostStatement.Default(m.Statement)
	m.Read, m.Write = v.CostRead.Default(m.Read), v.CostWrite.Default(m.Write)
	m.WALFlush = v.CostWALFlush.Default(m.WALFlush)
	s.Machine = m
	return nil
}

func (s *Setup) plan(groups []workload.Group) {
	v := &s.Settings
	s.Plan = workload.Plan{
		Seed: v.Seed, Buffers: v.Buffers, Nodes: v.Nodes.Value, Groups: groups,
		Data:         workload.GeometryOfSize(int64(v.Ratio*float64(v.Buffers)), v.IndexLevels),
		ZipfExponent: v.ZipfExponent, ZipfPermute: v.ZipfPermute, ScanFraction: v.ScanFraction, VacuumDirty: v.VacuumDirty,
	}
}

func (s *Setup) clients() ([]workload.Client, error) {
	clients, err := s.Plan.Clients()
	if err != nil {
		return nil, input.Errorf("%s: %w", s.Scenario, err)
	}
	return clients, nil
}

func (s *Setup) checkCovered(steps int64) error {
	if gap := s.Plan.Covered(); gap < steps {
		return input.Errorf("%s: no group has work at step %d, so the run could not go on; give one a phase there, or leave out its from or until",
			s.Scenario, gap)
	}
	return nil
}

// Backends is the number of backends in all groups.
func (s *Setup) Backends() (n int) {
	for _, g := range s.Plan.Groups {
		n += g.Backends
	}
	return n
}

// Warmup is the step at which counting starts.
func (s *Setup) Warmup() int64 { return s.Settings.Warmup.Value }

// Steps is the length of a run, warm-up included.
func (s *Setup) Steps() int64 { return s.Warmup() + s.Settings.Accesses }

// ResolvePool fixes the batch and the rings.
func ResolvePool(v *settings.Values, backends int) error {
	const patchBatch = 32 // a 128-byte line of 4-byte counters
	batch := 1
	if v.Nodes.Default(1) > 1 {
		batch = max(min(patchBatch, v.Buffers/4/backends), 1)
	}
	if v.Batch.Default(batch) > v.Buffers {
		return input.Errorf("batch=%d is larger than the pool; use at most buffers, which is %d", v.Batch.Value, v.Buffers)
	}
	defaults := engine.DefaultRings(v.Buffers)
	rings := engine.RingSizes{
		BulkRead:  v.RingBulkRead.Default(defaults.BulkRead),
		BulkWrite: v.RingBulkWrite.Default(defaults.BulkWrite),
		Vacuum:    v.RingVacuum.Default(defaults.Vacuum),
	}.Capped(v.Buffers)
	v.RingBulkRead.Value, v.RingBulkWrite.Value, v.RingVacuum.Value = rings.BulkRead, rings.BulkWrite, rings.Vacuum
	return nil
}

// NewPool makes a pool to resolved settings.
func NewPool(v *settings.Values, policy string) (*engine.Pool, error) {
	pool, err := engine.New(engine.Config{
		Buffers: v.Buffers,
		Policy:  engine.PolicyNamed(policy),
		Batch:   v.Batch.Value,
		Rings:   engine.RingSizes{BulkRead: v.RingBulkRead.Value, BulkWrite: v.RingBulkWrite.Value, Vacuum: v.RingVacuum.Value},
		BgWriter: engine.BgWriterConfig{
			Delay: v.BgWriterDelay.Value, MaxPages: v.BgWriterMaxPages, Multiplier: v.BgWriterMultiplier,
			StockWriteCap: !v.BgWriterLiftCap, StockSmoothing: !v.BgWriterFastDensity,
		},
		Checkpoint: engine.CheckpointConfig{Timeout: v.CheckpointTimeout, CompletionTarget: v.CheckpointTarget},
		Logged:     v.WALLogged,
	})
	if err != nil {
		return nil, fmt.Errorf("policy %s: %w", policy, err)
	}
	return pool, nil
}
