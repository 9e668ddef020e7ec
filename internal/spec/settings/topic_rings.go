package settings

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/mode"
)

// ringValues holds the settings of the rings.
type ringValues struct {
	RingBulkRead  Auto[int]
	RingBulkWrite Auto[int]
	RingVacuum    Auto[int]
}

var ringSize = auto(buffers(0, engine.MaxBuffers))

var ringSettings = []Setting{
	define("ring.bulkread", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkRead },
		"A scan's ring, at most an eighth of the pool; 0 is none. Auto is PostgreSQL 18's: buffers/174, from 32 to 288.").
		needing(rings, scans),
	define("ring.bulkwrite", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkWrite },
		"COPY's ring, at most an eighth of the pool; 0 is none. Auto is 2048.").
		needing(rings, copies),
	define("ring.vacuum", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingVacuum },
		"VACUUM's ring, at most an eighth of the pool; 0 is none. Auto is 256.").
		needing(rings, vacuums),
}

func rings(r *Run) string {
	if r.Mode == mode.Race {
		return "a race never asks for a ring"
	}
	return aPolicyThat("has rings", (*engine.Policy).HasRings)(r)
}

func asksFor(s engine.Strategy) func(*Content) bool {
	return func(c *Content) bool { return c.Strategies[s] }
}

var (
	scans = aLoadThat("scans a table", asksFor(engine.BulkRead), func(g *workload.Group) bool {
		return runs(g, workload.Scan, workload.HotScan, workload.ScanUpdate, workload.ReadAhead, workload.Rescan) || verbs(g, workload.Scans)
	})
	copies = aLoadThat("loads a table in bulk", asksFor(engine.BulkWrite), func(g *workload.Group) bool {
		return runs(g, workload.BulkLoad)
	})
	vacuums = aLoadThat("vacuums", asksFor(engine.Vacuum), func(g *workload.Group) bool {
		return runs(g, workload.Vacuum) || verbs(g, workload.Vacuums)
	})
)
