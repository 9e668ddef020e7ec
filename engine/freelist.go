package engine

// notListed is the freeNext of a buffer that is not on the freelist.
const notListed Buffer = -2

// popFree claims the first buffer on the freelist that is still unpinned and
// cold, and discards those before it. The sweep may have taken them meanwhile.
func (b *Backend) popFree() Buffer {
	h := b.pool.hand
	for Buffer(h.firstFree.Load()) != noBuffer {
		b.lockHand()
		buf := Buffer(h.firstFree.Load())
		if buf != noBuffer {
			d := &b.pool.descriptors[buf]
			h.firstFree.Store(int32(d.freeNext))
			d.freeNext = notListed
		}
		b.unlockHand()
		if buf != noBuffer && b.inspect(buf, 0, false) == claimed {
			return buf
		}
	}
	return noBuffer
}

// pushFree offers an empty buffer for the next allocation (StrategyFreeBuffer).
func (b *Backend) pushFree(buf Buffer) {
	if b.pool.policy.freelist {
		b.lockHand()
		b.pool.listFree(buf)
		b.unlockHand()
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
	for i := len(p.descriptors) - 1; i >= 0; i-- {
		p.descriptors[i].freeNext = notListed
		if p.policy.freelist && !p.descriptors[i].load().Used() {
			p.listFree(Buffer(i))
		}
	}
}
