package measure

import (
	"math"

	"github.com/coolclock/coolclock/internal/run/report"
)

// The traffic of any policy.
var (
	Buffers        = ofResult(func(r *report.Result) int64 { return int64(r.Buffers) })
	Accesses       = ofResult(func(r *report.Result) int64 { return r.Accesses })
	Hits           = ofResult(func(r *report.Result) int64 { return r.Hits })
	Misses         = ofResult(func(r *report.Result) int64 { return r.Misses })
	Evictions      = ofResult(func(r *report.Result) int64 { return r.Evictions })
	BackendWrites  = ofResult(func(r *report.Result) int64 { return r.BackendWrites })
	NoBufferErrors = ofResult(func(r *report.Result) int64 { return r.NoBufferErrors })
	IndexMisses    = ofPart(index, func(k *report.KindCounts) int64 { return k.Misses })
	IndexEvictions = ofPart(index, func(k *report.KindCounts) int64 { return k.Evictions })

	HitPercent           = Per(Hits, Accesses, 100)
	IndexEvictionPercent = Per(IndexEvictions, Evictions, 100)
)

// The work of the hand.
var (
	Allocations = ofPart(sweep, func(s *report.Sweep) int64 { return s.Allocations })
	RingReuses  = ofPart(sweep, func(s *report.Sweep) int64 { return s.RingReuses })
	Ticks       = ofPart(sweep, func(s *report.Sweep) int64 { return s.Ticks })
	HandClaims  = ofPart(sweep, func(s *report.Sweep) int64 { return s.HandClaims })
	LostClaims  = ofPart(sweep, func(s *report.Sweep) int64 { return s.LostClaims })
	Fallbacks   = ofPart(fallbacks, itself)

	Promotions       = ofPart(probation, func(g *report.GhostCounts) int64 { return g.Promotions })
	ProbationReturns = ofPart(probation, func(g *report.GhostCounts) int64 { return g.ProbationReturns })

	MeanTicks = ofPart(ticksPerVictim, func(s *report.Spread) float64 { return s.Mean })
	P999Ticks = ofPart(ticksPerVictim, func(s *report.Spread) int64 { return s.P999 })
	MostTicks = ofPart(ticksPerVictim, func(s *report.Spread) int64 { return s.Max })

	FallbackPercent   = Per(Fallbacks, Allocations, 100)
	LapsPerAllocation = Per(Per(Ticks, Allocations, 1), Buffers, 1)
)

// The work of the bgwriter, and writes.
var (
	Rounds         = ofPart(sweep, func(s *report.Sweep) int64 { return s.BgWriter.Rounds })
	RefsCleared    = ofPart(sweep, func(s *report.Sweep) int64 { return s.BgWriter.RefsCleared })
	Cooled         = ofPart(sweep, func(s *report.Sweep) int64 { return s.BgWriter.Cooled })
	BgWriterWrites = ofPart(sweep, func(s *report.Sweep) int64 { return s.BgWriterWrites })
	WALFlushes     = ofPart(sweep, func(s *report.Sweep) int64 { return s.WALFlushes })
)

// Times, which are modelled or measured as the result says.
var (
	Seconds = ofPart(timing, func(t *report.Timing) float64 { return t.Seconds })
	TPS     = ofPart(timing, func(t *report.Timing) float64 { return t.TPS })

	P50LatencyUs  = ofPart(latency, func(l *report.Latency) float64 { return l.P50 })
	P99LatencyUs  = ofPart(latency, func(l *report.Latency) float64 { return l.P99 })
	P999LatencyUs = ofPart(latency, func(l *report.Latency) float64 { return l.P999 })

	ReadsPerSecond  = Per(Misses, Seconds, 1)
	HandBusyPercent = ofPart(handBusy, func(share *float64) float64 { return 100 * *share })

	CPUCacheMissPercent = Per(
		ofPart(cache, func(c *report.Cache) int64 { return c.Misses }),
		ofPart(cache, func(c *report.Cache) int64 { return c.References }), 100)
)

// NodeTPS is the throughput of the backends on one node.
func NodeTPS(node string) Measure {
	return func(r *report.Result) float64 {
		if r.Timing == nil || r.ByNode[node].Backends == 0 {
			return math.NaN()
		}
		return r.ByNode[node].TPS
	}
}
