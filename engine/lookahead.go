package engine

import "github.com/coolclock/coolclock/engine/internal/hint"

// LookaheadDistance is how many requests before its own a page should be given to a [Lookahead].
const LookaheadDistance = 4 * lookaheadGroup

// lookaheadGroup is the number of pages that are fetched for at once.
const lookaheadGroup = 8

// Lookahead fetches the memory that a known series of requests will need, so that the waits overlap.
// It changes nothing, but it takes no lock, so it is only for a pool on which one actor runs at a time.
//
// A lookup is three dependent loads: a bucket, the first entry of its chain, and perhaps the second.
// So three groups of pages are under way, and each moves on by one load when a new group is full.
type Lookahead struct {
	pool     *Pool
	added    uint
	pages    [LookaheadDistance]Page // a ring of the latest
	buckets  [lookaheadGroup]bucket  // of the last full group
	firsts   [lookaheadGroup]Buffer  // the first entries for the group before that
	expected uint32                  // see [Backend.ExpectVictims]
	places   [5 * lookaheadGroup]hint.Place
}

// NewLookahead makes one for the pool.
func (p *Pool) NewLookahead() *Lookahead { return &Lookahead{pool: p} }

// Add tells of a coming request. The backend is the one that is running now.
func (l *Lookahead) Add(b *Backend, page Page) {
	l.pages[l.added%LookaheadDistance] = page
	l.added++
	if l.added%lookaheadGroup == 0 {
		l.fetch(b)
	}
}

// fetch has no branch that depends on a page, since the processor would often mispredict it.
func (l *Lookahead) fetch(b *Backend) {
	if !hint.Available {
		return
	}
	p, t := l.pool, &l.pool.table
	newest := l.pages[(l.added-lookaheadGroup)%LookaheadDistance:][:lookaheadGroup]
	oldest := l.pages[(l.added-3*lookaheadGroup)%LookaheadDistance:][:lookaheadGroup]
	n := 0
	for i := range lookaheadGroup {
		e := &t.entries[l.firsts[i]]
		second := p.orFirst(e.next)
		l.places[n], l.places[n+1] = hint.PlaceOf(&t.entries[second]), hint.PlaceOf(&p.descriptors[second])
		n += 2 * oneIf(e.page != oldest[i])

		first := p.orFirst(t.heads[l.buckets[i]])
		l.places[n], l.places[n+1] = hint.PlaceOf(&t.entries[first]), hint.PlaceOf(&p.descriptors[first])
		l.firsts[i], l.buckets[i] = first, t.bucketOf(newest[i])
		l.places[n+2] = hint.PlaceOf(&t.heads[l.buckets[i]])
		n += 3
	}
	hint.FetchAll(l.places[:n])
	l.expected = b.ExpectVictims(l.expected)
}

// orFirst gives entry 0, which costs nothing to fetch again, in place of one that has no descriptor of its number.
func (p *Pool) orFirst(entry Buffer) Buffer { return entry & -Buffer(oneIf(uint32(entry) < p.size)) }

// oneIf compiles to no branch.
func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

// Turns tells of the backends that will run next, and after that. What is left of their batches
// was claimed many turns ago, and has left the cache since. Either may be nil.
func (l *Lookahead) Turns(next, later *Backend) {
	if next != nil {
		next.expectBatch()
	}
	if later != nil && l.pool.batch >= leastExpectedBatch {
		for buf := later.batch.Next; buf < min(later.batch.End, l.pool.size); buf++ {
			hint.Fetch(&l.pool.descriptors[buf])
		}
	}
}
