package runner

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/report"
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
	Buffer(engine.Buffer) frame.Buffer

	// Changed lists the buffers that may have changed since the last call. It
	// is valid until the run goes on. Under live, which cannot tell, it is empty.
	Changed() []engine.Buffer

	// Observe fills in what belongs to the run as a whole.
	Observe(*View)

	// Backend fills in one of View.Backends, after a call of Observe.
	Backend(int, *Backend)
}

// View is the state of a run, apart from its buffers, backends and counters.
type View struct {
	Hand      engine.Buffer // −1 if there is none
	HandNode  int           // −1 if unknown
	Cursor    engine.Buffer // the bgwriter's
	Lead      int           // how far that is ahead of the hand
	Parts     []frame.Part  // of a partitioned pool; never changed in place
	Backends  int
	Structure *textbook.Structure
	Probation *frame.Probation
}

// see fills in the hands, and the bgwriter's place before each.
func (v *View) see(pool *engine.Pool, writers []engine.BgWriterView) {
	var room [engine.MaxHands]engine.HandView
	hands := pool.Hands(room[:0])
	for i, h := range hands {
		part := frame.Part{First: h.First, Size: h.Size, Hand: h.Next, Cursor: h.First}
		if i < len(writers) && writers[i].Started {
			w := writers[i]
			part.Cursor, part.Lead = w.Cursor, min(max(int(int32(w.Pass-h.Passes))*h.Size+int(w.Cursor-h.Next), 0), h.Size)
		}
		if i == 0 {
			v.Hand, v.Cursor, v.Lead = part.Hand, part.Cursor, part.Lead
		}
		if len(hands) > 1 {
			v.Parts = append(v.Parts, part)
		}
	}
	if v.Parts != nil {
		v.HandNode = -1
	}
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

func (w *watch) annotate(buf engine.Buffer, b frame.Buffer) frame.Buffer {
	if w != nil && b.Is(frame.Used) && !b.Is(frame.Reading) {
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
