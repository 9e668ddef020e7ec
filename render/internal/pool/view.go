package pool

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	glowTime  = 900 * time.Millisecond
	alarmTime = 1500 * time.Millisecond
	mostGlows = 1 << 13

	labelledCell  = 25  // logical pixels; from it a small pool's cells carry text
	largestCell   = 110 // the deepest zoom
	largestFitted = 120 // a tiny grid is not blown up beyond it
	rowPool       = 8   // a grid of up to so many buffers is one row
	margin        = 6
)

// View is one pane's picture of its pool.
type View struct {
	shader *ebiten.Shader
	layout layout
	camera camera
	wanted *pose      // asked for by a link, until the pool has been placed
	area   paint.Rect // all that it may draw in
	field  paint.Rect // the part for the cells
	lanes  lanes
	nodes  int
	tags   []tag

	// mostSingly is the most buffers that can be drawn one by one, which is few if the source sends only samples.
	mostSingly int

	toScreen, toWorld mgl64.Mat3

	clock     time.Duration
	glows     []glow
	motion    motion
	fallbacks int64
	alarmEnds time.Duration
	lineAt    float64 // the node that the hand's cache line is drawn at
	lineGoal  float64
	lineRect  paint.Rect

	sheet sheet
	stack stack
}

// glow is a buffer that the bgwriter has just cooled.
type glow struct {
	buf  engine.Buffer
	ends time.Duration
}

// Scene is what a view draws.
type Scene struct {
	*frame.Pane
	Names     frame.Names
	Selection frame.Selection
	Hovered   int    // a buffer, or −1
	Picked    int    // the shade whose buffers stand out, or 0 for none
	Point     string // the part that a lesson is about
	Races     bool   // backends run at once, so the hand's cache line is fought over
	Still     bool   // the run is paused or slow, so the last step can be marked
	Animated  bool   // the run is slow enough for the eye to follow each event, and the viewer likes motion
}

// NewView makes a view of the whole pool.
func NewView(shader *ebiten.Shader) *View {
	v := &View{shader: shader}
	v.Reset()
	return v
}

// Reset forgets the last pool.
func (v *View) Reset() {
	v.camera.now, v.camera.target = home, home
	v.wanted = nil
	v.glows, v.motion = nil, motion{}
	v.fallbacks, v.alarmEnds = -1, 0
	v.sheet.key = sheetKey{}
	v.stack.forget()
}

// Follow takes note of a new frame.
func (v *View) Follow(p *frame.Pane) {
	// At high speed only the latest glow, or they would hide every buffer's state.
	most := min(max(p.Size/6, 8), mostGlows)
	for _, buf := range p.Cooled[max(len(p.Cooled)-most, 0):] {
		v.glows = append(v.glows, glow{buf, v.clock + glowTime})
	}
	v.glows = v.glows[max(len(v.glows)-most, 0):]
	if v.fallbacks >= 0 && p.Fallbacks > v.fallbacks {
		v.alarmEnds = v.clock + alarmTime
	}
	v.fallbacks, v.lineGoal = p.Fallbacks, float64(max(p.HandNode, 0))
	v.motion.follow(p, v.clock)
	v.sheet.stale = true
	v.stack.uncounted = len(v.stack.spokes)
}

// Animate lets time pass, and reports whether the picture has changed.
func (v *View) Animate(elapsed time.Duration) bool {
	const lineHalfLife, arrived = 40 * time.Millisecond, 0.01
	moving := v.camera.glide(elapsed) || v.clock < v.alarmEnds || v.lineAt != v.lineGoal || v.stack.unfinished
	v.stack.unfinished = false // drawing sets it again, so a view that is hidden comes to rest
	v.lineAt += (v.lineGoal - v.lineAt) * (1 - math.Exp2(-float64(elapsed)/float64(lineHalfLife)))
	if math.Abs(v.lineGoal-v.lineAt) < arrived {
		v.lineAt = v.lineGoal
	}
	v.clock += elapsed
	moving = v.motion.pass(elapsed, v.clock) || moving
	if len(v.glows) == 0 {
		return moving
	}
	v.glows = slices.DeleteFunc(v.glows, func(g glow) bool { return g.ends <= v.clock })
	v.sheet.stale = true
	return true
}

