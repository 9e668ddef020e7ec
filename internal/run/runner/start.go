package runner

import (
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// resolveData fits the settings to a user's trace or starting snapshot.
func (s *Setup) resolveData(policies []string) error {
	v := &s.Settings
	if s.Trace == nil && s.start == nil {
		return nil
	}
	warmup := v.Warmup.Default(0)
	textbook := slices.IndexFunc(policies, func(name string) bool { return policy.Named(name).Textbook != nil })
	switch {
	case s.HasReference() || s.HasRace():
		return badinput.Errorf("a reference string or a race cannot go with a trace or a snapshot; leave it out")
	case s.Trace != nil && s.start != nil:
		return badinput.Errorf("a trace is drawn from an empty pool; to start it from a snapshot, use viz replay --start")
	case s.Trace != nil && warmup >= s.Trace.Accesses:
		return badinput.Errorf("warmup=%d leaves none of the trace's %d accesses to count; lower it", warmup, s.Trace.Accesses)
	case s.Trace != nil:
		v.Backends, v.Accesses = 1, min(v.Accesses, s.Trace.Accesses-warmup)
	case v.Buffers != s.start.Buffers:
		return badinput.Errorf("%s has %d buffers, not %d; a pool that starts from it has its size", s.start.Name, s.start.Buffers, v.Buffers)
	case textbook >= 0:
		return badinput.Errorf("a snapshot does not hold the state of policy %s; choose one of PostgreSQL's", policies[textbook])
	case s.Driver == Live && v.LivePages != settings.NoPages:
		return badinput.Errorf("a snapshot does not hold the pages' contents; set live.pages=none")
	}
	return nil
}

// restore fills a new pool from the starting snapshot, if there is one.
func (s *Setup) restore(pool *engine.Pool, w *watch) error {
	if s.start == nil {
		return nil
	}
	residents := s.start.Beside(pool.Config().Policy)
	for i := 0; w != nil && i < len(residents); i++ {
		w.touch(residents[i].Buffer)
	}
	return pool.Restore(residents, 0)
}
