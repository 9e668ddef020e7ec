package study

import "github.com/coolclock/coolclock/internal/run/measure"

// Measure is a measure as a study shows it.
type Measure struct {
	Name, Title string

	relative bool // it is shown as a multiple of the first arm's
	wide     bool // it spans powers of ten
	decimals int
	of       measure.Measure
}

var (
	misses      = Measure{Name: "misses", Title: "misses", relative: true, decimals: 3, of: measure.Misses}
	indexMisses = Measure{Name: "index_misses", Title: "index misses", relative: true, decimals: 3, of: measure.IndexMisses}
	meanTicks   = Measure{Name: "mean_ticks", Title: "ticks for a victim, mean", wide: true, decimals: 1, of: measure.MeanTicks}
	mostTicks   = Measure{Name: "most_ticks", Title: "ticks for a victim, most", wide: true, of: measure.MostTicks}
	throughput  = Measure{Name: "tps", Title: "TPS (modelled)", relative: true, decimals: 3, of: measure.TPS}
	handBusy    = Measure{Name: "hand_busy", Title: "hand's line busy, % of modelled time", decimals: 1, of: measure.HandBusyPercent}

	backendWrites = Measure{
		Name: "backend_writes", Title: "backend writes in 1,000 accesses", decimals: 1,
		of: measure.PerThousandAccesses(measure.BackendWrites),
	}
	walFlushes = Measure{
		Name: "wal_flushes", Title: "WAL flushes for writes in 1,000 accesses", decimals: 2,
		of: measure.PerThousandAccesses(measure.WALFlushes),
	}
)
