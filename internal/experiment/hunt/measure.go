package hunt

import "github.com/coolclock/coolclock/internal/run/report"

// Measure is what a policy can do worse in.
type Measure string

// The measures.
const (
	Misses Measure = "misses"
	Ticks  Measure = "ticks"
	Writes Measure = "writes"
)

// Measures lists them.
var Measures = []Measure{Misses, Ticks, Writes}

// Label names the measure in a sentence.
func (m Measure) Label() string {
	return map[Measure]string{Misses: "misses", Ticks: "ticks per victim at p99.9", Writes: "backend writes"}[m]
}

func (m Measure) of(r *report.Result) int64 {
	switch {
	case m == Misses:
		return r.Misses
	case m == Writes:
		return r.BackendWrites
	case r.TicksPerVictim == nil:
		return 0
	}
	return r.TicksPerVictim.P999
}

// score is the ratio of two figures, after adding to each a tick, or 1% of the
// accesses. Otherwise two against none would beat any loss that matters.
func (m Measure) score(a, b *report.Result) float64 {
	slack := float64(a.Accesses) / 100
	if m == Ticks {
		if slack = 1; m.of(b) == 0 {
			return 0 // its rings gave every buffer, so there is no sweep to compare with
		}
	}
	return (float64(m.of(a)) + slack) / (float64(m.of(b)) + slack)
}
