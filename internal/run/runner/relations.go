package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/scenarios"
)

// RelationNames gives a function that names the run's relations, or nil if its pages belong to none.
func (s *Setup) RelationNames() func(engine.Relation) (name string, known bool) {
	tables, hasRelations := s.Names().(naming.Tables)
	if !hasRelations {
		return nil
	}
	if !s.Mode.Generated() {
		return tables.Name
	}
	generated := map[engine.Relation]string{}
	for _, r := range s.Plan.Relations() {
		generated[r.Number] = r.Name
	}
	return func(rel engine.Relation) (string, bool) {
		if name, known := generated[rel]; known {
			return name, true
		}
		return tables.Name(rel)
	}
}

// addRelations is for a result of the run as it is now, since no tally holds the traffic by relation.
func (r *Run) addRelations(result *report.Result) {
	if nameOf := r.setup.RelationNames(); nameOf != nil && r.counting {
		result.SetRelations(r.byRelation(), nameOf)
	}
}

func (d *simDriver) byRelation() *engine.RelationStats      { return d.run.Stats().ByRelation() }
func (d *textbookDriver) byRelation() *engine.RelationStats { return d.pool.ByRelation() }

func (d *liveDriver) byRelation() *engine.RelationStats {
	d.run.Observe(&d.activity)
	return d.activity.Stats.ByRelation()
}

// LoadSize is how large a scenario's load is.
type LoadSize struct {
	Backends  int   // in all groups
	DataPages int64 // of the tables and indexes at the start; 0 unless the load is generated
}

// SizeOfLoad runs nothing.
func SizeOfLoad(sc scenarios.Scenario, o Options) (LoadSize, error) {
	s, err := outline(sc, o)
	if err != nil {
		return LoadSize{}, err
	}
	size := LoadSize{Backends: s.Backends()}
	if s.Mode.Generated() {
		size.DataPages = s.Plan.Pages()
	}
	return size, nil
}
