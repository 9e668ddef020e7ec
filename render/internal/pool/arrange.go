package pool

import (
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// Parts is where the parts of the Pool view go. One that has no room is empty.
type Parts struct{ Pool, Strip, Diagram paint.Rect }

const (
	leastColumn, widestColumn = 190, 430 // beside the pool
	leastStripWidth           = 280
	leastColumnHeight         = 230
	diagramRow                = 118 // the height of a diagram that lies under the pool

	// leastShare is how far the pool shrinks to make room for the other parts. One
	// that is too large for lanes shrinks further for the strip, which alone shows its batches.
	leastShare, leastShareWithoutLanes = 0.78, 0.6
)

// Arrange shares a pane out. The pool comes first, then the strip and the diagram as far as there is room.
// Panes that are side by side pass the same wishes, so that their pools have one size.
func Arrange(r paint.Rect, size, nodes int, strip, diagram bool) (parts Parts) {
	side, stripHeight := min(r.W, r.H), StripHeight(nodes)
	if spare := r.W - side*0.92; diagram && spare >= leastColumn && r.H >= leastColumnHeight {
		column := r.CutRight(min(spare, widestColumn))
		column.CutLeft(theme.Gap)
		if strip && column.W >= leastStripWidth && column.H-stripHeight >= leastColumnHeight {
			parts.Strip, strip = column.CutBottom(stripHeight), false
			column.CutBottom(theme.Gap)
		}
		parts.Diagram, diagram = column, false
	}
	share := leastShare
	if size > mostForLanes {
		share = leastShareWithoutLanes
	}
	if strip && r.W >= leastStripWidth && r.H-stripHeight >= max(side*share, taggedArea) {
		parts.Strip = r.CutBottom(stripHeight)
	}
	if diagram && r.W >= leastStripWidth && r.H-diagramRow >= max(side*leastShare, taggedArea) {
		parts.Diagram = r.CutBottom(diagramRow)
	}
	parts.Pool = r
	return parts
}

// HasStrip reports whether a pane has a hand, and buffers that are small enough to be worth magnifying.
func HasStrip(p *frame.Pane) bool {
	return p.Hand >= 0 && p.Size > 4*numberedPool && (p.Cells != nil || p.AtHand != nil)
}
