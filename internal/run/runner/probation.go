package runner

import (
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/state"
)

// probationWatch copies the FIFOs and the ghost table. A journal keeps a copy for each
// atomic step, so each shares with the last whatever has not changed.
type probationWatch struct {
	pages         []engine.Page // whose ghosts are named
	scratch, last state.Probation
	levels        *[engine.MaxStates]engine.Usage // of a [state.Queued], by usage
}

func (w *probationWatch) look(pool *engine.Pool) *state.Probation {
	s := &w.scratch
	s.Queues = pool.Queues(s.Queues[:0])
	if len(s.Queues) == 0 {
		return nil
	}
	if w.levels == nil {
		w.levels = queuedLevels(pool.Config().Policy)
	}
	s.Oldest, s.Prints, s.Known = s.Oldest[:0], s.Prints[:0], s.Known[:0]
	for n := range min(s.Queues[0].Length, state.MostQueued) {
		if buf := pool.Queued(0, n); buf >= 0 {
			h := pool.Header(buf)
			s.Oldest = append(s.Oldest, state.Queued{Page: h.Page, Level: w.levels[h.State.Usage()]})
		}
	}
	for i := range min(pool.GhostWords(), state.MostGhostWords) {
		s.Prints = append(s.Prints, pool.GhostWord(i))
	}
	for _, page := range w.pages {
		if from := pool.GhostOf(page); from != engine.FromNeither {
			s.Known = append(s.Known, state.Ghost{Page: page, From: from})
		}
	}
	w.last = state.Probation{
		Queues: shared(w.last.Queues, s.Queues), Oldest: shared(w.last.Oldest, s.Oldest),
		Words: pool.GhostWords(), Prints: shared(w.last.Prints, s.Prints), Known: shared(w.last.Known, s.Known),
	}
	return new(w.last)
}

// queuedLevels tells apart the pages that are as they were loaded, those that will be promoted, and those in between.
func queuedLevels(policy *engine.Policy) *[engine.MaxStates]engine.Usage {
	var levels [engine.MaxStates]engine.Usage
	for u := range engine.Usage(engine.MaxStates) {
		switch {
		case !policy.IsOnProbation(u):
		case policy.After(engine.ByPromotion, u) != u:
			levels[u] = engine.HitTwice
		case u == policy.Loads(engine.Heap):
			levels[u] = engine.OnProbation
		default:
			levels[u] = engine.HitOnce
		}
	}
	return &levels
}

func shared[T comparable](last, now []T) []T {
	if slices.Equal(last, now) {
		return last
	}
	return append([]T(nil), now...)
}
