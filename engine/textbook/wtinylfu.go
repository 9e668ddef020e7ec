package textbook

import (
	"fmt"
	"strconv"
)

var wTinyLFUPolicy = Policy{
	name: "wtinylfu", summary: "a small LRU window, and a main cache that admits by frequency",
	rules: "The window has a hundredth of the frames, at least 1, and does not adapt. Protected has four fifths of the rest, " +
		"rounded down. A page that leaves the window displaces the main cache's victim only if it is strictly more frequent. " +
		"Frequencies are estimated by a sketch with no doorkeeper, and stop at 15. " +
		"They are halved, and so is the count of requests, when that reaches ten for each frame.",
	levels:  []string{"in window", "on probation", "protected"},
	relinks: true,
	start: func(p *Pool) evictor {
		windowSize := max(p.size/100, 1)
		return &wTinyLFU{Pool: p, windowSize: windowSize, protectedSize: (p.size - windowSize) * 4 / 5, sketch: newSketch(p.size)}
	},
}

const (
	window = firstList + iota
	probation
	protected
)

// wTinyLFU is W-TinyLFU of Einziger, Friedman and Manes, 2017. Its main cache is a segmented LRU.
type wTinyLFU struct {
	*Pool
	windowSize, protectedSize int
	sketch                    sketch
}

func (w *wTinyLFU) frequency(n ref) uint8 { return w.sketch.estimate(w.nodes[n].page) }

func (w *wTinyLFU) hit(n ref) {
	w.sketch.add(w.nodes[n].page)
	if w.in(window, n) {
		w.push(window, n)
		return
	}
	w.push(protected, n)
	w.spill(protected, w.protectedSize)
}

func (w *wTinyLFU) miss(ref) {
	w.sketch.add(w.request.Page)
	if w.full() {
		w.makeRoom()
	}
	w.push(window, w.admit(none))
	w.spill(window, w.windowSize)
}

// spill puts the least recent page of a list on probation, if the list is over its size.
func (w *wTinyLFU) spill(l list, size int) {
	if w.lengths[l] > size {
		n := w.nodes[l].next
		w.push(probation, n)
		w.touch(n)
	}
}

// makeRoom sets the page that is about to leave the window against the main cache's victim.
func (w *wTinyLFU) makeRoom() {
	candidate, victim := w.oldest(window), w.oldest(probation)
	if victim == none {
		victim = w.oldest(protected)
	}
	switch {
	case victim == none:
		w.discard(candidate, "it was the least recent in the window, and the main cache had no page to give")
	case candidate == none:
		w.discard(victim, "it was the main cache's victim, and every page in the window was pinned")
	case w.frequency(candidate) > w.frequency(victim):
		w.discard(victim, "it was the main cache's victim, and less frequent than the page leaving the window")
	default:
		w.discard(candidate, "it was leaving the window, and no more frequent than the main cache's victim")
	}
}

func (w *wTinyLFU) level(n ref) uint8 { return w.nodes[n].list - uint8(window) }

func (w *wTinyLFU) describe(d *describer) {
	const order = "least recent first, with frequencies"
	d.mark = func(n ref) string { return strconv.Itoa(int(w.frequency(n))) }
	d.list(window, "window", order, float64(w.windowSize))
	d.list(probation, "probation", order, noTarget)
	d.list(protected, "protected", order, float64(w.protectedSize))
	d.Note = fmt.Sprintf("halving in %d", w.sketch.sample-w.sketch.added)
}
