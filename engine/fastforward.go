package engine

import "github.com/coolclock/coolclock/engine/internal/hint"

// This file is for a driver that runs all of a pool's actors in one thread, and changes how it runs them part of the way.

// SetHook replaces the actor's [Driver].Hook, and nil removes it. Call it from
// the goroutine that runs the actor, or while the actor is stopped.
func (a *actor) SetHook(hook func(Step)) { a.driver.Hook = hook }

// ResumeRead takes up a [Backend.Pin] that had announced OpRead on a buffer when its
// backend was saved (WaitReadBuffers). The read is not announced a second time.
func (b *Backend) ResumeRead(buf Buffer, req Request) error {
	hook := b.driver.Hook
	b.driver.Hook = func(Step) { b.driver.Hook = hook }
	if req.Strategy != Normal {
		req.Strategy, _ = b.pool.route(req)
	}
	err := b.read(buf, req)
	if err != nil {
		b.Unpin(buf)
	}
	return err
}

// BackendWrites is the Writes of [Stats.Total], and is quicker to read.
func (s *Stats) BackendWrites() (writes int64) {
	for strategy := range s.rows {
		for kind := range s.rows[strategy] {
			writes += s.rows[strategy][kind].Writes
		}
	}
	return writes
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
	p, t := b.pool, &b.pool.table
	part := &p.parts[b.route.current]
	hand := b.batch.End
	if p.batch > 1 {
		hand = part.first + part.counter.Load()
	}
	if expected-hand > later {
		expected = hand + soon
	}
	for ; expected < min(hand+later, p.size); expected++ {
		if d := &p.descriptors[expected]; d.load().Usage() == 0 {
			hint.Fetch(&t.heads[t.bucketOf(Page(d.page.Load()))])
		}
		if buf := expected - (later - soon); buf < p.size && p.descriptors[buf].load().Usage() == 0 {
			if i := t.heads[t.bucketOf(Page(p.descriptors[buf].page.Load()))]; i != noBuffer {
				hint.Fetch(&t.entries[i])
			}
		}
	}
	return expected
}
