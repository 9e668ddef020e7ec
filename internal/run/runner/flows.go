package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/run/state"
)

// flowCounter counts the pages that move between states, by comparing a buffer's
// state word before and after each step on it. The engine pays nothing for this.
type flowCounter struct {
	pool *engine.Pool

	// counts is indexed by cause, from and to. A load is counted as from its state to itself, and so is an eviction.
	counts [state.Causes][engine.MaxStates][engine.MaxStates]int64

	// The step that was last announced has run by the time of the next.
	pending  bool
	buf      engine.Buffer
	before   engine.State
	byWriter bool
}

// expect is called just before a process takes a step on a buffer.
func (f *flowCounter) expect(buf engine.Buffer, by sim.Process) {
	f.settle()
	f.pending, f.buf, f.before, f.byWriter = true, buf, f.pool.State(buf), by < 0
}

func (f *flowCounter) settle() {
	if !f.pending {
		return
	}
	f.pending = false
	before, after := f.before, f.pool.State(f.buf)
	from, to := before.Usage(), after.Usage()
	switch {
	case !before.Used() && after.Used():
		f.counts[state.ByLoad][to][to]++
	case before.Used() && !after.Used():
		f.counts[state.ByEviction][from][from]++
	case from == to:
	case f.byWriter:
		f.counts[state.ByVisit][from][to]++
	case after.Pins() > before.Pins():
		f.counts[state.ByHit][from][to]++
	default:
		f.counts[state.ByTick][from][to]++
	}
}

// Flow is how many pages have made one move.
type Flow struct {
	state.Move
	Pages int64
}

// flows lists the moves that have been made. The run must be stopped.
func (f *flowCounter) flows() (list []Flow) {
	f.settle()
	for cause := range f.counts {
		for from := range f.counts[cause] {
			for to, pages := range &f.counts[cause][from] {
				if pages > 0 {
					list = append(list, Flow{moveOf(state.Cause(cause), from, to), pages})
				}
			}
		}
	}
	return list
}

func moveOf(cause state.Cause, from, to int) state.Move {
	switch cause {
	case state.ByLoad:
		from = state.Outside
	case state.ByEviction:
		to = state.Outside
	default:
	}
	return state.Move{From: from, To: to, Cause: cause}
}
