package sim

import (
	"time"
	"unsafe"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/internal/hint"
)

// A large pool is far bigger than the host's caches, and most of a run's time would go on
// waiting for memory. But a simulation knows what is coming. Nothing here changes a run.

// canPrefetch is false in WebAssembly, which has no instruction for it.
const canPrefetch = hint.Available

// leastPrefetchedPool is the size below which a pool stays in the host's cache anyway.
const leastPrefetchedPool = 8192

// expectWave fetches for the coming accesses of a fast-forward.
func (r *Run) expectWave() {
	const distance = 6
	if coming := r.forward.accesses[r.forward.access:]; len(coming) > 3*distance {
		r.pool.ExpectPages(coming[distance].Page, coming[2*distance].Page, coming[3*distance].Page)
	}
}

// expectAccesses fetches for a timed backend's present access and its next two. Other actors run between those.
func (r *Run) expectAccesses(b *backend) {
	near := b.status.Access.Page
	soon, later := near, near
	if coming := b.client.Drawn(); len(coming) > 0 {
		soon, later = coming[0].Page, coming[min(len(coming)-1, 1)].Page
	}
	for _, buf := range r.pool.ExpectPages(near, soon, later) {
		if buf >= 0 {
			hint.Fetch(&r.lines[firstDescriptor+int(buf)])
		}
	}
}

// expectVictims fetches for the next misses.
func (r *Run) expectVictims(b *engine.Backend) {
	r.expected = b.ExpectVictims(r.expected)
	if number := firstDescriptor + int(r.expected); number < len(r.lines) && !r.forward.active {
		hint.Fetch(&r.lines[number])
	}
}

// longAbsence is the model time in which, with hundreds of backends, the others push an actor's own memory out of the cache.
const longAbsence = 2 * time.Microsecond

// notePlaces is called by a backend that is about to be away for long. Its stack is among the places.
func (a *actor) notePlaces() {
	b := a.backend
	stack := hint.PlaceOf(&b)
	a.places = hint.Places{
		hint.PlaceOf(a), hint.PlaceOf(b), hint.PlaceOf(b.engine), hint.PlaceOf(b.client),
		hint.PlaceOf(unsafe.SliceData(b.client.Drawn())),
		stack - hint.PlaceBytes, stack, stack + hint.PlaceBytes,
	}
}

// expectActor fetches for an actor that has been away, one turn before it goes on.
func (r *Run) expectActor(next *turn) {
	next.isCold = false
	r.actors[next.id].places.Fetch()
}
