package pool

import (
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	handWidth   = 2.5
	cursorWidth = 1.5
)

// rim is the radius just outside a ring and its lanes.
func (v *View) rim() float64 { return v.camera.scale() + v.lanes.depth() + 2 }

// drawHands draws each hand, and the bgwriter's lead before it.
func (v *View) drawHands(u *ui.UI, s *Scene) {
	for _, part := range s.Hands() {
		v.drawLead(u, part)
		if v.layout.ring {
			v.drawRingHand(u, s, v.handPosition(s.Pane, part))
		} else {
			v.drawGridHand(u, s, int(part.Hand))
		}
	}
}

// handPosition is where a hand is drawn, in buffers. A single hand may still be on its way.
func (v *View) handPosition(p *frame.Pane, part frame.Part) float64 {
	if p.Parts != nil {
		return float64(part.Hand)
	}
	return float64(part.Hand) - v.motion.handLag
}

func (v *View) drawLead(u *ui.UI, part frame.Part) {
	if !v.lanes.lead {
		return
	}
	colour, width := u.Theme.Lead, max(v.lanes.width()*0.7, 3)
	// The lead wraps round within its part.
	hand, end := int(part.Hand), int(part.First)+part.Size
	for _, run := range [][2]int{{hand, min(part.Lead, end-hand)}, {int(part.First), hand + part.Lead - end}} {
		if !v.layout.ring {
			u.Clipped(v.field, func() { v.underline(u, run[0], run[1], colour) })
		}
		v.band(u, LeadLane, float64(run[0]), float64(run[0]+run[1]), width, colour)
	}
	cursor := v.OnLane(LeadLane, float64(part.Cursor))
	if v.layout.ring && v.layout.minors > 1 {
		from, turns := cursor, v.layout.turns(float64(part.Cursor))
		if v.labelled() { // it would strike out the pages' names
			from = paint.OnCircle(v.origin(), v.camera.scale(), turns)
		}
		u.Line(from, paint.OnCircle(v.origin(), v.rim(), turns), cursorWidth, colour)
	}
	if part.Lead > 0 {
		u.Disc(cursor, width*1.15, colour)
	} else {
		u.Circle(cursor, width*1.15, 1.5, colour) // the hand has overtaken it
	}
}

// underline marks a run of buffers down the left edge of a grid.
func (v *View) underline(u *ui.UI, from, length int, colour paint.Colour) {
	const width, offset = 3, 3.5
	l := v.layout
	if length <= 0 || l.majors == 1 {
		return
	}
	end := from + length
	top, bottom := v.at(float64(from/l.minors), 0), v.at(float64((end-1)/l.minors+1), 0)
	x := max(top.X()-offset, v.field.X+width/2)
	u.Line(paint.Point{x, top.Y() + width}, paint.Point{x, bottom.Y() - width}, width, colour)
}

// Forcing reports whether a backend has fallen back to cooling, now or a moment ago.
func (v *View) Forcing(p *frame.Pane) bool {
	return v.clock < v.alarmEnds || slices.ContainsFunc(p.Backends, func(b frame.Backend) bool { return b.Forcing })
}

func (v *View) handColour(u *ui.UI, s *Scene) paint.Colour {
	if v.Forcing(s.Pane) {
		return u.Theme.Bad
	}
	return u.Theme.Hand
}

// strokeHand draws a line that shows on any fill.
func strokeHand(u *ui.UI, from, to paint.Point, colour paint.Colour) {
	u.Line(from, to, 2*handWidth, u.Theme.Background.Fade(0.85))
	u.Line(from, to, handWidth, colour)
}

func (v *View) drawRingHand(u *ui.UI, s *Scene, position float64) {
	colour, turns := v.handColour(u, s), v.handTurns(position)
	if v.Forcing(s.Pane) {
		u.Arc(v.origin(), v.camera.scale()+2, 0, 1, handWidth, 0, colour)
	}
	if v.layout.minors == 1 {
		v.drawPointer(u, turns, colour)
		return
	}
	strokeHand(u, paint.OnCircle(v.origin(), v.radius(LeadLane)-theme.Gap, turns), paint.OnCircle(v.origin(), v.rim(), turns), colour)
}

// handTurns is the hand's angle. In a ring of one row it points at the middle of its buffer.
// Among cells that carry text it stands in the gap before its buffer's spoke.
func (v *View) handTurns(position float64) float64 {
	switch {
	case v.layout.minors == 1:
		position += 0.5
	case v.labelled():
		position -= math.Mod(position, float64(v.layout.minors))
	}
	return v.layout.turns(position)
}

func (v *View) drawGridHand(u *ui.UI, s *Scene, hand int) {
	const leastReach, arrowLength, arrowHalfWidth = 5, 9, 6
	l, colour := v.layout, v.handColour(u, s)
	if v.lanes.count > 0 {
		x, strips := v.OnLane(0, float64(hand)).X(), v.lanes.strips
		strokeHand(u, paint.Point{x, strips.Y + handWidth}, paint.Point{x, strips.Bottom() - handWidth}, colour)
	}
	u.Clipped(v.field, func() {
		row, column := float64(hand/l.minors)+0.5, float64(hand%l.minors)
		if v.cellSize() < labelledCell { // its row is hard to find, so an arrow marks it
			tip := v.at(row, float64(l.minors)).Add(paint.Point{2, 0})
			u.Triangle(tip, tip.Add(paint.Point{arrowLength, -arrowHalfWidth}), tip.Add(paint.Point{arrowLength, arrowHalfWidth}), colour)
		}
		if v.Stacked() {
			u.Line(v.at(row, 0), v.at(row, float64(l.minors)), cursorWidth, colour)
			return
		}
		middle, reach := v.at(row, column), paint.Point{0, max(v.cellSize()/2, leastReach)}
		strokeHand(u, middle.Sub(reach), middle.Add(reach), colour)
		tip := min(reach.Y(), theme.Gap)
		u.Triangle(middle.Sub(paint.Point{0, tip}), middle.Add(paint.Point{0, tip}), middle.Add(paint.Point{tip, 0}), colour)
	})
}

// pointerLength is the size of the arrow that is the hand of a ring with one row.
func (v *View) pointerLength() float64 { return min(max(v.layout.inner*v.camera.scale()*0.2, 8), 18) }

// drawPointer draws that arrow in the hole, aimed at the next buffer.
func (v *View) drawPointer(u *ui.UI, turns float64, colour paint.Colour) {
	tip, length := v.layout.inner*v.camera.scale()-2, v.pointerLength()
	outwards := paint.OnCircle(paint.Point{}, 1, turns)
	base := v.origin().Add(outwards.Mul(tip - length))
	across := paint.Point{-outwards.Y(), outwards.X()}.Mul(length / 2)
	u.Triangle(v.origin().Add(outwards.Mul(tip)), base.Add(across), base.Sub(across), colour)
}
