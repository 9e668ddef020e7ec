package runner

import (
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/spec/race"
	"github.com/coolclock/coolclock/internal/spec/reference"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

// load is where a run's accesses come from.
type load interface {
	// fit changes the settings that the load decides, such as the length of the run.
	fit(*settings.Values) error
	// clients makes the backends' clients anew, for one run.
	clients(*workload.Plan) ([]*workload.Client, error)
	names(*workload.Plan) naming.Names
}

func loadOf(sc *scenarios.Scenario, m mode.Mode) load {
	switch m {
	case mode.Reference:
		return referenceLoad{sc.Settings.Reference, intervention.Accesses(sc.Interventions)}
	case mode.Trace:
		return traceLoad{sc.Trace}
	case mode.Race:
		return raceLoad{sc.Settings.Race}
	default:
		return generatedLoad{sc.Name, sc.Start}
	}
}

// generatedLoad is the groups of a scenario.
type generatedLoad struct {
	scenario string
	start    *dataset.Snapshot
}

func (generatedLoad) fit(*settings.Values) error { return nil }

func (l generatedLoad) clients(plan *workload.Plan) ([]*workload.Client, error) {
	clients, err := plan.Clients()
	if err != nil {
		return nil, badinput.Errorf("%s: %w", l.scenario, err)
	}
	return clients, nil
}

func (l generatedLoad) names(plan *workload.Plan) naming.Names {
	names := naming.Tables{Generated: &plan.Data}
	if l.start != nil {
		names = l.start.NamesBeside(&plan.Data)
	}
	return names.With(plan.Schema)
}

// referenceLoad is a reference string, which one backend plays.
type referenceLoad struct {
	pages  reference.String
	byHand int64 // the accesses that interventions add
}

func (l referenceLoad) fit(v *settings.Values) error {
	total, warmup := int64(l.pages.Accesses()), v.Warmup.Default(0)
	if warmup >= total {
		return badinput.Errorf("warmup=%d leaves none of the reference string's %d accesses to count; lower it", warmup, total)
	}
	v.Backends, v.Accesses = 1, total-warmup+l.byHand
	return nil
}

func (l referenceLoad) clients(*workload.Plan) ([]*workload.Client, error) {
	return []*workload.Client{{Source: l.pages.Script(), Group: "reference string"}}, nil
}

func (l referenceLoad) names(*workload.Plan) naming.Names { return l.pages }

// traceLoad is a user's trace, which one backend plays.
type traceLoad struct{ trace *dataset.Trace }

func (l traceLoad) fit(v *settings.Values) error {
	warmup := v.Warmup.Default(0)
	if warmup >= l.trace.Accesses {
		return badinput.Errorf("warmup=%d leaves none of the trace's %d accesses to count; lower it", warmup, l.trace.Accesses)
	}
	if v.Buffers < l.trace.LeastBuffers {
		return badinput.Errorf("%s holds so many pins that it needs %d buffers; raise buffers", l.trace.Name, l.trace.LeastBuffers)
	}
	v.Backends, v.Accesses = 1, min(v.Accesses, l.trace.Accesses-warmup)
	return nil
}

func (l traceLoad) clients(*workload.Plan) ([]*workload.Client, error) {
	source, err := l.trace.Source()
	return []*workload.Client{{Source: source, Group: "the trace"}}, err
}

func (l traceLoad) names(*workload.Plan) naming.Names { return l.trace.Names() }

// raceLoad is the backends of a race, whose case also gives the pool.
type raceLoad struct{ race race.Case }

func (l raceLoad) fit(v *settings.Values) error {
	const batch = 2 // so that batches overlap and wrap
	v.Buffers, v.Backends, v.Accesses = l.race.Buffers(), l.race.Backends(), l.race.Accesses()
	v.Warmup = settings.Auto[int64]{Value: 0, Fixed: true}
	v.Batch.Default(batch)
	return nil
}

func (l raceLoad) clients(plan *workload.Plan) ([]*workload.Client, error) {
	return l.race.Clients(plan.Nodes), nil
}

func (l raceLoad) names(*workload.Plan) naming.Names { return l.race }
