package measure

import (
	"math"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Moment is one pane of a lesson, as its measures see it. It implements [lesson.Readings].
type Moment struct {
	Since   *report.Result // the figures since the lesson's mark
	Buffers []state.Buffer
	Levels  []string
	Names   naming.Names
	Victim  string        // the page that the last access evicted
	Touched engine.Buffer // by the last step, or −1
	Lead    int           // of the bgwriter over the hand

	HandCoolings int64 // since the mark; a result does not have this counter
}

// inLessons gives the measures by the names that a lesson has for them.
var inLessons = map[string]Measure{
	"hits": Hits, "misses": Misses, "hit_ratio": HitPercent, "evictions": Evictions, "errors": NoBufferErrors,
	"index_misses": IndexMisses, "index_evictions": IndexEvictions, "ring_reuses": RingReuses,
	"ticks": Ticks, "ticks_per_victim": MeanTicks, "hand_claims": HandClaims,
	"fallbacks": Fallbacks, "lost_claims": LostClaims, "promotions": Promotions, "returns": ProbationReturns,
	"backend_writes": BackendWrites, "wal_flushes": WALFlushes,
	"rounds": Rounds, "bgwriter_writes": BgWriterWrites, "refs_cleared": RefsCleared, "cooled": Cooled,
	"tps": TPS, "hand_busy": HandBusyPercent,
}

// Number reads a measure of the run so far, or one of the pool as it stands. An unknown name gives NaN.
func (m *Moment) Number(name string) float64 {
	if measure, known := inLessons[name]; known {
		return measure.OrZero(m.Since)
	}
	switch name {
	case "cold":
		return m.percent(func(b *state.Buffer) bool { return b.Level == 0 })
	case "dirty":
		return m.percent(func(b *state.Buffer) bool { return b.Is(state.Dirty) })
	case "index":
		return m.percent(func(b *state.Buffer) bool { return b.Kind == engine.Index })
	case "hand_coolings":
		return float64(m.HandCoolings)
	case "lead":
		return float64(m.Lead)
	case "touched":
		return float64(m.Touched)
	case "touched_pins":
		return float64(m.Buffers[max(m.Touched, 0)].Pins)
	}
	return math.NaN()
}

// percent is the share of the pool that holds a page of some kind.
func (m *Moment) percent(is func(*state.Buffer) bool) float64 {
	var n int64
	for i := range m.Buffers {
		if b := &m.Buffers[i]; b.Is(state.Used) && is(b) {
			n++
		}
	}
	return 100 * number.Ratio(n, int64(len(m.Buffers)))
}

// LastVictim names the page that the last access evicted.
func (m *Moment) LastVictim() string { return m.Victim }

// StateOf names the state of a page, with a count as a bare number.
func (m *Moment) StateOf(page string) string {
	for _, b := range m.Buffers {
		if b.Is(state.Used) && m.Names.Label(b.Page) == page {
			return strings.TrimPrefix(strings.TrimPrefix(m.Levels[b.Level], "usage "), "count ")
		}
	}
	return "absent"
}
