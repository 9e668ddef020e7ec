package claims

import (
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Measure names something that a run has.
type Measure string

type measure struct {
	label    string
	relative bool // a change is in percent, and otherwise in the measure's own points
	timed    bool // it depends on the cost of a cache line
	of       func(*report.Result) float64
}

var measures = map[Measure]measure{
	"hit_ratio": {label: "hit %", of: func(r *report.Result) float64 { return 100 * r.HitRatio }},
	"index_share": {label: "index % of evictions", of: func(r *report.Result) float64 {
		return 100 * number.Ratio(r.ByKind["index"].Evictions, r.Evictions)
	}},
	"tps": {label: "TPS (modelled)", relative: true, timed: true, of: func(r *report.Result) float64 { return r.TPS }},
	// The published runs were of one length in time, and ours are in accesses.
	"reads": {label: "reads a second (modelled)", relative: true, of: func(r *report.Result) float64 { return float64(r.Misses) / r.Seconds }},
	"fallbacks": {label: "fallbacks for 100 allocations", of: func(r *report.Result) float64 {
		if r.Fallbacks == nil {
			return 0
		}
		return 100 * number.Ratio(*r.Fallbacks, r.Allocations)
	}},
	"laps": {label: "laps of the pool for a victim", of: func(r *report.Result) float64 {
		return number.Ratio(r.Ticks, r.Allocations) / float64(r.Buffers)
	}},
}

// pick is the number that a figure is about.
func (m measure) pick(arm Arm, before, after float64) float64 {
	switch {
	case arm == Before:
		return before
	case arm == After:
		return after
	case m.relative && before > 0:
		return 100 * (after/before - 1)
	}
	return after - before
}
