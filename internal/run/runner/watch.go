package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/state"
)

// watch follows which buffers change, and where their pages came from.
type watch struct {
	marked  []uint64 // a bit for each buffer
	list    []engine.Buffer
	origins []origin

	allChanged bool // any buffer may have changed without being touched
}

// origin packs the step at which a page was loaded with the loader's node.
type origin int64

// byScan is the bit of an origin, above the node, that is set if the loader was a scan, a bulk load or a vacuum.
const byScan origin = 1 << 7

func newWatch(s *Setup) *watch {
	if !s.options.Watched {
		return nil
	}
	return &watch{marked: make([]uint64, s.Settings.Buffers/64+1), origins: make([]origin, s.Settings.Buffers)}
}

func (w *watch) touch(buf engine.Buffer) {
	word, bit := &w.marked[buf>>6], uint64(1)<<(buf&63)
	if *word&bit == 0 {
		*word |= bit
		w.list = append(w.list, buf)
	}
}

func (w *watch) loaded(buf engine.Buffer, step int64, node int, strategy engine.Strategy) {
	w.origins[buf] = origin(step<<8 | int64(node))
	if strategy != engine.Normal {
		w.origins[buf] |= byScan
	}
	w.touch(buf)
}

func (w *watch) annotate(buf engine.Buffer, b state.Buffer) state.Buffer {
	if w != nil && b.Is(state.Used) && !b.Is(state.Reading) {
		b.LoadedAt, b.Node = int64(w.origins[buf]>>8), uint8(w.origins[buf]&^byScan)
	}
	return b
}

func (w *watch) Scanned(buf engine.Buffer) bool { return w != nil && w.origins[buf]&byScan != 0 }

func (w *watch) Changed() []engine.Buffer {
	if w == nil {
		return nil
	}
	if w.allChanged {
		w.allChanged = false
		for buf := range engine.Buffer(len(w.origins)) {
			w.touch(buf)
		}
	}
	list := w.list
	for _, buf := range list {
		w.marked[buf>>6] = 0
	}
	w.list = w.list[:0]
	return list
}
