// Package runner turns a scenario or a trace into runs of the engine: it resolves
// the automatic settings, starts a driver, and keeps the warm-up out of the result.
package runner

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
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
		return settings.Measured
	}
	return settings.Modelled
}

// Setup is a scenario with every setting resolved, shared by the runs of all its policies.
type Setup struct {
	Scenario      string
	Driver        Driver
	Settings      settings.Values
	Machine       sim.Machine
	Plan          workload.Plan
	Interventions []intervention.Intervention // for the runs that start from now on

	Trace *dataset.Trace

	start       *dataset.Snapshot
	watched     bool
	mirrorLimit int
	host        *numa.Topology // under live
	scratch     string
}

// Options says how a scenario will be run.
type Options struct {
	Driver Driver

	// Watched says that the policies run side by side and are drawn, which
	// takes more memory.
	Watched bool
	// MirrorLimit, if not 0, is the largest live pool of which the watcher keeps a copy.
	MirrorLimit int

	// Pause, if set, is called every few milliseconds during the pilot. An
	// error from it ends the pilot.
	Pause func() error

	// Scratch is the folder for a live run's file; empty is the system's temporary one.
	Scratch string
}

// Check finds what is wrong with a scenario, without running anything.
func Check(sc scenarios.Scenario, o Options) error {
	s, err := outline(sc, o)
	if err != nil {
		return err
	}
	s.Settings.Warmup.Default(leastWarmup * int64(s.Settings.Buffers))
	return s.validate(sc.Policies)
}

// Prepare checks a scenario and resolves its settings, with a pilot run if one is needed.
func Prepare(sc scenarios.Scenario, o Options) (*Setup, error) {
	s, err := outline(sc, o)
	if err != nil {
		return nil, err
	}
	if v := &s.Settings; !v.Warmup.Fixed || !v.BgWriterDelay.Fixed {
		if err := s.pilot(o.Pause); err != nil {
			return nil, err
		}
		s.plan(sc.Groups(v.Warmup.Value))
	}
	return s, s.validate(sc.Policies)
}

