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
	for ; expected < min(hand+later, p.size); expected++ {
		p.expectBucketOf(expected)
		p.expectChainOf(expected - (later - soon))
	}
	return expected
}

// leastExpectedBatch is the shortest batch in which it pays to look ahead.
const leastExpectedBatch = 8

// expectBatch starts to fetch the buckets of the pages that a new batch will probably evict. It uses
// only what a real backend knows: the headers of its own batch, which it is about to read anyway.
func (b *Backend) expectBatch() {
	if hint.Available && b.pool.batch >= leastExpectedBatch {
		for buf := b.batch.Next; buf < b.batch.End; buf++ {
			b.pool.expectBucketOf(buf)
		}
	}
}

// expectNextVictim follows [Backend.expectBatch] after each victim, when the next one's bucket has had time to arrive.
func (b *Backend) expectNextVictim() {
	if hint.Available && b.pool.batch >= leastExpectedBatch {
		for buf := b.batch.Next; buf < b.batch.End && !b.pool.expectChainOf(buf); {
			buf++
		}
	}
}

// bucketOfVictim is the bucket of a buffer's page, or nil unless the hand would evict that now.
func (p *Pool) bucketOfVictim(buf uint32) *Buffer {
	if buf >= p.size || p.descriptors[buf].load().Usage() != 0 {
		return nil
	}
	return &p.table.heads[p.table.bucketOf(Page(p.descriptors[buf].page.Load()))]
}

func (p *Pool) expectBucketOf(buf uint32) {
	if head := p.bucketOfVictim(buf); head != nil {
		hint.Fetch(head)
	}
}

// expectChainOf starts to fetch the first entry in a likely victim's bucket, and reports whether the buffer is one.
func (p *Pool) expectChainOf(buf uint32) bool {
	head := p.bucketOfVictim(buf)
	if head != nil {
		hint.FetchElement(p.table.entries, head)
	}
	return head != nil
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
