// Package measure is the one registry of the figures that are taken from a run. Charts,
// lessons, sweeps, claims, studies and hunts choose among them, and give them their own titles.
package measure

import (
	"math"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/report"
)

// Measure takes one figure from a result. It gives NaN for a run in which the figure has no
// meaning, such as the ticks of a textbook policy or the throughput of a run in turns.
type Measure func(*report.Result) float64

// OrZero is for a reader who takes a thing that cannot happen as one that never did.
func (m Measure) OrZero(r *report.Result) float64 {
	if value := m(r); !math.IsNaN(value) {
		return value
	}
	return 0
}

// Per is the ratio of two measures times a scale, and NaN if the second is 0.
func Per(part, whole Measure, scale float64) Measure {
	return func(r *report.Result) float64 {
		divisor := whole(r)
		if divisor == 0 {
			return math.NaN()
		}
		return scale * (part(r) / divisor)
	}
}

// PerThousandAccesses makes a count into a rate.
func PerThousandAccesses(count Measure) Measure { return Per(count, Accesses, 1000) }

func ofResult(count func(*report.Result) int64) Measure {
	return func(r *report.Result) float64 { return float64(count(r)) }
}

// ofPart reads a figure from a part of a result, which some runs do not have.
func ofPart[Part any, N int64 | float64](part func(*report.Result) *Part, figure func(*Part) N) Measure {
	return func(r *report.Result) float64 {
		p := part(r)
		if p == nil {
			return math.NaN()
		}
		return float64(figure(p))
	}
}

func itself[N int64 | float64](n *N) N { return *n }

func sweep(r *report.Result) *report.Sweep { return r.Sweep }

func cache(r *report.Result) *report.Cache { return r.Cache }

func timing(r *report.Result) *report.Timing {
	if r.Timing == nil || r.Seconds == 0 {
		return nil
	}
	return r.Timing
}

func index(r *report.Result) *report.KindCounts {
	if r.ByKind == nil {
		return nil
	}
	return new(r.ByKind[engine.Index.String()])
}

func ticksPerVictim(r *report.Result) *report.Spread {
	if r.Sweep == nil {
		return nil
	}
	return r.TicksPerVictim
}

func fallbacks(r *report.Result) *int64 {
	if r.Sweep == nil {
		return nil
	}
	return r.Fallbacks
}

func probation(r *report.Result) *report.GhostCounts {
	if r.Sweep == nil {
		return nil
	}
	return r.Ghost
}

func handBusy(r *report.Result) *float64 {
	if timing(r) == nil {
		return nil
	}
	return r.HandBusy
}

func latency(r *report.Result) *report.Latency {
	if r.Timing == nil {
		return nil
	}
	return r.Latency
}
