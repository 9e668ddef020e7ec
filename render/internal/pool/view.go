package pool

import (
	_ "embed"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

//go:embed pool.kage
var shaderSource []byte

// NewShader compiles the shader that all views share.
func NewShader() (*ebiten.Shader, error) { return ebiten.NewShader(shaderSource) }

const (
	glowTime  = 900 * time.Millisecond
	alarmTime = 1500 * time.Millisecond
	mostGlows = 1 << 13

	smallestTexel = 1.25 // device pixels; below it buffers are mixed
	shapedCell    = 4    // device pixels; from it cells have gaps and marks
	labelledCell  = 25   // logical pixels; from it a small pool's cells carry text
	largestCell   = 110  // the deepest zoom
	largestFitted = 120  // a tiny grid is not blown up beyond it
	rowPool       = 8    // a grid of up to so many buffers is one row
)

// View is one pane's picture of its pool.
type View struct {
	shader *ebiten.Shader
	layout layout
	camera camera
	area   paint.Rect // all that it may draw in
	field  paint.Rect // the part for the cells
	lanes  lanes
	dots   int // the most texels that a sampled pool has samples for, or 0

	toScreen, toWorld mgl64.Mat3

	clock     time.Duration
	glows     []glow
	fallbacks int64
	alarmEnds time.Duration
	lineAt    float64 // the node that the hand's cache line is drawn at
	lineGoal  float64
	lineRect  paint.Rect

	sheet   sheet
	drawn   sheetKey
	changed bool // the cells or the glows have, since the sheet was filled
	owed    int  // parts of the sheet that are out of date
}

// glow is a buffer that the bgwriter has just cooled.
type glow struct {
	buf  engine.Buffer
	ends time.Duration
}

// sheetKey is what, when it changes, makes every texel wrong.
type sheetKey struct {
	layout layout
	window window
	theme  *theme.Theme
	shade  frame.Shade // stands for the colouring
}

// NewView makes a view of the whole pool.
func NewView(shader *ebiten.Shader) *View {
	v := &View{shader: shader}
	v.Reset()
	return v
}

// Reset forgets the last pool.
func (v *View) Reset() {
	v.camera.now, v.camera.target, v.glows, v.fallbacks, v.alarmEnds, v.drawn = home, home, nil, -1, 0, sheetKey{}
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
	v.changed = true
}

// Animate lets time pass, and reports whether the picture has changed.
func (v *View) Animate(elapsed time.Duration) bool {
	const lineHalfLife, arrived = 40 * time.Millisecond, 0.01
	moving := v.camera.glide(elapsed) || v.clock < v.alarmEnds || v.lineAt != v.lineGoal || v.owed > 0
	if v.lineAt += (v.lineGoal - v.lineAt) * (1 - math.Exp2(-float64(elapsed)/float64(lineHalfLife))); math.Abs(v.lineGoal-v.lineAt) < arrived {
		v.lineAt = v.lineGoal
	}
	if v.clock += elapsed; len(v.glows) == 0 {
		return moving
	}
	v.glows = slices.DeleteFunc(v.glows, func(g glow) bool { return g.ends <= v.clock })
	v.changed = true
	return true
}

// Place fits the pool in an area. A policy with no hand has no use for a ring,
// and a reference string's few frames stand in a row if a ring has no room for their names.
// A pool that comes as samples shares them with the other panes.
func (v *View) Place(area paint.Rect, p *frame.Pane, nodes, panes int, grid bool) {
	const margin = 6
	if v.dots = 0; p.Cells == nil {
		v.dots = frame.MostSamples / panes
	}
	lanes := newLanes(p, nodes, min(area.W, area.H))
	side := max(min(area.W, area.H)-2*(lanes.depth()+margin), 1)
	count, ring := p.Size, !grid && p.Hand >= 0
	if ring && nodes == 0 && count <= rowPool {
		l := ringLayout(count)
		ring = l.cell()*side/l.bounds().W >= labelledCell
	}
	if ring != v.layout.ring || count != v.layout.count {
		v.camera.now, v.camera.target = home, home
	}
	v.area, v.field, v.lanes = area, area, lanes

	var fit paint.Rect
	if ring {
		v.layout = ringLayout(count)
		fit = paint.Around(area.Centre(), side, side)
	} else {
		v.lanes.spread(area.H)
		v.lanes.strips = v.field.CutTop(v.lanes.stripsHeight())
		inside := v.field.Inset(2*margin, margin)
		inside.W, inside.H = max(inside.W, 1), max(inside.H, 1)
		if v.layout = gridLayout(count, inside.W/inside.H); count <= rowPool && inside.W/float64(count) > labelledCell {
			v.layout = layout{count: count, majors: 1, minors: count} // as a textbook draws them
		}
		cell := min(inside.W/float64(v.layout.minors), inside.H/float64(v.layout.majors), largestFitted)
		fit = paint.Around(inside.Centre(), cell*float64(v.layout.minors), cell*float64(v.layout.majors))
	}
	v.camera.world, v.camera.fit = v.layout.bounds(), fit
	v.camera.deepest = max(largestCell/(v.layout.cell()*fit.W/v.camera.world.W), 1)
	v.toScreen = v.camera.matrix()
	v.toWorld = v.toScreen.Inv()
}

// Steer follows a drag, a pinch or the wheel.
func (v *View) Steer(g ui.Gesture) {
	if g.Pan != (paint.Point{}) {
		v.camera.pan(g.Pan)
	}
	if g.Zoom != 1 {
		v.camera.zoomAbout(g.At, g.Zoom)
	}
	if g.Direct {
		v.camera.now = v.camera.target
	}
}

// Zoom goes in or out by a factor. From the whole view it heads for a buffer,
// since the middle of a ring is empty.
func (v *View) Zoom(factor float64, towards int) {
	whole := v.camera.target.zoom < 2
	if v.camera.zoomAbout(v.camera.fit.Centre(), factor); whole && factor > 1 {
		v.camera.lookAt(v.layout.centre(max(towards, 0)))
	}
}

// Fit shows the whole pool.
func (v *View) Fit() { v.camera.target = home }

// Zoomed reports whether it shows less than that.
func (v *View) Zoomed() bool { return v.camera.target != home }

// CanZoom reports whether there is anything to go in to.
func (v *View) CanZoom() bool { return v.camera.deepest > 2.5 && v.layout.count > 4*numberedPool }

// Show brings a buffer into view.
func (v *View) Show(buf int) {
	if !v.field.Inset(labelledCell, labelledCell).Has(v.Centre(buf)) {
		v.camera.lookAt(v.layout.centre(buf))
	}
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

func (v *View) window(density float64) window {
	from, to := apply(v.toWorld, paint.Point{v.field.X, v.field.Y}), apply(v.toWorld, paint.Point{v.field.Right(), v.field.Bottom()})
	seen := paint.Rect{X: from.X(), Y: from.Y(), W: to.X() - from.X(), H: to.Y() - from.Y()}
	w := v.layout.visible(seen, max(int(math.Ceil(smallestTexel/(v.cellSize()*density))), 1))
	for v.dots > 0 && w.texels() > v.dots {
		w = v.layout.visible(seen, max(w.block+1, int(math.Sqrt(float64(w.majors*w.minors/v.dots)))))
	}
	return w
}

// Wanted is the part of the pool in view, for a source that sends no more.
func (v *View) Wanted(density float64) frame.Window { return v.layout.sampled(v.window(density)) }

// Mixed is how many buffers one dot of the picture stands for.
func (v *View) Mixed(density float64) int { return v.window(density).block * v.window(density).block }

// Scene is what a view draws.
type Scene struct {
	*frame.Pane
	Names     frame.Names
	Selection frame.Selection
	Hovered   int  // a buffer, or −1
	Races     bool // backends run at once, so the hand's cache line is fought over
	Still     bool // the run is paused or slow, so the last step can be marked
}

// Draw draws the pool and everything on it.
func (v *View) Draw(u *ui.UI, s *Scene) {
	if u.Muted() || v.field.Empty() {
		return
	}
	u.Clipped(v.field, func() {
		t, p := u.Theme, s.Pane
		u.Custom(func(dst *ebiten.Image, density float64) { v.drawCells(dst, density, p, t) })
		v.drawLabels(u, s)
		v.drawMarkers(u, s)
	})
	u.Clipped(v.area, func() {
		v.drawLanes(u, s)
		v.drawHub(u, s)
	})
}

func (v *View) drawCells(dst *ebiten.Image, density float64, p *frame.Pane, t *theme.Theme) {
	l, w := v.layout, v.window(density)
	v.refreshSheet(sheetKey{l, w, t, p.Shades[1]}, p)
	origin := apply(v.toScreen, paint.Point{}).Mul(density)
	var shaped, labelled float32
	if v.cellSize()*density >= shapedCell {
		shaped = 1
	}
	if v.labelled() {
		labelled = 1
	}
	options := &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{v.sheet.image}, Uniforms: map[string]any{
		"Origin": [2]float32{float32(origin.X()), float32(origin.Y())},
		"Scale":  float32(v.camera.scale() * density), "Inner": float32(l.inner),
		"Size":    [3]float32{float32(l.majors), float32(l.minors), float32(l.count - (l.majors-1)*l.minors)},
		"Window":  [4]float32{float32(w.major), float32(w.minor), float32(w.block), float32(v.sheet.columns)},
		"Density": float32(density), "Shaped": shaped, "Labelled": labelled,
		"GlowColour": t.Lead.Floats(), "RingColour": t.Ring.Floats(),
	}}

	world := l.bounds()
	from, to := apply(v.toScreen, paint.Point{world.X, world.Y}), apply(v.toScreen, paint.Point{world.Right(), world.Bottom()})
	r := paint.Rect{X: from.X(), Y: from.Y(), W: to.X() - from.X(), H: to.Y() - from.Y()}.Intersect(v.field).Inset(-1, -1)
	var corners [4]ebiten.Vertex
	for i := range corners {
		x, y := float32((r.X+r.W*float64(i%2))*density), float32((r.Y+r.H*float64(i/2))*density)
		corners[i] = ebiten.Vertex{DstX: x, DstY: y, SrcX: x, SrcY: y}
	}
	dst.DrawTrianglesShader32(corners[:], []uint32{0, 1, 2, 1, 2, 3}, v.shader, options)
}

// refreshSheet mixes at most buffersPerFrame buffers again while the view stands
// still. A bigger pool takes a few frames, in interleaved rows.
func (v *View) refreshSheet(key sheetKey, p *frame.Pane) {
	const buffersPerFrame = 1 << 18
	parts := max(key.window.majors*key.window.minors/buffersPerFrame, 1)
	if p.Cells == nil {
		parts = 1
	}
	if v.changed {
		v.changed, v.owed = false, parts
	}
	switch {
	case key != v.drawn:
		v.drawn, v.owed = key, 0
		v.fillSheet(key.window, everything, p, key.theme)
	case v.owed > 0:
		v.owed--
		v.fillSheet(key.window, part{(v.sheet.part.first + 1) % parts, parts}, p, key.theme)
	}
}

func (v *View) fillSheet(w window, rows part, p *frame.Pane, t *theme.Theme) {
	s := &v.sheet
	s.setPalette(p.Shades, t)
	if p.Cells == nil {
		s.fillSampled(v.layout, w, p, t.Background)
	} else {
		s.fill(v.layout, w, p.Cells, rows)
	}
	for _, g := range v.glows {
		strength := float64(g.ends-v.clock) / float64(glowTime)
		switch texel := s.texel(v.layout, int(g.buf)); {
		case texel == nil:
		case w.block > 1:
			s.tint(texel, t.Lead, strength)
		default:
			texel[3] = texel[3]%markGlow + markGlow*byte(math.Round(strength*glowLevels))
		}
	}
	for _, b := range p.Backends {
		for _, buf := range b.Ring {
			if texel := s.texel(v.layout, int(buf)); texel != nil {
				texel[3] |= markRing
			}
		}
	}
	s.upload()
}
