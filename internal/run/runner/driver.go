package runner

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
)

// driver is sim, live or a textbook pool behind one face. Its exported methods
// are those of a Run.
type driver interface {
	stage

	advance(step int64, deadline time.Time) (reached bool, err error)
	tick(step int64) (e Event, reached bool, err error)
	tally(*report.Tally)
	resetStats()
	// detail adds to a timed result what no tally holds.
	detail(*report.Result)

	// Close frees the run's actors.
	Close()

	// Buffer reads one buffer.
	Buffer(engine.Buffer) state.Buffer

	// Changed lists the buffers that may have changed since the last call. It
	// is valid until the run goes on. Under live, which cannot tell, it is empty.
	Changed() []engine.Buffer

	// Observe fills in what belongs to the run as a whole.
	Observe(*state.View)

	// Backend fills in one of View.Backends, after a call of Observe.
	Backend(int, *Backend)
}

// Backend is one backend's state. Under live, Status has only the node.
type Backend struct {
	sim.Status
	engine.BackendView
}

// Event is one atomic step.
type Event struct {
	Before sim.Status // of the process that took it
	After  sim.Status // of the process that goes next; on completing an access, of the one that did
	Why    string     // a textbook policy's reason for an eviction
}

// watch follows which buffers change, and where their pages came from.
type watch struct {
	marked  []uint64 // a bit for each buffer
	list    []engine.Buffer
	origins []origin
}

// origin packs the step at which a page was loaded with the loader's node.
type origin int64

func newWatch(s *Setup) *watch {
	if !s.watched {
		return nil
	}
	return &watch{marked: make([]uint64, s.Settings.Buffers/64+1), origins: make([]origin, s.Settings.Buffers)}
}

func (w *watch) touch(buf engine.Buffer) {
	if word, bit := &w.marked[buf>>6], uint64(1)<<(buf&63); *word&bit == 0 {
		*word |= bit
		w.list = append(w.list, buf)
	}
}

func (w *watch) loaded(buf engine.Buffer, step int64, node int) {
	w.origins[buf] = origin(step<<8 | int64(node))
	w.touch(buf)
}

func (w *watch) annotate(buf engine.Buffer, b state.Buffer) state.Buffer {
	if w != nil && b.Is(state.Used) && !b.Is(state.Reading) {
		b.LoadedAt, b.Node = int64(w.origins[buf]>>8), uint8(w.origins[buf])
	}
	return b
}

func (w *watch) Changed() []engine.Buffer {
	if w == nil {
		return nil
	}
	list := w.list
	for _, buf := range list {
		w.marked[buf>>6] = 0
	}
	w.list = w.list[:0]
	return list
}
