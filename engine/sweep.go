package engine

import "errors"

// ErrNoUnpinnedBuffers is PostgreSQL's error for a sweep that met only pins.
// The pool is unharmed, and the request can be made again.
var ErrNoUnpinnedBuffers = errors.New("no unpinned buffers available")

// candidate returns a buffer that this backend alone has pinned, and whether it
// came from the ring (StrategyGetBuffer).
func (b *Backend) candidate(r *ring) (buf Buffer, fromRing bool, err error) {
	p := b.pool
	if r != nil {
		if buf = r.advance(); buf != noBuffer && b.inspect(buf, p.heat.ringMax, false) == claimed {
			return buf, true, nil
		}
	}

	b.step(OpCountAllocation, 0)
	if p.hand.wake.Load() != nil {
		if wake := p.hand.wake.Swap(nil); wake != nil {
			(*wake)()
		}
	}
	p.hand.allocs.Add(1)
	b.stats.counts[Allocations]++

	buf = noBuffer
	if p.policy.freelist {
		buf = b.popFree()
	}
	if buf == noBuffer {
		if buf, err = b.sweep(); err != nil {
			return noBuffer, false, err
		}
	}
	if r != nil {
		r.set(buf)
	}
	return buf, false, nil
}

// sweep ticks until it claims a victim.
//
// Under the policies that leave cooling to the bgwriter, the hand passes over
// warm buffers. After a pool's worth of those it falls back to cooling them
// itself (force_cool) until this call ends.
func (b *Backend) sweep() (Buffer, error) {
	p := b.pool
	cools := !p.policy.skips
	tries := p.size
	for ticks := int64(1); ; ticks++ {
		buf := b.tick()
		switch b.inspect(buf, 0, cools) {
		case claimed:
			b.forcing = false
			b.stats.search.add(ticks)
			return buf, nil
		case cooled:
			b.stats.counts[HandCoolings]++
			tries = p.size
		case passed:
			if tries--; tries > 0 {
				continue
			}
			if cools {
				b.forcing = false
				b.stats.counts[NoBufferErrors]++
				return noBuffer, ErrNoUnpinnedBuffers
			}
			cools, b.forcing, tries = true, true, p.size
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
func (b *Backend) inspect(buf Buffer, limit Usage, cools bool) verdict {
	d := &b.pool.descriptors[buf]
	b.step(OpInspect, int32(buf))
	s := d.load()
	for announced := false; ; {
		warm := s.Usage() > limit
		if s.Pins() != 0 || warm && !cools {
			return passed
		}
		if s&flagLocked != 0 {
			s = b.awaitHeader(buf)
			continue
		}
		op, next, outcome := OpClaim, s+onePin, claimed
		if warm {
			op, next, outcome = OpCool, s.withUsage(b.pool.heat.cool[s.Usage()]), cooled
		}
		if !announced {
			b.step(op, int32(buf))
			announced = true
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
