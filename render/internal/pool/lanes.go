package pool

import (
	"math"
	"slices"
	"strconv"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// LeadLane is the bgwriter's lane. The others are the nodes', from 0.
const LeadLane = -1

const (
	stripLabel  = 58 // the width of the names beside a grid's lanes
	shortestArc = 3
	handWidth   = 2.5
)

// lanes are the tracks along which positions in the pool are shown: circles round
// a ring, or strips above a grid.
type lanes struct {
	count  int
	pitch  float64
	lead   bool
	strips paint.Rect
}

func newLanes(p *frame.Pane, nodes int, side float64) lanes {
	const share, thinnest, thickest, deepest = 1. / 62, 3.5, 11, 0.13
	if p.Structure != nil {
		return lanes{}
	}
	return lanes{count: nodes, pitch: min(max(side*share, thinnest), thickest, side*deepest/float64(max(nodes, 1))), lead: p.Lead.On}
}

// spread makes the strips above a grid as tall as their names, if there is room.
func (l *lanes) spread(height float64) {
	const share = 0.16
	l.pitch = max(l.pitch, min(theme.Tiny.Size, height*share/float64(max(l.count, 1))))
}

func (l lanes) width() float64 { return l.pitch * 0.72 }

// depth is how far the lanes reach outside a ring.
func (l lanes) depth() float64 { return (float64(l.count) + 0.4) * l.pitch }

func (l lanes) stripsHeight() float64 {
	if l.count == 0 && !l.lead {
		return 0
	}
	return float64(l.count+1)*l.pitch + theme.Tiny.Line()
}

// radius is a lane's, round a ring.
func (v *View) radius(lane int) float64 {
	if lane == LeadLane {
		return v.layout.inner*v.camera.scale() - max(v.lanes.pitch, 5)
	}
	return v.camera.scale() + (float64(lane)+0.9)*v.lanes.pitch
}

// strip is a lane's track above a grid.
func (v *View) strip(lane int) paint.Rect {
	r, l := v.lanes.strips.Inset(6, 0), v.lanes
	r.CutLeft(stripLabel)
	if lane == LeadLane {
		return paint.Rect{X: r.X, Y: r.Bottom() - theme.Tiny.Line()/2 - l.width()/2, W: r.W, H: l.width()}
	}
	return paint.Rect{X: r.X, Y: r.Y + (float64(lane)+0.5)*l.pitch, W: r.W, H: l.width()}
}

func (v *View) origin() paint.Point { return apply(v.toScreen, paint.Point{}) }

// OnLane is where a position, counted in buffers, lies on a lane.
func (v *View) OnLane(lane int, position float64) paint.Point {
	position = math.Mod(position, float64(v.layout.count))
	if v.layout.ring {
		return paint.OnCircle(v.origin(), v.radius(lane), v.layout.turns(position))
	}
	r := v.strip(lane)
	return paint.Point{r.X + r.W*position/float64(v.layout.count), r.Centre().Y()}
}

// band marks a run of positions on a lane. It may go past the end of the pool.
func (v *View) band(u *ui.UI, lane int, from, to, width float64, colour paint.Colour) {
	n := float64(v.layout.count)
	switch {
	case to <= from:
	case from >= n:
		v.band(u, lane, from-n, to-n, width, colour)
	case v.layout.ring:
		start, end := v.layout.turns(from), v.layout.turns(to)
		if to > n {
			end = 1 + v.layout.turns(to-n)
		}
		u.Arc(v.origin(), v.radius(lane), start, max(end, start+shortestArc/(2*math.Pi*v.radius(lane))), width, 1.5, colour)
	default:
		r := v.strip(lane)
		u.Fill(paint.Rect{X: r.X + r.W*from/n, Y: r.Centre().Y() - width/2, W: max(r.W*(min(to, n)-from)/n, shortestArc), H: width}, 1.5, colour)
		v.band(u, lane, 0, to-n, width, colour)
	}
}

func (v *View) drawLanes(u *ui.UI, s *Scene) {
	const sweptShare = 0.36
	l, t := v.lanes, u.Theme
	for lane := range l.count {
		v.drawTrack(u, lane)
	}
	// The swept parts go first, so that none hides what another backend has left.
	for _, left := range []bool{false, true} {
		for i, b := range s.Backends[:len(s.Backends)*min(l.count, 1)] {
			start, next, end, colour := float64(b.Batch.Start), float64(b.Batch.Next), float64(b.Batch.End), t.Node(b.Node)
			if b.Forcing {
				colour = t.Bad
			}
			switch {
			case !left && s.Batch > 1:
				v.band(u, b.Node, start, next, l.width(), t.Track.Mix(colour, sweptShare))
			case left && s.Batch <= 1:
				v.band(u, b.Node, start, end, l.width(), colour)
			case left:
				v.band(u, b.Node, next, end, l.width(), colour)
			}
			if left && end > 0 && s.Selection == (frame.Selection{Kind: frame.ABackend, Index: i}) {
				u.Circle(v.OnLane(b.Node, next), l.pitch+3, 2, t.Focus)
			}
		}
	}
	v.drawLaneNames(u)
	if l.lead && !v.layout.ring {
		v.drawTrack(u, LeadLane)
		u.TextAt("bgwriter", v.OnLane(LeadLane, 0).Sub(paint.Point{theme.Gap, 0}), paint.Font{Size: theme.Tiny.Size, Bold: true}, paint.Right, t.Lead)
	}
	for _, part := range s.Parts {
		v.drawBorder(u, int(part.First))
	}
	for _, part := range s.Hands() {
		v.drawLead(u, part)
		v.drawHand(u, s, int(part.Hand))
	}
}

// drawBorder cuts a gap before the first buffer of a partition.
func (v *View) drawBorder(u *ui.UI, first int) {
	const gap = 6
	l := v.layout
	major, minor := float64(first/l.minors), float64(first%l.minors)
	corners := [][2]float64{{major + 1, 0}, {major + 1, minor}, {major, minor}, {major, float64(l.minors)}}
	if minor == 0 {
		corners = corners[2:]
	}
	u.Clipped(v.field, func() {
		for i, to := range corners[1:] {
			u.Line(apply(v.toScreen, l.at(corners[i][0], corners[i][1])), apply(v.toScreen, l.at(to[0], to[1])), gap, u.Theme.Background)
		}
	})
}

func (v *View) drawTrack(u *ui.UI, lane int) {
	if v.layout.ring {
		u.Arc(v.origin(), v.radius(lane), 0, 1, v.lanes.width(), 0, u.Theme.Track)
	} else {
		u.Fill(v.strip(lane), 1.5, u.Theme.Track)
	}
}

// drawLaneNames numbers the nodes, or just the first and last if the lanes are thin.
func (v *View) drawLaneNames(u *ui.UI) {
	const legible = 7.5
	l := v.lanes
	font := paint.Font{Size: min(max(math.Round(l.pitch+0.5), 8), theme.Tiny.Size), Bold: true}
	for lane := range l.count {
		name, colour := strconv.Itoa(lane), u.Theme.Node(lane)
		switch {
		case l.pitch < legible && lane > 0 && (lane < l.count-1 || float64(lane)*l.pitch < legible):
		case v.layout.ring:
			at := v.OnLane(lane, 0)
			u.Fill(paint.Around(at, 2*font.Size, max(l.pitch, font.Size)), 0, u.Theme.Background)
			u.TextAt(name, at, font, paint.Middle, colour)
		default:
			u.TextAt("node "+name, v.OnLane(lane, 0).Sub(paint.Point{theme.Gap, 0}), font, paint.Right, colour)
		}
	}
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
	if cursor := v.OnLane(LeadLane, float64(part.Cursor)); part.Lead > 0 {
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
	top, bottom := apply(v.toScreen, l.at(float64(from/l.minors), 0)), apply(v.toScreen, l.at(float64((end-1)/l.minors+1), 0))
	x := max(top.X()-offset, v.field.X+width/2)
	u.Line(paint.Point{x, top.Y() + width}, paint.Point{x, bottom.Y() - width}, width, colour)
}

// Forcing reports whether a backend has fallen back to cooling, now or a moment ago.
func (v *View) Forcing(p *frame.Pane) bool {
	return v.clock < v.alarmEnds || slices.ContainsFunc(p.Backends, func(b frame.Backend) bool { return b.Forcing })
}

func (v *View) drawHand(u *ui.UI, s *Scene, hand int) {
	l, colour := v.layout, u.Theme.Hand
	if v.Forcing(s.Pane) {
		colour = u.Theme.Bad
	}
	stroke := func(from, to paint.Point) {
		u.Line(from, to, handWidth+2.5, u.Theme.Background.Fade(0.85))
		u.Line(from, to, handWidth, colour)
	}
	if l.ring {
		turns := l.turns(float64(hand))
		if v.Forcing(s.Pane) {
			u.Arc(v.origin(), v.camera.scale()+2, 0, 1, 2.5, 0, colour)
		}
		if l.minors == 1 {
			v.drawPointer(u, turns+0.5/float64(l.majors), colour)
			return
		}
		stroke(paint.OnCircle(v.origin(), v.radius(LeadLane)-theme.Gap, turns), paint.OnCircle(v.origin(), v.camera.scale()+v.lanes.depth()+2, turns))
		return
	}
	if v.lanes.count > 0 {
		x := v.OnLane(0, float64(hand)).X()
		stroke(paint.Point{x, v.lanes.strips.Y + handWidth}, paint.Point{x, v.lanes.strips.Bottom() - handWidth})
	}
	u.Clipped(v.field, func() {
		const least = 5
		major, minor := float64(hand/l.minors), float64(hand%l.minors)
		middle, reach := apply(v.toScreen, l.at(major+0.5, minor)), paint.Point{0, max(v.cellSize()/2, least)}
		stroke(middle.Sub(reach), middle.Add(reach))
		tip := min(reach.Y(), theme.Gap)
		if edge := apply(v.toScreen, l.at(major+0.5, float64(l.minors))); v.cellSize() < labelledCell { // its row, where that is hard to find
			u.Triangle(edge.Add(paint.Point{2, 0}), edge.Add(paint.Point{11, -6}), edge.Add(paint.Point{11, 6}), colour)
		}
		u.Triangle(middle.Sub(paint.Point{0, tip}), middle.Add(paint.Point{0, tip}), middle.Add(paint.Point{tip, 0}), colour)
	})
}

// drawPointer is the hand of a ring with one row: an arrow at the next buffer.
func (v *View) drawPointer(u *ui.UI, turns float64, colour paint.Colour) {
	tip := v.layout.inner*v.camera.scale() - 2
	length := min(max(tip*0.24, 9), 20)
	outwards := paint.OnCircle(paint.Point{}, 1, turns)
	base, across := v.origin().Add(outwards.Mul(tip-length)), paint.Point{-outwards.Y(), outwards.X()}.Mul(length*0.5)
	u.Triangle(v.origin().Add(outwards.Mul(tip)), base.Add(across), base.Sub(across), colour)
}

// BackendAt is the backend whose batch is at a point on the screen, or −1.
func (v *View) BackendAt(p paint.Point, pane *frame.Pane) int {
	const reach, samples = 7, 8
	found, nearest := -1, float64(reach)
	for i, b := range pane.Backends[:len(pane.Backends)*min(v.lanes.count, 1)] {
		for n := 0.; n <= samples && b.Batch.End > 0; n++ {
			position := float64(b.Batch.Start) + float64(b.Batch.End-b.Batch.Start)*n/samples
			if d := v.OnLane(b.Node, position).Sub(p).Len(); d < nearest {
				found, nearest = i, d
			}
		}
	}
	return found
}

// Part is where a named part of the picture is, for a lesson to point at.
func (v *View) Part(name string, p *frame.Pane) (at paint.Point, ok bool) {
	switch {
	case name == "hand" && p.Hand >= 0 && v.layout.ring && v.layout.minors == 1:
		return paint.OnCircle(v.origin(), v.layout.inner*v.camera.scale()*0.88, v.layout.turns(float64(p.Hand)+0.5)), true
	case name == "hand" && p.Hand >= 0:
		return v.Centre(int(p.Hand)), true
	case name == "lanes" && v.lanes.count > 0 && p.Batch > 1:
		return v.OnLane(v.lanes.count/2, float64(int(p.Hand)+v.layout.count-2*p.Batch)), true
	case name == "lead" && v.lanes.lead:
		return v.OnLane(LeadLane, float64(p.Lead.Cursor)), true
	}
	return at, false
}
