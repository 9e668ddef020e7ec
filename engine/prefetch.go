package engine

import "github.com/coolclock/coolclock/engine/internal/hint"

// Expect starts to fetch the memory that coming requests will need, so that the
// waits overlap. The pages are about 6, 12 and 18 requests ahead. It changes nothing,
// but it takes no lock, so it is only for a pool on which no other actor runs.
func (b *Backend) Expect(near, soon, later Page) {
	if !hint.Available {
		return
	}
	b.pool.ExpectPages(near, soon, later)
	if b.batch.Next != b.expectedAt {
		b.expected, b.expectedAt = b.ExpectVictims(b.expected), b.batch.Next
	}
}

// ExpectPages starts to fetch the memory that three coming requests will need, so that the waits
// overlap. A lookup is three dependent loads, so each page should be passed three times, first as later.
// It changes nothing, but it takes no lock, so it is only for a pool on which no other actor is running.
//
// It returns the buffers whose descriptors it has asked for, or −1 in place of each that it has not.
func (p *Pool) ExpectPages(near, soon, later Page) [2]Buffer {
	t, fetched := &p.table, [2]Buffer{noBuffer, noBuffer}
	hint.Fetch(&t.heads[t.bucketOf(later)])
	if first := t.heads[t.bucketOf(soon)]; uint32(first) < p.size {
		hint.Fetch(&t.entries[first])
		hint.Fetch(&p.descriptors[first])
		fetched[0] = first
	}
	first := t.heads[t.bucketOf(near)]
	if first == noBuffer || t.entries[first].page == near {
		return fetched
	}
	if second := t.entries[first].next; uint32(second) < p.size {
		hint.Fetch(&t.entries[second])
		hint.Fetch(&p.descriptors[second])
		fetched[1] = second
	}
	return fetched
}

// ExpectVictims is [Pool.ExpectPages] for the pages that the hand is coming to. Call it after each miss, with what it last returned.
func (b *Backend) ExpectVictims(expected uint32) uint32 {
	const soon, later = 16, 40 // buffers ahead of the hand
	p := b.pool
	if p.batch >= leastExpectedBatch {
		return expected // each backend looks ahead in its own batch
	}
	hand := b.batch.End
	if len(p.parts) == 1 { // Others may have moved it far while this backend was reading.
		next, _ := p.position(&p.parts[0])
		hand = uint32(next)
	}
	if expected-hand > later {
		expected = hand + soon
	}
	var places [2 * (later - soon)]hint.Place
	n := 0
	for end := min(hand+later, expected+later-soon, p.size); expected < end; expected++ {
		nearer := expected - min(expected, later-soon) // whose bucket has had time to arrive
		places[n] = hint.PlaceOf(p.likelyBucket(expected))
		places[n+1] = hint.PlaceOf(&p.table.entries[p.orFirst(*p.likelyBucket(nearer))])
		n += 2
	}
	hint.FetchAll(places[:n])
	return expected
}

// likelyBucket is the bucket of a buffer's page if the hand would evict that now. Otherwise
// it is the first bucket, which costs less to fetch again than a mispredicted branch does.
func (p *Pool) likelyBucket(buf uint32) *Buffer {
	d := &p.descriptors[buf]
	return &p.table.heads[p.table.bucketOf(Page(d.page.Load()))&-bucket(oneIf(d.load().Usage() == 0))]
}

// leastExpectedBatch is the shortest batch in which it pays to look ahead.
const leastExpectedBatch = 8

// expectBatch starts to fetch the buckets of the pages that a new batch will probably evict. It uses
// only what a real backend knows: the headers of its own batch, which it is about to read anyway.
func (b *Backend) expectBatch() {
	p := b.pool
	if hint.Available && p.batch >= leastExpectedBatch {
		for buf := b.batch.Next; buf < min(b.batch.End, p.size); buf++ {
			hint.Fetch(p.likelyBucket(buf))
		}
	}
}

// expectNextVictim follows [Backend.expectBatch] after each victim. The next one's
// bucket has had time to arrive, so it starts to fetch the first entry there.
func (b *Backend) expectNextVictim() {
	p := b.pool
	if !hint.Available || p.batch < leastExpectedBatch {
		return
	}
	for buf := b.batch.Next; buf < min(b.batch.End, p.size); buf++ {
		if p.descriptors[buf].load().Usage() == 0 {
			hint.FetchElement(p.table.entries, p.likelyBucket(buf))
			return
		}
	}
}

// expectOldest starts to fetch what the next evictions from a FIFO will need.
// The processor does that by itself for the hand, whose buffers lie in order.
func (p *Pool) expectOldest(q *queue) {
	head := q.head.Load()
	if buf := q.slot(head+1).Load() - 1; buf < p.size {
		hint.Fetch(&p.descriptors[buf])
		hint.Fetch(&p.table.entries[buf])
	}
	if buf := q.slot(head).Load() - 1; buf < p.size {
		hint.Fetch(&p.table.heads[p.table.bucketOf(Page(p.descriptors[buf].page.Load()))])
	}
}
