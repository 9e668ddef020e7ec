package runner

import (
	"slices"
	"unsafe"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Memory besides the pool itself, in bytes.
const (
	watchedBufferBytes = int64(unsafe.Sizeof(state.Buffer{})) + 16 // the viewer's copy, its cell and its origin
	watchedRunBytes    = 32 << 20                                  // the journal
	backendBytes       = 20 << 10                                  // a stack and counters
	ringSlotBytes      = 16                                        // the slot and viewers' copies of it
	futureBytes        = 24                                        // for each access, as the list doubles
	futurePageBytes    = 48                                        // for each distinct page
)

// validate checks what depends on the length of the run.
func (s *Setup) validate(policies []string) error {
	if _, err := s.clients(); err != nil {
		return err
	}
	for _, name := range policies {
		if p := policy.Named(name); p.NeedsFuture() {
			pages := min(s.Steps(), s.Plan.Data.HeapPages()+s.Plan.Data.IndexPages())
			if s.Trace != nil {
				pages = int64(s.Trace.Pages)
			}
			if !memory.Fits(int64(len(policies)) * (s.Steps()*futureBytes + pages*futurePageBytes)) {
				return badinput.Errorf("%s must hold all %d accesses of the run in memory, and they do not fit; lower accesses or warmup", name, s.Steps())
			}
		}
	}
	if err := s.checkPace(); err != nil {
		return err
	}
	return s.checkCovered(s.Steps())
}

// checkPace refuses a model in which the background processes would take nearly
// every step, so that the run would seem to hang.
func (s *Setup) checkPace() error {
	const mostPerAccess = 20_000
	v, m := &s.Settings, &s.Machine
	if s.Driver != Sim || !s.Clocked() {
		return nil
	}
	between := float64(max(m.Statement, m.Read, m.Write, m.WALFlush)) / float64(s.Backends())
	if v.BgWriterMaxPages > 0 && v.BgWriterDelay.Fixed && between/float64(v.BgWriterDelay.Value) > mostPerAccess {
		return badinput.Errorf("bgwriter.delay=%s makes over %d rounds for each access; raise it, or lower the costs",
			settings.FormatDuration(v.BgWriterDelay.Value), mostPerAccess)
	}
	if visit := max(float64(v.CheckpointTimeout)/float64(v.Buffers), float64(m.OwnLine)); v.CheckpointTimeout > 0 && between/visit > mostPerAccess {
		return badinput.Errorf("checkpoint.timeout=%s has the checkpointer visit over %d buffers for each access; raise it, or lower the costs",
			settings.FormatDuration(v.CheckpointTimeout), mostPerAccess)
	}
	return nil
}

func (s *Setup) checkCovered(steps int64) error {
	if gap := s.Plan.Covered(); gap < steps {
		return badinput.Errorf("%s: no group has work at step %d, so the run could not go on; give one a phase there, or leave out its from or until",
			s.Scenario, gap)
	}
	return nil
}

func (s *Setup) runs(wanted func(workload.Kind) bool) bool {
	return slices.ContainsFunc(s.Plan.Groups, func(g workload.Group) bool {
		return slices.ContainsFunc(g.Phases, func(p workload.Phase) bool { return wanted(p.Workload) })
	})
}

func (s *Setup) checkRemovals(policies []string) error {
	for _, name := range policies {
		if policy.Named(name).Textbook != nil && s.runs(workload.Kind.Removes) {
			return badinput.Errorf("policy %s cannot evict or drop a table, as the workloads rescan and temporary do; choose one of PostgreSQL's", name)
		}
	}
	return nil
}

func (s *Setup) checkData() error {
	if v := &s.Settings; v.Ratio*float64(v.Buffers) > workload.MaxDataPages {
		return badinput.Errorf("ratio=%g with buffers=%d makes more than the %d pages that a relation can have; lower one of them",
			v.Ratio, v.Buffers, int64(workload.MaxDataPages))
	}
	return nil
}

// CheckBackends fails if the run would have too many backends, or too many pins
// held for good, with these interventions.
func (s *Setup) CheckBackends(list []intervention.Intervention) error {
	if n := s.Backends() + intervention.Backends(list); n > settings.MaxBackends {
		return badinput.Errorf("%s would have %d backends in all; the limit is %d, so lower backends", s.Scenario, n, settings.MaxBackends)
	}
	if intervention.MostPins(list) >= s.Settings.Buffers && !s.InTurns() {
		return badinput.Errorf("pinning all %d buffers would leave the backends waiting for ever; unpin one, or set in_turns to see the error",
			s.Settings.Buffers)
	}
	if s.HasRace() && len(list) > 0 {
		return badinput.Errorf("a race is all in its case and its schedule; change those in the settings")
	}
	for _, i := range list {
		if i.Kind.HasPage() && i.Page.Relation() >= workload.FirstOwn && s.runs(func(k workload.Kind) bool { return k == workload.Temporary }) {
			return badinput.Errorf("that page is of a temporary table, which only its own backend may use; choose another")
		}
	}
	if (s.HasReference() || s.Trace != nil) && intervention.Backends(list) > 0 {
		return badinput.Errorf("a reference string or a trace has no table to scan and no workload for more backends; choose another scenario")
	}
	return nil
}

func (s *Setup) checkMemory(policies []string) error {
	v := &s.Settings
	backends := int64(s.Backends() + intervention.Backends(s.Interventions))
	rings := int64(v.RingBulkRead.Value + v.RingBulkWrite.Value + v.RingVacuum.Value)

	var needed int64
	for _, name := range policies {
		bytes := policy.Named(name).Footprint(v.Buffers) + backends*backendBytes
		if policy.Named(name).Engine != nil {
			bytes += backends*min(rings, int64(v.Buffers))*ringSlotBytes + s.pageBytes()
			if s.Driver == Sim {
				bytes += sim.Footprint(v.Buffers)
			}
		}
		if s.watched {
			if needed += bytes + watchedRunBytes; s.Mirrored() {
				needed += watchedBufferBytes * int64(v.Buffers)
			}
		} else {
			needed = max(needed, bytes) // they run one after another
		}
	}
	if s.pageBytes() > 0 && !memory.Fits(needed) {
		return badinput.Errorf("with live.pages=%s: %w", v.LivePages, memory.Check(v.Buffers, needed))
	}
	if needed > 8*engine.Footprint(v.Buffers)*int64(len(policies)) && !memory.Fits(needed) {
		return badinput.Errorf("%d backends and their rings are too large for memory; lower backends or the ring sizes", backends)
	}
	return memory.Check(v.Buffers, needed)
}
