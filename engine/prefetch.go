package engine

import "github.com/coolclock/coolclock/engine/internal/hint"

// Expect starts to fetch the memory that coming requests will need, so that the
// waits overlap. The pages are about 6, 12 and 18 requests ahead. It changes nothing,
// but it takes no lock, so it is only for a pool on which no other actor runs.
func (b *Backend) Expect(near, soon, later Page) {
	const victimsAhead = 16
	p, t := b.pool, &b.pool.table
	hint.Fetch(&t.heads[t.bucketOf(later)])
	if i := t.heads[t.bucketOf(soon)]; uint32(i) < p.size {
		hint.Fetch(&t.entries[i])
		hint.Fetch(&p.descriptors[i])
	}
	if i := t.heads[t.bucketOf(near)]; i != noBuffer && t.entries[i].page != near && uint32(t.entries[i].next) < p.size {
		hint.Fetch(&t.entries[t.entries[i].next])
		hint.Fetch(&p.descriptors[t.entries[i].next])
	}
	until := min(b.batch.Next+victimsAhead, p.size)
	if b.expected > until || b.expected < b.batch.Next {
		b.expected = b.batch.Next
	}
	for ; b.expected < until; b.expected++ {
		if d := &p.descriptors[b.expected]; d.load().Usage() == 0 {
			hint.Fetch(&t.heads[t.bucketOf(Page(d.page.Load()))])
			hint.Fetch(&t.entries[b.expected])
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