// Place fits the pool in an area. A policy with no hand has no use for a ring,
// and a reference string's few frames stand in a row if a ring has no room for their names.
// A pool that comes as samples shares them with the other panes.
func (v *View) Place(area paint.Rect, p *frame.Pane, nodes, panes int, grid bool) {
	v.mostSingly = mostSingly
	if p.Cells == nil {
		v.mostSingly = frame.MostSamples / panes
	}
	v.area, v.field, v.nodes = area, area, nodes
	v.lanes = newLanes(p, nodes, min(area.W, area.H))
	side := max(min(area.W, area.H)-2*(v.lanes.depth()+margin), 1)
	ring := !grid && p.Hand >= 0
	if ring && nodes == 0 && p.Size <= rowPool {
		l := ringLayout(p.Size)
		ring = l.cell()*side/l.bounds().W >= labelledCell
	}
	if ring != v.layout.ring || p.Size != v.layout.count {
		v.camera.now, v.camera.target = home, home
	}
	if ring {
		v.layout = ringLayout(p.Size)
		side = min(side, area.H-2*(v.lanes.depth()+v.tagRoom()))
		v.camera.fit = paint.Around(area.Centre(), max(side, 1), max(side, 1))
	} else {
		v.placeGrid(p.Size)
	}
	v.camera.world = v.layout.bounds()
	v.camera.deepest = max(largestCell/(v.layout.cell()*v.camera.fit.W/v.camera.world.W), 1)
	v.takeWantedPose()
	v.toScreen = v.camera.matrix()
	v.toWorld = v.toScreen.Inv()
}

func (v *View) placeGrid(count int) {
	v.lanes.spread(v.area.H)
	v.lanes.strips = v.field.CutTop(v.lanes.stripsHeight())
	inside := v.field.Inset(2*margin, margin)
	inside.W, inside.H = max(inside.W, 1), max(inside.H, 1)
	v.layout = gridLayout(count, inside.W/inside.H)
	if count <= rowPool && inside.W/float64(count) > labelledCell {
		v.layout = layout{count: count, majors: 1, minors: count} // as a textbook draws them
	}
	columns, rows := float64(v.layout.minors), float64(v.layout.majors)
	cell := min(inside.W/columns, inside.H/rows, largestFitted)
	v.camera.fit = paint.Around(inside.Centre(), cell*columns, cell*rows)
}

// at is where a place in the matrix is on the screen.
func (v *View) at(major, minor float64) paint.Point {
	return apply(v.toScreen, v.layout.at(major, minor))
}

// Centre is where a buffer is on the screen.
func (v *View) Centre(buf int) paint.Point { return apply(v.toScreen, v.layout.centre(buf)) }

// BufferAt is the buffer at a point on the screen, or −1.
func (v *View) BufferAt(p paint.Point) int {
	if !v.field.Has(p) {
		return -1
	}
	return v.layout.bufferAt(apply(v.toWorld, p))
}

// Stride is the difference between two buffers that lie side by side across the pool's grain.
func (v *View) Stride() int { return v.layout.minors }

// IsRing reports whether the pool is laid out as a ring.
func (v *View) IsRing() bool { return v.layout.ring }

func (v *View) cellSize() float64 { return v.layout.cell() * v.camera.scale() }

// window is the part of the pool in view.
func (v *View) window() window {
	from := apply(v.toWorld, paint.Point{v.field.X, v.field.Y})
	to := apply(v.toWorld, paint.Point{v.field.Right(), v.field.Bottom()})
	return v.layout.visible(paint.Rect{X: from.X(), Y: from.Y(), W: to.X() - from.X(), H: to.Y() - from.Y()})
}

// Wanted is the part of the pool that is drawn singly, for a source that sends no more. A stack needs only the overview.
func (v *View) Wanted() frame.Window {
	if v.singly() == 0 {
		return frame.Window{}
	}
	return v.layout.sampled(v.window())
}

// Draw draws the pool and everything on it.
func (v *View) Draw(u *ui.UI, s *Scene) {
	if u.Muted() || v.field.Empty() {
		return
	}
	v.motion.wanted = s.Animated
	v.stack.count(v.layout, s.Pane)
	v.placeTags(u, s)
	u.Clipped(v.field, func() {
		look, p := look{u.Theme, s.Picked}, s.Pane
		u.Custom(func(dst *ebiten.Image, density float64) { v.drawCells(dst, density, p, look) })
		v.drawLabels(u, s)
		v.drawMarkers(u, s)
	})
	u.Clipped(v.area, func() {
		v.drawLanes(u, s)
		v.drawHands(u, s)
		v.drawHub(u, s)
		v.drawTags(u)
		v.drawMotion(u, s)
	})
}
