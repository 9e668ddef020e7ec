package runner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// Occupants lists the named relations that are likely to hold the most of the pool, the largest first.
//
// It plays the start of the load with no pool, and counts the pages that it meets. So the list is
// the same under every policy and at every step. Declared relations that it does not meet come last.
func (s *Setup) Occupants() []engine.Relation {
	nameOf := s.RelationNames()
	if nameOf == nil {
		return nil
	}
	pages := s.openingPages()
	for _, r := range s.Plan.Relations() {
		if _, declared := s.Plan.Schema.Relation(r.Number); declared && pages[r.Number] == 0 {
			pages[r.Number] = 0
		}
	}
	maps.DeleteFunc(pages, func(rel engine.Relation, _ int) bool {
		_, known := nameOf(rel)
		return !known
	})
	return slices.SortedFunc(maps.Keys(pages), func(a, b engine.Relation) int {
		return cmp.Or(cmp.Compare(pages[b], pages[a]), cmp.Compare(a, b))
	})
}

// openingPages counts the different pages of each relation among the load's first accesses.
func (s *Setup) openingPages() map[engine.Relation]int {
	const mostAccesses = 50_000
	counts := map[engine.Relation]int{}
	clients, err := s.load.clients(&s.Plan)
	if err != nil {
		return counts // The run has reported it.
	}
	turns, met := workload.Turns{Clients: clients}, map[engine.Page]bool{}
	for step := range min(s.Steps(), mostAccesses) {
		_, access := turns.Next(step)
		if access == nil {
			break
		}
		if !met[access.Page] {
			met[access.Page] = true
			counts[access.Page.Relation()]++
		}
	}
	return counts
}
