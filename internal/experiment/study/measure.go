package study

import (
	"math"

	"github.com/coolclock/coolclock/internal/run/report"
)

// Measure is something that a run has. It is NaN for a run that has not.
type Measure struct {
	Name, Title string

	relative bool // it is shown as a multiple of the first arm's
	wide     bool // it spans powers of ten
	decimals int
	of       func(*report.Result) float64
}

func ofSweep(of func(*report.Result) float64) func(*report.Result) float64 {
	return func(r *report.Result) float64 {
		if r.Sweep == nil || r.TicksPerVictim == nil {
			return math.NaN()
		}
		return of(r)
	}
}

func perThousand(n int64, r *report.Result) float64 { return 1000 * float64(n) / float64(r.Accesses) }

var (
	misses = Measure{Name: "misses", Title: "misses", relative: true, decimals: 3, of: func(r *report.Result) float64 { return float64(r.Misses) }}

	indexMisses = Measure{Name: "index_misses", Title: "index misses", relative: true, decimals: 3, of: func(r *report.Result) float64 {
		if r.ByKind == nil {
			return math.NaN()
		}
		return float64(r.ByKind["index"].Misses)
	}}
	meanTicks = Measure{Name: "mean_ticks", Title: "ticks for a victim, mean", wide: true, decimals: 1,
		of: ofSweep(func(r *report.Result) float64 { return r.TicksPerVictim.Mean })}
	mostTicks = Measure{Name: "most_ticks", Title: "ticks for a victim, most", wide: true,
		of: ofSweep(func(r *report.Result) float64 { return float64(r.TicksPerVictim.Max) })}
	backendWrites = Measure{Name: "backend_writes", Title: "backend writes in 1,000 accesses", decimals: 1,
		of: func(r *report.Result) float64 { return perThousand(r.BackendWrites, r) }}
	walFlushes = Measure{Name: "wal_flushes", Title: "WAL flushes for writes in 1,000 accesses", decimals: 2,
		of: ofSweep(func(r *report.Result) float64 { return perThousand(r.WALFlushes, r) })}
	throughput = Measure{Name: "tps", Title: "TPS (modelled)", relative: true, decimals: 3, of: func(r *report.Result) float64 {
		if r.Timing == nil {
			return math.NaN()
		}
		return r.TPS
	}}
	handBusy = Measure{Name: "hand_busy", Title: "hand's line busy, % of modelled time", decimals: 1, of: func(r *report.Result) float64 {
		if r.Timing == nil {
			return math.NaN()
		}
		return 100 * *r.HandBusy
	}}
)
