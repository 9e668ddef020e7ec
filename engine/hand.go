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

	_ [2*cacheLine - 32]byte
}

// position unfolds the counter into the next unclaimed buffer and whole laps.
func (h *hand) position(buffers uint32) (Buffer, uint32) {
	counter := h.counter.Load()
	return Buffer(counter % buffers), h.passes.Load() + counter/buffers
}

func (a *actor) lockHand() {
	for attempt := 0; ; attempt++ {
		a.step(OpLockHand, 0)
		if a.pool.hand.locked.CompareAndSwap(false, true) {
			return
		}
		a.wait(OpLockHand, 0, attempt)
	}
}

func (a *actor) unlockHand() {
	a.step(OpUnlockHand, 0)
	a.pool.hand.locked.Store(false)
}

// Batch is the run of buffers that a backend last claimed from the hand. It
// lasts across allocations, however long the backend idles. Next and End may
// lie past the end of the pool, and then wrap.
type Batch struct {
	Start, Next, End uint32
}

// tick returns the next buffer to inspect (ClockSweepTick).
func (b *Backend) tick() Buffer {
	if b.batch.Next == b.batch.End {
		b.claimBatch()
	}
	next := b.batch.Next
	if next >= b.pool.size {
		next -= b.pool.size
	}
	b.batch.Next++
	b.stats.counts[Ticks]++
	return Buffer(next)
}

func (b *Backend) claimBatch() {
	p := b.pool
	b.step(OpAdvanceHand, 0)
	end := p.hand.counter.Add(p.batch)
	start := end - p.batch
	b.stats.counts[HandClaims]++
	if start >= p.size {
		start %= p.size
		if p.policy.batched {
			b.tryFoldHand()
		} else if start == 0 {
			b.foldHand(end)
		}
	}
	b.batch = Batch{start, start, start + p.batch}
}

// foldHand is stock's wraparound. Exactly one backend draws buffer 0 on each
// lap, so it must keep trying while the others go on adding.
func (b *Backend) foldHand(counter uint32) {
	h := b.pool.hand
	b.lockHand()
	b.step(OpFoldHand, 0)
	for !h.counter.CompareAndSwap(counter, counter%b.pool.size) {
		counter = h.counter.Load()
	}
	h.passes.Add(1)
	b.unlockHand()
}

// tryFoldHand is the batched wraparound. Every backend that overruns the pool
// comes here, so one attempt is enough: whoever beat the CAS will try next.
func (b *Backend) tryFoldHand() {
	h := b.pool.hand
	b.lockHand()
	if counter := h.counter.Load(); counter >= b.pool.size {
		b.step(OpFoldHand, 0)
		if h.counter.CompareAndSwap(counter, counter%b.pool.size) {
			h.passes.Add(1)
		}
	}
	b.unlockHand()
}