// outline resolves everything that needs no pilot.
func outline(sc scenarios.Scenario, o Options) (*Setup, error) {
	s := &Setup{Scenario: sc.Name, Driver: o.Driver, Settings: sc.Settings, Interventions: sc.Interventions, watched: o.Watched, mirrorLimit: o.MirrorLimit, scratch: o.Scratch}
	v := &s.Settings
	s.Trace, s.start = sc.Trace, sc.Start
	if err := cmp.Or(s.resolveData(sc.Policies), s.resolveRace(sc.Policies)); err != nil {
		return nil, err
	}
	for _, name := range sc.Policies {
		if err := policy.Named(name).CheckSize(v.Buffers); err != nil {
			return nil, err
		}
	}
	if o.Driver == Live {
		s.host = numa.Host()
		if err := s.resolveHost(); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(s.resolveMachine(), s.resolveOrder(sc.Policies)); err != nil {
		return nil, err
	}

	// Until the warm-up is known, the shortest automatic one stands in for it.
	guess := v.Warmup
	s.plan(sc.Groups(guess.Default(leastWarmup * int64(v.Buffers))))
	if err := errors.Join(s.CheckBackends(s.Interventions), s.checkRemovals(sc.Policies)); err != nil {
		return nil, err
	}
	if err := ResolvePool(v, s.Backends()); err != nil {
		return nil, err
	}
	if err := s.checkMemory(sc.Policies); err != nil {
		return nil, err
	}
	return s, s.checkData()
}

// resolveOrder decides whether the run is in turns, and fits it to a reference string.
func (s *Setup) resolveOrder(policies []string) error {
	v, reason := &s.Settings, "in_turns"
	i := slices.IndexFunc(policies, func(name string) bool { return policy.Named(name).Textbook != nil })
	if i >= 0 {
		reason = "policy " + policies[i]
	}
	if s.HasReference() {
		reason = "a reference string"
		total := int64(v.Reference.Accesses())
		if v.Warmup.Default(0) >= total {
			return badinput.Errorf("warmup=%d leaves none of the reference string's %d accesses to count; lower it", v.Warmup.Value, total)
		}
		v.Backends, v.Accesses = 1, total-v.Warmup.Value+intervention.Accesses(s.Interventions)
	}
	if s.Trace != nil {
		reason = "a trace"
	}
	switch needed := i >= 0 || s.HasReference() || s.Trace != nil; {
	case !v.InTurns.Default(needed) && needed:
		return badinput.Errorf("%s runs only in turns; set in_turns to auto", reason)
	case v.InTurns.Value && s.Driver == Live:
		return badinput.Errorf("%s needs one fixed sequence, which the live driver cannot give; use --driver sim", reason)
	case v.InTurns.Value:
		v.BgWriterDelay.Default(engine.DefaultBgWriter().Delay)
	}
	return nil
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
	m.Cores, m.Slice, m.Switch, m.Depth = v.Cores, v.Slice, v.CostSwitch, v.StorageDepth
	for _, cost := range []*time.Duration{&m.SameNode, &m.SameSocket, &m.OtherSocket} {
		*cost = max(time.Duration(math.Round(float64(*cost)*v.LineScale)), 1)
	}
	s.Machine = m
	return nil
}

func (s *Setup) plan(groups []workload.Group) {
	v := &s.Settings
	if s.HasReference() || s.HasRace() || s.Trace != nil {
		groups = []workload.Group{{Backends: v.Backends, Phases: []workload.Phase{{Until: workload.Forever}}}}
	}
	s.Plan = workload.Plan{
		Seed: v.Seed, Buffers: v.Buffers, Nodes: v.Nodes.Value, Groups: groups,
		Data:         workload.GeometryOfSize(int64(v.Ratio*float64(v.Buffers)), v.IndexLevels),
		ZipfExponent: v.ZipfExponent, ZipfPermute: v.ZipfPermute, ScanFraction: v.ScanFraction, VacuumDirty: v.VacuumDirty,
	}
}

func (s *Setup) clients() ([]*workload.Client, error) {
	if s.Trace != nil {
		source, err := s.Trace.Source()
		return []*workload.Client{{Source: source, Group: "the trace"}}, err
	}
	if s.HasRace() {
		return s.Settings.Race.Clients(s.Machine.Nodes), nil
	}
	if s.HasReference() {
		return []*workload.Client{{Source: s.Settings.Reference.Script(), Group: "reference string"}}, nil
	}
	clients, err := s.Plan.Clients()
	if err != nil {
		return nil, badinput.Errorf("%s: %w", s.Scenario, err)
	}
	return clients, nil
}

// HasReference reports whether a reference string stands in for the workload.
func (s *Setup) HasReference() bool { return s.Settings.Reference.Accesses() > 0 }

// InTurns reports whether the runs follow one fixed sequence, with no clock.
func (s *Setup) InTurns() bool { return s.Settings.InTurns.Value }

// Clocked reports whether the run's times mean anything.
func (s *Setup) Clocked() bool { return !s.InTurns() && !s.HasRace() }

// Names names the run's pages.
func (s *Setup) Names() naming.Names {
	switch {
	case s.HasRace():
		return s.Settings.Race
	case s.HasReference():
		return s.Settings.Reference
	case s.Trace != nil:
		return s.Trace.Names()
	case s.start != nil:
		return s.start.NamesBeside(&s.Plan.Data)
	}
	return naming.Tables{Generated: &s.Plan.Data}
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

// ResolvePool fixes the batch, the rings and the partitions.
func ResolvePool(v *settings.Values, backends int) error {
	const patchBatch = 32 // a 128-byte line of 4-byte counters
	batch := 1
	if v.Nodes.Default(1) > 1 {
		batch = max(min(patchBatch, v.Buffers/4/backends), 1)
	}
	if v.Batch.Default(batch) > v.Buffers {
		return badinput.Errorf("batch=%d is larger than the pool; use at most buffers, which is %d", v.Batch.Value, v.Buffers)
	}
	const patchLeastRequests = 100
	hands := engine.PartitionConfig{Nodes: v.Nodes.Value}.Hands(v.Buffers)
	v.PartitionLeastRequests.Default(min(max(v.Buffers/hands/100, 1), patchLeastRequests))

	defaults := engine.DefaultRings(v.Buffers)
	rings := engine.RingSizes{
		BulkRead:  v.RingBulkRead.Default(defaults.BulkRead),
		BulkWrite: v.RingBulkWrite.Default(defaults.BulkWrite),
		Vacuum:    v.RingVacuum.Default(defaults.Vacuum),
	}.Capped(v.Buffers)
	v.RingBulkRead.Value, v.RingBulkWrite.Value, v.RingVacuum.Value = rings.BulkRead, rings.BulkWrite, rings.Vacuum
	return nil
}

// PoolConfig describes a pool to resolved settings.
func PoolConfig(v *settings.Values, p policy.Policy) engine.Config {
	partition := engine.PartitionConfig{Nodes: v.Nodes.Value}
	if v.PartitionBalance {
		partition.LeastRequests = v.PartitionLeastRequests.Value
	}
	return engine.Config{
		Table: v.Table, UsageCap: engine.Usage(v.UsageCap), OneDemotion: v.OneDemotion, DoubleCounts: v.DoubleCounts, Partition: partition,

		Buffers: v.Buffers,
		Policy:  p.Engine,
		Batch:   v.Batch.Value,
		Rings:   engine.RingSizes{BulkRead: v.RingBulkRead.Value, BulkWrite: v.RingBulkWrite.Value, Vacuum: v.RingVacuum.Value},
		BgWriter: engine.BgWriterConfig{
			Delay: v.BgWriterDelay.Value, MaxPages: v.BgWriterMaxPages, Multiplier: v.BgWriterMultiplier,
			StockWriteCap: !v.BgWriterLiftCap, StockSmoothing: !v.BgWriterFastDensity,
		},
		Checkpoint: engine.CheckpointConfig{Timeout: v.CheckpointTimeout, CompletionTarget: v.CheckpointTarget},
		Logged:     v.WALLogged,
	}
}

// Mirrored reports whether a watcher keeps a copy of every buffer.
func (s *Setup) Mirrored() bool {
	return s.mirrorLimit == 0 || s.Driver != Live || s.Settings.Buffers <= s.mirrorLimit
}
