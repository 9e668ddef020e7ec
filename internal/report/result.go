// Package report turns a run's counters into a result, and prints results as a
// table, JSON or CSV.
package report

import (
	"encoding/json"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/settings"
)

// Basis says where a time comes from.
type Basis string

// The bases of time.
const (
	Modelled Basis = "modelled"
	Measured Basis = "measured"
)

// Result is one run, or the part of one so far. A field that has no meaning for
// the run is nil, and is left out of the JSON. docs/commands.md describes each.
type Result struct {
	Scenario string  `json:"scenario,omitempty"`
	Trace    string  `json:"trace,omitempty"`
	Policy   string  `json:"policy"`
	Buffers  int     `json:"buffers"`
	Seed     *uint64 `json:"seed,omitempty"`

	Accesses int64   `json:"accesses"`
	Hits     int64   `json:"hits"`
	Misses   int64   `json:"misses"`
	HitRatio float64 `json:"hit_ratio"`

	Evictions int64 `json:"evictions"`
	*Sweep
	ByKind    map[string]KindCounts    `json:"by_kind,omitempty"`
	ByContext map[string]ContextCounts `json:"by_context,omitempty"`

	Settings map[string]json.RawMessage `json:"settings"`
	*Timing
	Digest string `json:"digest"`
}

// Sweep holds the counters of PostgreSQL's own machinery.
type Sweep struct {
	RingReuses       int64 `json:"ring_reuses"`
	BackendWrites    int64 `json:"backend_writes"`
	BgWriterWrites   int64 `json:"bgwriter_writes"`
	CheckpointWrites int64 `json:"checkpoint_writes"`
	WALFlushes       int64 `json:"wal_flushes"`

	Allocations    int64   `json:"allocations"`
	Ticks          int64   `json:"ticks"`
	HandClaims     int64   `json:"hand_claims"`
	TicksPerVictim *Spread `json:"ticks_per_victim,omitempty"`
	Fallbacks      *int64  `json:"fallbacks,omitempty"`
	LostClaims     int64   `json:"lost_claims"`
	NoBufferErrors int64   `json:"no_buffer_errors"`
	Hand           int     `json:"hand"`

	BgWriter BgWriterCounts `json:"bgwriter"`
}

// Spread describes the lengths of the sweeps.
type Spread struct {
	Mean float64 `json:"mean"`
	P99  int64   `json:"p99"`
	P999 int64   `json:"p999"`
	Max  int64   `json:"max"`
}

// BgWriterCounts is what the bgwriter did besides writing.
type BgWriterCounts struct {
	Rounds      int64 `json:"rounds"`
	MaxWritten  int64 `json:"maxwritten"`
	RefsCleared int64 `json:"refs_cleared"`
	Cooled      int64 `json:"cooled"`
}

// KindCounts is the traffic for one kind of page.
type KindCounts struct {
	Hits      int64 `json:"hits"`
	Misses    int64 `json:"misses"`
	Evictions int64 `json:"evictions"`
}

// ContextCounts is a row of pg_stat_io.
type ContextCounts struct {
	Hits      int64 `json:"hits"`
	Reads     int64 `json:"reads"`
	Extends   int64 `json:"extends"`
	Evictions int64 `json:"evictions"`
	Reuses    int64 `json:"reuses"`
	Writes    int64 `json:"writes"`
}

// Timing holds the times of a run that has a clock.
type Timing struct {
	TimeBasis Basis    `json:"time_basis"`
	Seconds   float64  `json:"seconds"`
	TPS       float64  `json:"tps"`
	HandBusy  *float64 `json:"hand_busy,omitempty"`
}

// New makes a result of a pool and the counters gathered on it.
func New(pool *engine.Pool, stats *engine.Stats) Result {
	policy, total := pool.Config().Policy, stats.Total()
	r := Result{
		Policy: policy.Name(), Buffers: pool.Size(),
		Evictions: total.Evictions,
		Sweep:     newSweep(pool, stats),
		ByKind:    map[string]KindCounts{},
		ByContext: map[string]ContextCounts{},
	}
	r.SetRequests(total.Hits, total.Misses())
	for _, kind := range []engine.Kind{engine.Heap, engine.Index, engine.Other} {
		if io := stats.ByKind(kind); kind != engine.Other || io != (engine.IO{}) {
			r.ByKind[kind.String()] = KindCounts{io.Hits, io.Misses(), io.Evictions}
		}
	}
	for _, s := range []engine.Strategy{engine.Normal, engine.BulkRead, engine.BulkWrite, engine.Vacuum} {
		if s == engine.Normal || policy.HasRings() {
			r.ByContext[s.String()] = ContextCounts(stats.ByStrategy(s))
		}
	}
	r.Digest = poolDigest(pool, &r)
	return r
}

// SetRequests fills in the hits and misses, and what follows from them.
func (r *Result) SetRequests(hits, misses int64) {
	r.Accesses, r.Hits, r.Misses = hits+misses, hits, misses
	r.HitRatio = ratio(float64(hits), float64(r.Accesses))
}

func newSweep(pool *engine.Pool, stats *engine.Stats) *Sweep {
	total := stats.Total()
	hand, _ := pool.Hand()
	s := &Sweep{
		RingReuses:       total.Reuses,
		BackendWrites:    total.Writes,
		BgWriterWrites:   stats.Count(engine.BgWriterWrites),
		CheckpointWrites: stats.Count(engine.CheckpointWrites),
		WALFlushes:       stats.Count(engine.WALFlushes),
		Allocations:      stats.Count(engine.Allocations),
		Ticks:            stats.Count(engine.Ticks),
		HandClaims:       stats.Count(engine.HandClaims),
		LostClaims:       stats.Count(engine.LostClaims),
		NoBufferErrors:   stats.Count(engine.NoBufferErrors),
		Hand:             int(hand),
		BgWriter: BgWriterCounts{
			stats.Count(engine.BgWriterRounds), stats.Count(engine.BgWriterCapped),
			stats.Count(engine.BgWriterRefsCleared), stats.Count(engine.BgWriterCooled),
		},
	}
	if victims := stats.Victims(); victims > 0 {
		s.TicksPerVictim = &Spread{
			float64(s.Ticks) / float64(victims), stats.TicksPerVictim(0.99), stats.TicksPerVictim(0.999), stats.TicksPerVictim(1),
		}
	}
	if pool.Config().Policy.HasFallback() {
		s.Fallbacks = new(stats.Count(engine.Fallbacks))
	}
	return s
}

// NewTiming gives the times of so many transactions.
func NewTiming(basis Basis, elapsed time.Duration, transactions int64) *Timing {
	return &Timing{TimeBasis: basis, Seconds: elapsed.Seconds(), TPS: ratio(float64(transactions), elapsed.Seconds())}
}

// SetSettings records the settings that apply in a scope.
func (r *Result) SetSettings(v *settings.Values, scope settings.Scope) {
	r.Settings = map[string]json.RawMessage{}
	for _, s := range settings.All() {
		if s.Scope > scope {
			continue
		}
		text := s.Get(v)
		r.Settings[s.Name] = []byte(text)
		if !s.IsLiteral(text) {
			r.Settings[s.Name], _ = json.Marshal(text) // a string always marshals
		}
	}
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
