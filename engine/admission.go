package engine

// How a miss goes under a policy that has probation.

// A search looks at no more than mostPops entries of a FIFO and mostTicks buffers
// under the hand, and then goes back for the coolest of those.
const (
	mostPops  = 8
	mostTicks = 20
)

// runLength is how many misses in a row a backend brings to one FIFO. Their slots fill a cache line.
const runLength = cacheLine / 4

// admission is a backend's own state beside probation.
type admission struct {
	turn    uint32 // counts its misses, and picks their FIFO
	queue   *queue
	settled bool // it has seen a page under the hand since the hand last gave it an empty buffer

	evicted Page // by the present miss
	from    Side
}

// prepare begins a miss.
func (b *Backend) prepare(page Page) {
	p, a := b.pool, &b.admission
	p.probation.ghosts.expect(page)
	if a.turn%runLength == 0 {
		a.queue = &p.probation.queues[a.turn/runLength%uint32(len(p.probation.queues))]
	}
	a.turn++
	a.from = FromNeither
	if !a.settled {
		next := Buffer(b.batch.Next % p.size)
		if b.batch.Next == b.batch.End {
			next, _ = p.Hand()
		}
		a.settled = p.descriptors[next].load().Used()
	}
}

// entrance gives the usage field of a page that has a buffer to go to, and remembers the page that left it.
func (b *Backend) entrance(req Request) (usage Usage) {
	a := &b.admission
	if req.Strategy == Normal { // A ring's pages have no probation, and start in the first state.
		found := b.recall(hashOf(req.Page))
		usage = b.pool.heat.returns[found][req.Kind%kinds]
		if found == recentGhost || found == mainGhost {
			b.adapt(a.queue, found)
		}
	}
	if a.from != FromNeither {
		b.remember(a.evicted, a.from)
	}
	return usage
}

// admit puts a buffer in the present FIFO. While there are empty buffers, that overflows at its target.
func (b *Backend) admit(buf Buffer) {
	q := b.admission.queue
	limit := uint32(len(q.slots))
	if !b.admission.settled {
		limit = q.wanted()
	}
	b.enqueue(q, buf, limit)
}

// readmit gives back its place to a buffer that has been taken from a FIFO and cannot be evicted.
func (b *Backend) readmit(buf Buffer) {
	if b.pool.heat.onProbation.has(b.pool.State(buf).Usage()) {
		b.admit(buf)
	}
}

// searchTiers takes the oldest page on probation if its FIFO is long enough, and otherwise goes to the hand.
func (b *Backend) searchTiers(whole *part) (Buffer, error) {
	q, ticks := b.admission.queue, int64(0)
	rouse(&q.wake)
	for b.admission.settled && ticks < mostPops {
		buf, ok := b.pop(q, q.wanted())
		if !ok {
			break
		}
		b.pool.expectOldest(q)
		ticks++
		b.stats.counts[Ticks]++
		if buf != noBuffer && b.judge(buf) {
			b.stats.counts[Allocations]++
			b.stats.counts[ProbationAllocations]++
			b.stats.addVictim(ticks)
			return buf, nil
		}
	}
	b.countAllocation()
	return b.sweepMain(whole, ticks)
}

// judge ends a page's probation, and reports whether this backend has claimed its buffer.
func (b *Backend) judge(buf Buffer) bool {
	heat := &b.pool.heat
	if s := b.pool.State(buf); s.Used() && !heat.onProbation.has(s.Usage()) {
		return false // The entry is stale.
	}
	switch b.inspect(buf, ^heat.promoted, &heat.promote) {
	case claimed:
		return true
	case cooled:
		b.stats.counts[Promotions]++
	case pinned, tooWarm:
		b.readmit(buf)
	}
	return false
}

// sweepMain is a clock sweep that leaves pages on probation as they are, and soon settles for the best that it has seen.
func (b *Backend) sweepMain(part *part, ticks int64) (Buffer, error) {
	p := b.pool
	coolest, lowest := noBuffer, Usage(MaxStates)
	for n, tries := 0, part.size; tries > 0; n++ {
		ticks++
		buf := coolest
		if n == mostTicks && coolest != noBuffer {
			b.stats.counts[Ticks]++
		} else {
			buf = b.tick(part)
		}
		takes := coldest
		if n >= mostTicks {
			takes = anyState
		}
		d, cooling := &p.descriptors[buf], &p.heat.cool
		usage := d.load().Usage()
		if p.heat.onProbation.has(usage) {
			cooling = nil
		}
		switch b.inspect(buf, takes, cooling) {
		case claimed:
			b.admission.settled = b.admission.settled && d.load().Used()
			b.stats.addVictim(ticks)
			if takes == anyState {
				b.stats.counts[Compromises]++
			}
			return buf, nil
		case cooled:
			b.stats.counts[HandCoolings]++
		case pinned, tooWarm:
		}
		if d.load().Pins() == 0 {
			tries = part.size
			if usage < lowest {
				coolest, lowest = buf, usage
			}
		} else if n != mostTicks {
			tries--
		}
	}
	return noBuffer, ErrNoUnpinnedBuffers
}

// sideOf says where a page with this state is.
func (p *Pool) sideOf(s State) Side {
	if p.heat.onProbation.has(s.Usage()) {
		return FromProbation
	}
	return FromMain
}
