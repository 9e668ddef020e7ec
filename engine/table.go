package engine

import (
	"math/bits"
	"sync/atomic"
)

// Partitions is the number of locks on the lookup table (NUM_BUFFER_PARTITIONS).
const Partitions = 128

// table maps pages to buffers. It is Aron's flat table: chain heads, and one
// entry for each buffer, so that the index of a match is the buffer's number.
// All buckets with the same low bits share a partition lock, which guards their
// heads and the entries on their chains.
type table struct {
	heads   []Buffer
	entries []entry
	shift   uint8
	locks   *[Partitions]partitionLock
}

type entry struct {
	page Page
	next Buffer
}

// partitionLock is a reader/writer lock in one word, padded as LWLockPadded is.
type partitionLock struct {
	word atomic.Int32 // readers, plus heldExclusive
	_    [2*cacheLine - 4]byte
}

const heldExclusive = 1 << 30

// bucket is the number of a chain.
type bucket uint32

func (b bucket) partition() int32 { return int32(b % Partitions) }

func bucketBits(buffers int) int {
	return bits.Len(uint(max(Partitions, buffers+(buffers+1)/2) - 1))
}

func tableBytes(buffers int) int64 {
	return sizeOf[Buffer](1<<bucketBits(buffers)) + sizeOf[entry](buffers)
}

func newTable(buffers int, memory *carver) table {
	width := bucketBits(buffers)
	t := table{
		heads:   carve[Buffer](memory, 1<<width),
		entries: carve[entry](memory, buffers),
		shift:   uint8(64 - width),
		locks:   new([Partitions]partitionLock),
	}
	for i := range t.heads {
		t.heads[i] = noBuffer
	}
	return t
}

// bucketOf is Fibonacci hashing, which spreads runs of block numbers evenly. It
// is applied to runs of 16 blocks, whose heads then share one cache line.
func (t *table) bucketOf(page Page) bucket {
	const headsPerLine = cacheLine / 4
	return bucket(uint64(page/headsPerLine)*0x9e3779b97f4a7c15>>(t.shift&63)) ^ bucket(page%headsPerLine)
}

func (t *table) lookup(b bucket, page Page) Buffer {
	buf := t.heads[b]
	for buf != noBuffer && t.entries[buf].page != page {
		buf = t.entries[buf].next
	}
	return buf
}

// insert links a buffer whose old mapping is gone.
func (t *table) insert(b bucket, page Page, buf Buffer) {
	t.entries[buf] = entry{page, t.heads[b]}
	t.heads[b] = buf
}

func (t *table) remove(b bucket, buf Buffer) {
	link := &t.heads[b]
	for *link != buf {
		if *link == noBuffer {
			panic("engine: the lookup table is corrupt")
		}
		link = &t.entries[*link].next
	}
	*link = t.entries[buf].next
}

// retryShared finishes a shared acquisition whose increment met a writer.
func (a *actor) retryShared(partition int32) {
	word := &a.pool.table.locks[partition].word
	for attempt := 0; ; {
		word.Add(-1)
		for ; word.Load() >= heldExclusive; attempt++ {
			a.wait(OpLockShared, partition, attempt)
			a.step(OpLockShared, partition)
		}
		if word.Add(1) < heldExclusive {
			return
		}
	}
}

func (a *actor) lockPartition(b bucket) {
	word := &a.pool.table.locks[b.partition()].word
	for attempt := 0; ; attempt++ {
		a.step(OpLockExclusive, b.partition())
		// A waiter only reads, so as not to take the line from the holder.
		if (attempt == 0 || word.Load() == 0) && word.CompareAndSwap(0, heldExclusive) {
			return
		}
		a.wait(OpLockExclusive, b.partition(), attempt)
	}
}

func (a *actor) unlockPartition(b bucket) {
	a.step(OpUnlockExclusive, b.partition())
	a.pool.table.locks[b.partition()].word.Add(-heldExclusive)
}
