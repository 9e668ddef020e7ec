package report

import (
	"fmt"
	"math/bits"

	"github.com/coolclock/coolclock/engine"
)

// Digest hashes a run's state, a word at a time. It tells runs apart, and is no
// defence against someone who wants two to collide.
type Digest uint64

// Add mixes words in.
func (d *Digest) Add(words ...int64) {
	for _, word := range words {
		high, low := bits.Mul64(uint64(*d)^uint64(word)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		*d = Digest(high ^ low)
	}
}

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// poolDigest covers every buffer, the hand and the counters. It leaves out the
// policy's name and all times, so two policies that act alike agree.
func poolDigest(pool *engine.Pool, r *Result) string {
	var d Digest
	for buf := range engine.Buffer(pool.Size()) {
		h := pool.Header(buf)
		if d.Add(int64(h.State)); h.State.Used() {
			d.Add(int64(h.Page))
		}
	}
	d.Add(int64(r.Hand), r.Hits, r.Misses, r.Evictions, r.RingReuses, r.BackendWrites, r.BgWriterWrites,
		r.CheckpointWrites, r.WALFlushes, r.Ticks, r.HandClaims)
	return d.String()
}
