package player

import (
	"math"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/measure"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/mode"
)

const (
	keptSamples = 4096
	keptTallies = 512

	// smoothing is how many intervals a point on a chart covers. A round of the
	// bgwriter comes about once an interval, and would otherwise show as noise.
	smoothing = 3

	// largestTable is the most frames for which the frame-by-time table is kept.
	largestTable = 32
)

// metric is one chart, and how to measure it over a stretch of a run.
type metric struct {
	frame.Metric
	clocked, modelled bool            // what the run must be
	of                measure.Measure // nil for the supply, which is read from the pool
}

var metrics = []metric{
	{
		Metric: frame.Metric{Key: "hit_ratio", Title: "Hit ratio", Unit: "%", Most: 100},
		of:     measure.HitPercent,
	},
	{
		Metric: frame.Metric{Key: "ticks_per_victim", Title: "Ticks per victim", Unit: "ticks", NeedsHand: true},
		of:     measure.MeanTicks,
	},
	{
		Metric: frame.Metric{Key: "supply", Title: "Reusable ahead of the hand", Unit: "%", Most: 100, NeedsHand: true},
	},
	{
		Metric: frame.Metric{Key: "hand_busy", Title: "Hand's cache line busy", Unit: "% of modelled time", Most: 100, NeedsHand: true},
		of:     measure.HandBusyPercent, modelled: true,
	},
	{
		Metric: frame.Metric{Key: "tps", Title: "Throughput", Unit: "TPS"},
		of:     measure.TPS, clocked: true,
	},
	{
		Metric: frame.Metric{Key: "backend_writes", Title: "Backend writes", Unit: "per 1,000 accesses"},
		of:     measure.PerThousandAccesses(measure.BackendWrites),
	},
	{
		Metric: frame.Metric{Key: "index_misses", Title: "Index misses", Unit: "per 1,000 accesses"},
		of:     measure.PerThousandAccesses(measure.IndexMisses),
	},
}

func per(part, whole int64, scale float64) float64 {
	if whole == 0 {
		return math.NaN()
	}
	return scale * float64(part) / float64(whole)
}

func accesses(t *report.Tally) int64 { return t.Total().Hits + t.Total().Misses() }

// metricsFor lists the charts that mean something for a setup.
func metricsFor(s *runner.Setup) []metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m metric) bool {
		return (m.clocked || m.modelled) && !s.Mode.Clocked() || m.modelled && s.Driver == runner.Live
	})
}

// history is a pane's past, as far as the charts and the table need it. Under
// sim it is sampled at fixed steps, so it does not depend on how the run was played.
type history struct {
	metrics  []metric
	interval int64
	samples  []frame.Sample
	tallies  []report.Tally // of the last samples
	columns  []frame.Column
}

func (h *history) init(s *runner.Setup) {
	const shortest, longest, leastSamples = 32, 1 << 16, 100
	h.metrics = metricsFor(s)
	h.interval = max(min(int64(s.Settings.Buffers)/2, s.Settings.Accesses/leastSamples, longest), shortest)
	if s.Mode == mode.Reference || s.Mode == mode.Race {
		h.interval = 1
	}
}

func (h *history) next(step int64) int64 { return (step/h.interval + 1) * h.interval }

// until is the number of samples up to a step.
func (h *history) until(step int64) int {
	n, _ := slices.BinarySearchFunc(h.samples, step+1, func(s frame.Sample, step int64) int { return int(min(max(s.Step-step, -1), 1)) })
	return n
}

// recent is the tally of a few samples before a step, or nil if it is no longer kept.
func (h *history) recent(step int64, samples int) *report.Tally {
	if i := h.until(step) - 1 - (len(h.samples) - len(h.tallies)); i >= 0 {
		return &h.tallies[max(i-samples, 0)]
	}
	return nil
}

// sample is called when the run itself stands at the pane's step.
func (p *pane) sample() {
	h := &p.history
	if n := len(h.samples); n > 0 && p.step < h.next(h.samples[n-1].Step) {
		return
	}
	var now report.Tally
	p.run.Tally(&now)
	s := frame.Sample{Step: p.step, Values: make([]float64, len(h.metrics))}
	during := new(report.Tally)
	if earlier := h.recent(p.step, smoothing-1); earlier != nil {
		during = now.Since(earlier)
	}
	stretch := p.run.Stretch(during)
	for i, m := range h.metrics {
		switch {
		case m.NeedsHand && !p.isEngine():
			s.Values[i] = math.NaN()
		case m.of == nil:
			s.Values[i] = p.supply()
		default:
			s.Values[i] = m.of(stretch)
		}
	}
	h.samples, h.tallies = appendBounded(h.samples, s, keptSamples), appendBounded(h.tallies, now, keptTallies)
	if p.hasTable() && p.step > 0 {
		h.columns = append(h.columns, p.column())
	}
}

// appendBounded keeps at least the last limit items, and never a quarter more.
func appendBounded[T any](list []T, item T, limit int) []T {
	if len(list) >= limit+limit/4 {
		list = list[:copy(list, list[len(list)-limit:])]
	}
	return append(list, item)
}

// supply is the share of the buffers just ahead of the hand that it could take at once.
func (p *pane) supply() float64 {
	const share, fewest, most = 16, 4, 256
	var view state.View
	p.run.Observe(&view)
	n := p.size
	ahead, reusable := min(max(n/share, fewest), most, n), 0
	for i := range ahead {
		if b := p.run.Buffer(engine.Buffer((int(view.Hand) + i) % n)); b.Pins == 0 && b.Level == 0 {
			reusable++
		}
	}
	return 100 * float64(reusable) / float64(ahead)
}

func (p *pane) hasTable() bool {
	return p.setup.Mode == mode.Reference && len(p.buffers) <= largestTable
}

// column needs the access to have been recorded, as every one of a reference string is.
func (p *pane) column() frame.Column {
	s, names := &p.journal.last().story, p.setup.Settings.Reference
	c := frame.Column{Access: names.Token(s.Access), Frames: slices.Clone(p.buffers), Touched: s.Buffer, Hit: s.Hit}
	c.Hand = p.view.Hand
	if s.evicted {
		c.Victim = names.Label(s.victim.Page)
	}
	return c
}
