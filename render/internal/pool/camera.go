package pool

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/coolclock/coolclock/render/internal/paint"
)

// camera maps the world to the screen. Its poses are relative to the view that
// fits the whole pool, so they survive a change of the window's size.
type camera struct {
	world, fit  paint.Rect // the pool, and where it goes at zoom 1
	deepest     float64
	now, target pose
}

// pose magnifies the fitted picture about its centre, and then shifts it by some
// multiple of its size. Moving between two poses in a straight line keeps still
// any point that they agree on, which is the one under the pointer.
type pose struct {
	zoom  float64
	shift paint.Point
}

var home = pose{zoom: 1}

// scale is screen pixels for one unit of the world.
func (c *camera) scale() float64 { return c.now.zoom * c.fit.W / c.world.W }

func (c *camera) matrix() mgl64.Mat3 {
	to, from := c.fit.Centre().Add(c.now.shift.Mul(c.fit.W)), c.world.Centre()
	centred := mgl64.Translate2D(-from.X(), -from.Y())
	scaled := mgl64.Scale2D(c.scale(), c.scale()).Mul3(centred)
	return mgl64.Translate2D(to.X(), to.Y()).Mul3(scaled)
}

func apply(m mgl64.Mat3, p paint.Point) paint.Point { return m.Mul3x1(p.Vec3(1)).Vec2() }

func (c *camera) zoomAbout(at paint.Point, factor float64) {
	t := &c.target
	factor = min(max(t.zoom*factor, 1), c.deepest) / t.zoom
	anchor := at.Sub(c.fit.Centre()).Mul(1 / c.fit.W)
	t.zoom, t.shift = t.zoom*factor, anchor.Add(t.shift.Sub(anchor).Mul(factor))
	c.confine(t)
}

func (c *camera) pan(by paint.Point) {
	for _, p := range []*pose{&c.now, &c.target} {
		p.shift = p.shift.Add(by.Mul(1 / c.fit.W))
		c.confine(p)
	}
}

// lookAt centres the target on a point of the world, as far as the edges allow.
func (c *camera) lookAt(p paint.Point) {
	c.target.shift = c.world.Centre().Sub(p).Mul(c.target.zoom / c.world.W)
	c.confine(&c.target)
}

// confine keeps the pool in view, and centres it as the zoom comes back to 1.
func (c *camera) confine(p *pose) {
	across := min(p.zoom-1, p.zoom/2)
	down := across * c.fit.H / c.fit.W
	p.shift = paint.Point{mgl64.Clamp(p.shift.X(), -across, across), mgl64.Clamp(p.shift.Y(), -down, down)}
}

// glide moves towards the target, and reports whether it had any way to go.
func (c *camera) glide(elapsed time.Duration) bool {
	const halfLife, closeEnough = 45 * time.Millisecond, 1e-3
	if c.now == c.target {
		return false
	}
	share := 1 - math.Exp2(-float64(elapsed)/float64(halfLife))
	c.now.zoom += (c.target.zoom - c.now.zoom) * share
	c.now.shift = c.now.shift.Add(c.target.shift.Sub(c.now.shift).Mul(share))
	if math.Abs(c.now.zoom-c.target.zoom)+c.now.shift.Sub(c.target.shift).Len() < closeEnough {
		c.now = c.target
	}
	return true
}
