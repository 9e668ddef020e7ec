package engine

import "sync/atomic"

// hand is the clock sweep's shared state (BufferStrategyControl). As in
// PostgreSQL it is all on one cache line, so the allocation count still moves
// that line once for each victim when the hand is batched.
type hand struct {
	counter atomic.Uint32 // nextVictimBuffer; it may run past the pool until folded
	passes  atomic.Uint32 // changed under the spinlock
	allocs  atomic.Uint32
	locked  atomic.Bool

	firstFree atomic.Int32           // changed under the spinlock
	wake      atomic.Pointer[func()] // set while the bgwriter hibernates

	wide     atomic.Uint64 // in place of counter and passes, under counter64
	requests atomic.Uint32 // allocations by the backends whose home this part is

	_ [2*cacheLine - 44]byte
}

// part is a run of buffers with its hand.
type part struct {
	*hand
	index       int32
	first, size uint32
}

// position unfolds a counter into the next unclaimed buffer, counted from the part's first, and whole laps.
func (p *Pool) position(part *part) (Buffer, uint32) {
	if p.policy.wide {
		passes, next := p.laps.divide(part.wide.Load())
		return Buffer(next), uint32(passes)
	}
	counter := part.counter.Load()
	return Buffer(counter % part.size), part.passes.Load() + counter/part.size
}

func (a *actor) lockHand(part *part) {
	for attempt := 0; ; attempt++ {
		a.step(OpLockHand, part.index)
		// A waiter only reads, so as not to take the line from the holder.
		if (attempt == 0 || !part.locked.Load()) && part.locked.CompareAndSwap(false, true) {
			return
		}
		if attempt == 0 {
			a.stats.counts[HandWaits]++
		}
		a.wait(OpLockHand, part.index, attempt)
	}
}

func (a *actor) unlockHand(part *part) {
	a.step(OpUnlockHand, part.index)
	part.locked.Store(false)
}

// Batch is the run of buffers that a backend last claimed from the hand. It
// lasts across allocations, however long the backend idles. Next and End may
// lie past the end of the pool, and then wrap.
type Batch struct {
	Start, Next, End uint32
}

// tick returns the next buffer to inspect (ClockSweepTick).
func (b *Backend) tick(part *part) Buffer {
	if b.batch.Next == b.batch.End {
		b.claimBatch(part)
	}
	next := b.batch.Next
	if next >= b.pool.size {
		next -= b.pool.size
	}
	b.batch.Next++
	b.stats.counts[Ticks]++
	return Buffer(next)
}

func (b *Backend) claimBatch(part *part) {
	p := b.pool
	b.step(OpAdvanceHand, part.index)
	b.stats.counts[HandClaims]++
	if p.policy.wide {
		_, next := p.laps.divide(part.wide.Add(1) - 1)
		b.batch = Batch{uint32(next), uint32(next), uint32(next) + 1}
		return
	}
	end := part.counter.Add(p.batch)
	start := end - p.batch
	switch {
	case start >= part.size:
		if start %= part.size; p.policy.batched {
			b.tryFoldHand(part)
		} else if start == 0 {
			b.foldHand(part, end)
		}
	case end > part.size && p.config.DoubleCounts:
		b.lockHand(part)
		part.passes.Add(1)
		b.unlockHand(part)
	}
	start += part.first
	b.batch = Batch{start, start, start + p.batch}
}

// foldHand is stock's wraparound. Exactly one backend draws buffer 0 on each
// lap, so it must keep trying while the others go on adding.
func (b *Backend) foldHand(part *part, counter uint32) {
	held := b.pool.policy.locked
	if !held {
		b.lockHand(part)
	}
	b.step(OpFoldHand, part.index)
	for !part.counter.CompareAndSwap(counter, counter%part.size) {
		counter = part.counter.Load()
	}
	if part.passes.Add(1); !held {
		b.unlockHand(part)
	}
}

// tryFoldHand is the batched wraparound. Every backend that overruns the pool
// comes here, so one attempt is enough: whoever beat the CAS will try next.
func (b *Backend) tryFoldHand(part *part) {
	b.lockHand(part)
	if counter := part.counter.Load(); counter >= part.size {
		b.step(OpFoldHand, part.index)
		if part.counter.CompareAndSwap(counter, counter%part.size) {
			part.passes.Add(1)
		}
	}
	b.unlockHand(part)
}
