package pool

import (
	"math"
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

	// mostForLanes is the largest pool with a lane for each node. Beyond it a batch is a speck, and only the strip shows it.
	mostForLanes = 1 << 14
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
	pitch := min(max(side*share, thinnest), thickest, side*deepest/float64(max(nodes, 1)))
	if p.Size > mostForLanes {
		nodes = 0
	}
	return lanes{count: nodes, pitch: pitch, lead: p.Lead.On}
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
		end = max(end, start+shortestArc/(2*math.Pi*v.radius(lane)))
		u.Arc(v.origin(), v.radius(lane), start, end, width, 1.5, colour)
	default:
		r := v.strip(lane)
		length := max(r.W*(min(to, n)-from)/n, shortestArc)
		u.Fill(paint.Rect{X: r.X + r.W*from/n, Y: r.Centre().Y() - width/2, W: length, H: width}, 1.5, colour)
		v.band(u, lane, 0, to-n, width, colour)
	}
}

func (v *View) drawLanes(u *ui.UI, s *Scene) {
	for lane := range v.lanes.count {
		v.drawTrack(u, lane)
	}
	if v.lanes.count > 0 {
		eachBatch(s.Pane, u.Theme, func(node int, from, to uint32, colour paint.Colour) {
			v.band(u, node, float64(from), float64(to), v.lanes.width(), colour)
		})
		v.markSelectedBatch(u, s)
	}
	v.drawLaneNames(u)
	if v.lanes.lead && !v.layout.ring {
		v.drawTrack(u, LeadLane)
		u.TextAt("bgwriter", v.OnLane(LeadLane, 0).Sub(paint.Point{theme.Gap, 0}), theme.TinyStrong, paint.Right, u.Theme.Lead)
	}
	for _, part := range s.Parts {
		v.drawBorder(u, int(part.First))
	}
}

// eachBatch paints the backends' batches. The swept parts go first, so that none hides what another backend has left.
// An unbatched backend has only its last tick.
func eachBatch(p *frame.Pane, t *theme.Theme, paintRun func(node int, from, to uint32, colour paint.Colour)) {
	const sweptShare = 0.36
	colourOf := func(b *frame.Backend) paint.Colour {
		if b.Forcing {
			return t.Bad
		}
		return t.Node(b.Node)
	}
	for i := range p.Backends {
		b := &p.Backends[i]
		if p.Batch > 1 {
			paintRun(b.Node, b.Batch.Start, b.Batch.Next, t.Track.Mix(colourOf(b), sweptShare))
		} else {
			paintRun(b.Node, b.Batch.Start, b.Batch.End, colourOf(b))
		}
	}
	for i := range p.Backends {
		b := &p.Backends[i]
		paintRun(b.Node, b.Batch.Next, b.Batch.End, colourOf(b))
	}
}

func (v *View) markSelectedBatch(u *ui.UI, s *Scene) {
	if s.Selection.Kind != frame.ABackend || s.Selection.Index >= len(s.Backends) {
		return
	}
	if b := s.Backends[s.Selection.Index]; b.Batch.End > 0 {
		u.Circle(v.OnLane(b.Node, float64(b.Batch.Next)), v.lanes.pitch+3, 2, u.Theme.Focus)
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
			u.Line(v.at(corners[i][0], corners[i][1]), v.at(to[0], to[1]), gap, u.Theme.Background)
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

// BackendAt is the backend whose batch is at a point on the screen, or −1.
func (v *View) BackendAt(p paint.Point, pane *frame.Pane) int {
	const reach, samples = 7, 8
	found, nearest := -1, float64(reach)
	if v.lanes.count == 0 {
		return found
	}
	for i, b := range pane.Backends {
		for n := 0.; n <= samples && b.Batch.End > 0; n++ {
			position := float64(b.Batch.Start) + float64(b.Batch.End-b.Batch.Start)*n/samples
			if d := v.OnLane(b.Node, position).Sub(p).Len(); d < nearest {
				found, nearest = i, d
			}
		}
	}
	return found
}
