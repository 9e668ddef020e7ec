package report

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Tally is every figure of a run as one row of integers, so that figures can be
// subtracted, journalled and rewound without knowing what they are.
type Tally [slots]int64

// Slot is a position in a Tally. The first ones are the engine's counters.
type Slot uint8

const (
	ioFields = 6

	firstKind     = Slot(engine.Counters)
	firstStrategy = firstKind + (Slot(engine.Other)+1)*ioFields
	firstActivity = firstStrategy + (Slot(engine.Vacuum)+1)*ioFields
)

// The slots that stand alone.
const (
	Victims = firstActivity + sim.Activities + iota
	ElapsedNs
	HandBusyNs
	ProbationBusyNs

	// These describe the counted part of the run, and do not add up.
	ticksP99
	ticksP999
	ticksMax

	slots
)

// SetStats takes the engine's counters, and leaves the times alone.
func (t *Tally) SetStats(s *engine.Stats) {
	for c := range firstKind {
		t[c] = s.Count(engine.Counter(c))
	}
	for kind := range engine.Other + 1 {
		t.setIO(kindSlot(kind), s.ByKind(kind))
	}
	for strategy := range engine.Vacuum + 1 {
		t.setIO(strategySlot(strategy), s.ByStrategy(strategy))
	}
	t[Victims] = s.Victims()
	t[ticksP99], t[ticksP999], t[ticksMax] = s.TicksPerVictim(0.99), s.TicksPerVictim(0.999), s.TicksPerVictim(1)
}

// The fields of an engine.IO, in the order that a Tally has them.
const (
	hits = iota
	reads
	extends
	evictions
	reuses
	writes
)

// AddOutcome counts one request to a textbook pool.
func (t *Tally) AddOutcome(kind engine.Kind, o *textbook.Outcome, err error) {
	switch {
	case err != nil:
		t[engine.NoBufferErrors]++
	case o.Hit:
		t[kindSlot(kind)+hits]++
	default:
		t[kindSlot(kind)+reads]++
	}
	if o.Evicted {
		t[kindSlot(o.Victim.Kind)+evictions]++
	}
	if o.Victim.Dirty {
		t[kindSlot(o.Victim.Kind)+writes]++
	}
}

func kindSlot(k engine.Kind) Slot         { return firstKind + Slot(k)*ioFields }
func strategySlot(s engine.Strategy) Slot { return firstStrategy + Slot(s)*ioFields }

func (t *Tally) setIO(at Slot, io engine.IO) {
	t[at+hits], t[at+reads], t[at+extends] = io.Hits, io.Reads, io.Extends
	t[at+evictions], t[at+reuses], t[at+writes] = io.Evictions, io.Reuses, io.Writes
}

// sumIO adds up the rows from one slot to another.
func (t *Tally) sumIO(at, end Slot) (io engine.IO) {
	for ; at < end; at += ioFields {
		io.Hits, io.Reads, io.Extends = io.Hits+t[at+hits], io.Reads+t[at+reads], io.Extends+t[at+extends]
		io.Evictions, io.Reuses, io.Writes = io.Evictions+t[at+evictions], io.Reuses+t[at+reuses], io.Writes+t[at+writes]
	}
	return io
}

// Count reads one of the engine's counters.
func (t *Tally) Count(c engine.Counter) int64 { return t[c] }

// ByKind is the traffic for one kind of page.
func (t *Tally) ByKind(k engine.Kind) engine.IO { return t.sumIO(kindSlot(k), kindSlot(k+1)) }

// ByStrategy is the traffic in one context.
func (t *Tally) ByStrategy(s engine.Strategy) engine.IO {
	return t.sumIO(strategySlot(s), strategySlot(s+1))
}

// Total is all the traffic.
func (t *Tally) Total() engine.IO { return t.sumIO(firstKind, firstStrategy) }

// HitRatio is from 0 to 1.
func (t *Tally) HitRatio() float64 {
	total := t.Total()
	return number.Ratio(total.Hits, total.Hits+total.Misses())
}

// Elapsed is the time covered.
func (t *Tally) Elapsed() time.Duration { return time.Duration(t[ElapsedNs]) }

// TPS is transactions per second of that time.
func (t *Tally) TPS() float64 {
	return number.Ratio(t[engine.Commits], t[ElapsedNs]) * float64(time.Second)
}

// HandBusy is the share of that time for which the hand's line was busy.
func (t *Tally) HandBusy() float64 { return min(number.Ratio(t[HandBusyNs], t[ElapsedNs]), 1) }

// SetTimeSplit takes the backends' model time, by activity.
func (t *Tally) SetTimeSplit(split sim.TimeSplit) {
	for activity, spent := range split {
		t[firstActivity+Slot(activity)] = int64(spent)
	}
}

// TimeSplit gives that back. It is zero under live.
func (t *Tally) TimeSplit() (split sim.TimeSplit) {
	for activity := range split {
		split[activity] = time.Duration(t[firstActivity+Slot(activity)])
	}
	return split
}

// Add adds the figures of an earlier part of the run.
func (t *Tally) Add(earlier *Tally) {
	for slot := range ticksP99 {
		t[slot] += earlier[slot]
	}
}

// Since is what happened after an earlier tally of the same run.
func (t *Tally) Since(earlier *Tally) *Tally {
	since := *t
	for slot := range ticksP99 {
		since[slot] -= earlier[slot]
	}
	return &since
}
