package engine

import (
	"errors"
	"sync/atomic"
)

// ErrNoUnpinnedBuffers is PostgreSQL's error for a sweep that met only pins.
// The pool is unharmed, and the request can be made again.
var ErrNoUnpinnedBuffers = errors.New("no unpinned buffers available")

// candidate returns a buffer that this backend alone has pinned, and whether it
// came from the ring (StrategyGetBuffer).
func (b *Backend) candidate(r *ring) (buf Buffer, fromRing bool, err error) {
	p := b.pool
	if r != nil {
		if buf = r.advance(); buf != noBuffer && b.inspect(buf, p.heat.ringMax, nil) == claimed {
			b.stats.counts[RingAllocations]++
			return buf, true, nil
		}
	}
	switch whole := &p.parts[0]; {
	case p.policy.partitioned:
		buf, err = b.sweepParts()
	case p.policy.probation:
		buf, err = b.searchTiers(whole)
	case p.policy.locked: // BufFreelistLock
		b.lockHand(whole)
		buf, err = b.search(whole)
		b.unlockHand(whole)
	default:
		buf, err = b.search(whole)
	}
	if err != nil {
		b.stats.counts[NoBufferErrors]++
	} else if r != nil {
		r.set(buf)
	}
	return buf, false, err
}

// search tries the freelist, and then the hand.
func (b *Backend) search(whole *part) (Buffer, error) {
	if b.countAllocation(whole); b.pool.policy.freelist {
		if buf := b.popFree(); buf != noBuffer {
			b.stats.counts[FreelistAllocations]++
			return buf, nil
		}
	}
	return b.sweep(whole)
}

func (b *Backend) countAllocation(part *part) {
	b.step(OpCountAllocation, part.index)
	rouse(&part.wake)
	part.allocs.Add(1)
	b.stats.counts[Allocations]++
}

// rouse wakes the bgwriter if it hibernates.
func rouse(latch *atomic.Pointer[func()]) {
	if latch.Load() != nil {
		if wake := latch.Swap(nil); wake != nil {
			(*wake)()
		}
	}
}

// sweep ticks until it claims a victim.
//
// Under the policies that leave cooling to the bgwriter, the hand passes over
// warm buffers. After a pool's worth of those it falls back to cooling them
// itself (force_cool) until this call ends, or with OneDemotion just once.
func (b *Backend) sweep(part *part) (Buffer, error) {
	p := b.pool
	var cooling *transition
	if !p.policy.skips {
		cooling = &p.heat.cool
	}
	tries := part.size
	for ticks := int64(1); ; ticks++ {
		buf := b.tick(part)
		switch b.inspect(buf, 0, cooling) {
		case claimed:
			b.forcing = false
			b.stats.search.add(ticks)
			return buf, nil
		case cooled:
			b.stats.counts[HandCoolings]++
			if tries = part.size; cooling == &demoted {
				cooling, b.forcing = nil, false
			}
		case passed:
			if tries--; tries > 0 {
				continue
			}
			if cooling != nil {
				b.forcing = false
				return noBuffer, ErrNoUnpinnedBuffers
			}
			if cooling, b.forcing, tries = &p.heat.cool, true, part.size; p.config.OneDemotion {
				cooling = &demoted
			}
			b.stats.counts[Fallbacks]++
		}
	}
}

type verdict uint8

const (
	passed verdict = iota
	cooled
	claimed
)

// inspect claims an unpinned buffer no warmer than limit, and cools a warmer
// one if told to.
//
// Both are a CAS from the word that was inspected. A racing pin changes that
// word, so the CAS fails, the second look sees the pin, and the page stays.
func (b *Backend) inspect(buf Buffer, limit Usage, cooling *transition) verdict {
	d := &b.pool.descriptors[buf]
	b.step(OpInspect, int32(buf))
	s := d.load()
	for announced := false; ; {
		warm := s.Usage() > limit
		if s.Pins() != 0 || warm && cooling == nil {
			return passed
		}
		if s&flagLocked != 0 {
			s = b.awaitHeader(buf)
			continue
		}
		op, next, outcome := OpClaim, s+onePin, claimed
		if warm {
			op, next, outcome = OpCool, s.withUsage(cooling[s.Usage()]), cooled
		}
		if !announced {
			b.step(op, int32(buf))
			announced = true
		}
		if fault := b.pool.config.Fault; fault == BlindClaim && !warm || fault == BlindCooling && warm {
			d.state.Store(uint64(s))
		}
		if d.cas(s, next) {
			return outcome
		}
		if !warm {
			b.stats.counts[LostClaims]++
		}
		s = d.load()
	}
}
