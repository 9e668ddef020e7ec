package runner

import (
	"fmt"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/run/report"
)

// addLatency gives a timed result the percentiles of its transactions.
func addLatency(r *report.Result, stats *engine.Stats) {
	us := func(q float64) float64 { return float64(stats.Latency(q)) / float64(time.Microsecond) }
	if us(1) > 0 {
		r.Latency = &report.Latency{P50: us(0.5), P99: us(0.99), P999: us(0.999), Max: us(1)}
	}
}

// addBackend counts one backend's work against its node.
func addBackend(r *report.Result, node int, served sim.Served) {
	if r.ByNode == nil {
		r.ByNode = map[string]report.NodeCounts{}
	}
	n := r.ByNode[fmt.Sprint(node)]
	n.Backends++
	n.Hits += served.Hits
	n.Misses += served.Misses
	if r.Seconds > 0 {
		n.TPS += float64(served.Commits) / r.Seconds
	}
	r.ByNode[fmt.Sprint(node)] = n
}
