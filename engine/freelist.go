package engine

// notListed is the freeNext of a buffer that is not on the freelist.
const notListed Buffer = -2

// popFree claims the first buffer on the freelist that is still unpinned and
// cold, and discards those before it. The sweep may have taken them meanwhile.
func (b *Backend) popFree() Buffer {
	h := &b.pool.parts[0]
	for b.pool.hasFreelist && Buffer(h.firstFree.Load()) != noBuffer {
		b.lockHand(h)
		buf := Buffer(h.firstFree.Load())
		if buf != noBuffer {
			d := &b.pool.descriptors[buf]
			h.firstFree.Store(int32(d.freeNext))
			d.freeNext = notListed
		}
		b.unlockHand(h)
		if buf != noBuffer && b.inspect(buf, coldest, nil) == claimed {
			return buf
		}
	}
	return noBuffer
}

// pushFree offers an empty buffer for the next allocation (StrategyFreeBuffer).
func (a *actor) pushFree(buf Buffer) {
	if !a.pool.hasFreelist {
		return
	}
	h := &a.pool.parts[0]
	a.lockHand(h)
	a.pool.listFree(buf)
	a.unlockHand(h)
}

// feed is Kapila's addition to a visit: a clean, unpinned page at usage 0 is
// evicted there and then, and its buffer listed.
func (a *actor) feed(buf Buffer) {
	const matters = pinMask | usageMask | flagDirty | flagValid
	cold := func(s State, _ Page) bool { return s&matters == flagValid }
	if !a.pool.policy.FeedsFreelist() || !cold(a.pool.descriptors[buf].load(), 0) {
		return
	}
	if gone, _ := a.discard(buf, cold); gone {
		a.stats.counts[Freed]++
		a.pushFree(buf)
	}
}

func (p *Pool) listFree(buf Buffer) {
	if d := &p.descriptors[buf]; d.freeNext == notListed {
		d.freeNext = Buffer(p.hand.firstFree.Swap(int32(buf)))
	}
}

// rebuildFreelist lists the empty buffers, lowest first, as on a fresh server.
func (p *Pool) rebuildFreelist() {
	p.hand.firstFree.Store(int32(noBuffer))
	if !p.hasFreelist {
		return
	}
	for i := len(p.descriptors) - 1; i >= 0; i-- {
		p.descriptors[i].freeNext = notListed
		if !p.descriptors[i].load().Used() {
			p.listFree(Buffer(i))
		}
	}
}
