package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

var paneNames = []string{"A", "B", "C", "D"}

// Readings is what measures are taken from, for one pane.
type Readings struct {
	Since   *report.Tally // the figures since the mark
	Buffers []state.Buffer
	Levels  []string
	Names   naming.Names
	Victim  string        // the page that the last access evicted
	Touched engine.Buffer // by the last step, or −1
	Lead    int
}

type definition struct {
	name string
	unit unit
	read func(r *Readings, page string) value
}

func counter(name string, c engine.Counter) definition {
	return definition{name, plain, func(r *Readings, _ string) value { return count(r.Since.Count(c)) }}
}

func figure(name string, read func(*report.Tally) value) definition {
	return definition{name, plain, func(r *Readings, _ string) value { return read(r.Since) }}
}

func ratio(name string, read func(*report.Tally) float64) definition {
	return definition{name, percentage, func(r *Readings, _ string) value { return percent(read(r.Since)) }}
}

func share(name string, is func(*state.Buffer) bool) definition {
	return definition{name, percentage, func(r *Readings, _ string) value {
		var n int64
		for i := range r.Buffers {
			if r.Buffers[i].Is(state.Used) && is(&r.Buffers[i]) {
				n++
			}
		}
		return percent(number.Ratio(n, int64(len(r.Buffers))))
	}}
}

const stateMeasure = "state"

var definitions = []definition{
	figure("hits", func(t *report.Tally) value { return count(t.Total().Hits) }),
	figure("misses", func(t *report.Tally) value { return count(t.Total().Misses()) }),
	ratio("hit_ratio", (*report.Tally).HitRatio),
	figure("evictions", func(t *report.Tally) value { return count(t.Total().Evictions) }),
	figure("ring_reuses", func(t *report.Tally) value { return count(t.Total().Reuses) }),
	figure("backend_writes", func(t *report.Tally) value { return count(t.Total().Writes) }),
	figure("index_misses", func(t *report.Tally) value { return count(t.ByKind(engine.Index).Misses()) }),
	figure("index_evictions", func(t *report.Tally) value { return count(t.ByKind(engine.Index).Evictions) }),
	figure("ticks_per_victim", func(t *report.Tally) value { return mean(number.Ratio(t.Count(engine.Ticks), t[report.Victims])) }),
	figure("tps", func(t *report.Tally) value { return count(int64(t.TPS())) }),
	ratio("hand_busy", (*report.Tally).HandBusy),
	counter("ticks", engine.Ticks),
	counter("hand_claims", engine.HandClaims),
	counter("hand_coolings", engine.HandCoolings),
	counter("fallbacks", engine.Fallbacks),
	counter("lost_claims", engine.LostClaims),
	counter("promotions", engine.Promotions),
	counter("returns", engine.ProbationReturns),
	counter("errors", engine.NoBufferErrors),
	counter("wal_flushes", engine.WALFlushes),
	counter("rounds", engine.BgWriterRounds),
	counter("bgwriter_writes", engine.BgWriterWrites),
	counter("refs_cleared", engine.BgWriterRefsCleared),
	counter("cooled", engine.BgWriterCooled),
	share("cold", func(b *state.Buffer) bool { return b.Level == 0 }),
	share("dirty", func(b *state.Buffer) bool { return b.Is(state.Dirty) }),
	share("index", func(b *state.Buffer) bool { return b.Kind == engine.Index }),
	{"lead", plain, func(r *Readings, _ string) value { return count(int64(r.Lead)) }},
	{"victim", wordOrNumber, func(r *Readings, _ string) value { return word(r.Victim) }},
	{"touched", plain, func(r *Readings, _ string) value { return count(int64(r.Touched)) }},
	{"touched_pins", plain, func(r *Readings, _ string) value { return count(int64(r.Buffers[max(r.Touched, 0)].Pins)) }},
	{stateMeasure, wordOrNumber, func(r *Readings, page string) value {
		for _, b := range r.Buffers {
			if b.Is(state.Used) && r.Names.Label(b.Page) == page {
				return word(strings.TrimPrefix(strings.TrimPrefix(r.Levels[b.Level], "usage "), "count "))
			}
		}
		return word("absent")
	}},
}

// MeasureNames lists the measures.
func MeasureNames() []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.name
	}
	return names
}

// measure is one figure of one pane, as in A.misses or B.state(X).
type measure struct {
	pane int
	definition
	page string
}

var measurePattern = regexp.MustCompile(`^([A-Za-z])\.([A-Za-z_]+)(?:\((\S+)\))?$`)

func parseMeasure(text string, panes int) (measure, error) {
	parts := measurePattern.FindStringSubmatch(text)
	if parts == nil {
		return measure{}, badinput.Errorf("%s is not a measure; write a pane and a name, as in A.misses", usertext.Quote(text))
	}
	pane, err := paneNamed(parts[1], panes)
	if err != nil {
		return measure{}, badinput.Errorf("in %s: %w", usertext.Quote(text), err)
	}
	i := slices.Index(MeasureNames(), parts[2])
	switch {
	case i < 0:
		return measure{}, badinput.Errorf("unknown measure %s%s", usertext.Quote(parts[2]), badinput.Suggestion(parts[2], MeasureNames()))
	case (parts[2] == stateMeasure) != (parts[3] != ""):
		return measure{}, badinput.Errorf("in %s: state, and only state, names a page, as in A.state(X)", usertext.Quote(text))
	}
	return measure{pane, definitions[i], parts[3]}, nil
}

// paneNamed finds a pane on a page that has so many.
func paneNamed(name string, panes int) (int, error) {
	present := paneNames[:min(panes, len(paneNames))]
	pane := slices.Index(present, name)
	if pane < 0 {
		return 0, badinput.Errorf("this page has no pane %s; it has one for each policy: %s", usertext.Quote(name), strings.Join(present, ", "))
	}
	return pane, nil
}

func (m measure) read(panes []Readings) value { return m.definition.read(&panes[m.pane], m.page) }
