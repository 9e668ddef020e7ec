package bench

import (
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/host/memory"
)

type paddedWord struct {
	atomic.Uint64
	_ [56]byte
}

// floorPass does the least that a hit can, over as much memory as the pool uses for it: two dependent
// loads, of a bucket and of a header, and the four locked instructions that take the partition's
// lock, pin, release the lock and unpin. It compares no tag and counts nothing.
func floorPass(k keys) func() {
	buffers := *buffersFlag
	width := bits.Len(uint(buffers + buffers/2 - 1))
	buckets, headers := memory.Large[uint32](1<<width), memory.Large[paddedWord](buffers)
	locks := make([]paddedWord, engine.Partitions)
	for i := range buckets {
		buckets[i] = uint32(rand.IntN(buffers))
	}
	return func() {
		for i := range k {
			bucket := uint64(k[i].Page) * 0x9e3779b97f4a7c15 >> (64 - width)
			lock := &locks[bucket%engine.Partitions]
			lock.Add(1)
			header := &headers[buckets[bucket]]
			state := header.Load()
			header.CompareAndSwap(state, state+1)
			lock.Add(^uint64(0))
			header.Add(^uint64(0))
		}
	}
}

// BenchmarkFloor reports the time of a live hit as a multiple of this machine's floor for one.
func BenchmarkFloor(b *testing.B) {
	fits := distributions[0].keys(1)
	pass, _ := livePass(b, "in-place", fits, engine.DefaultBgWriter().Delay)
	for b.Loop() {
		ours, floor := raceBy(cpuTime, pass, floorPass(fits[0]))
		b.ReportMetric(float64(ours)/keysPerThread, "ns/op")
		b.ReportMetric(float64(floor)/keysPerThread, "floor-ns/op")
		b.ReportMetric(float64(ours)/float64(floor), "x-floor")
	}
}
