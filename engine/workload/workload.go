// Package workload makes the page requests of pgbench and of bulk jobs, over
// pgbench's real page geometry, and those of any transactions on the tables of a [Schema].
//
// A [Plan] puts backends in groups, and gives each group phases. A backend's
// stream of pages depends only on the seed, its group and its index, and is the
// same on every platform. The exception is a schema's table that grows: where
// it ends depends on the other backends' inserts too.
package workload

import "github.com/coolclock/coolclock/engine"

// Access is one request, and what the backend does around it.
type Access struct {
	engine.Request
	Does Actions
}

// Actions is a set of things that go with an [Access].
type Actions uint8

// The actions, in the order that they happen.
const (
	Statement    Actions = 1 << iota // a statement is parsed and planned first
	WholePage                        // every row on the page is processed
	Write                            // the page is changed
	ReleaseRings                     // a bulk operation ends
	Commit                           // the transaction ends
	Keep                             // the pin is kept

	// Release is no access and takes no step: it drops a kept pin on the page.
	Release
	// Drop, with Release, discards the pages of the page's relation instead.
	Drop
	// Evict is a Drop that writes the dirty pages first.
	Evict = Drop | Write
)

// Source is one backend's supply of accesses.
type Source interface {
	// Active reports whether the backend works at this step of the run, and
	// the later step at which to ask again.
	Active(step int64) (active bool, until int64)

	// Next returns one or more accesses for a step at which the backend is
	// active. The slice is valid until the next call. If it is empty, the
	// source has run out and must no longer be active.
	Next(step int64) []Access
}
