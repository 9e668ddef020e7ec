// Package paint collects a frame's shapes and text, and draws them in a few
// calls of one shader. Positions are logical pixels; a canvas scales them to the
// device's, so edges and glyphs are sharp at any density.
package paint

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Point is a position or an offset.
type Point = mgl64.Vec2

// Rect is an axis-aligned rectangle.
type Rect struct{ X, Y, W, H float64 }

// Around is the rectangle of a size centred on a point.
func Around(p Point, w, h float64) Rect { return Rect{p.X() - w/2, p.Y() - h/2, w, h} }

// Right is the x of the right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom is the y of the bottom edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Centre is the middle.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Empty reports whether the rectangle has no area.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Has reports whether a point is inside.
func (r Rect) Has(p Point) bool {
	return p.X() >= r.X && p.X() < r.Right() && p.Y() >= r.Y && p.Y() < r.Bottom()
}

// Inset moves the sides inwards, or with negative amounts outwards.
func (r Rect) Inset(x, y float64) Rect {
	return Rect{r.X + x, r.Y + y, max(r.W-2*x, 0), max(r.H-2*y, 0)}
}

// Intersect is the part in both rectangles.
func (r Rect) Intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, max(min(r.Right(), o.Right())-x, 0), max(min(r.Bottom(), o.Bottom())-y, 0)}
}

// CutTop removes a strip from the top, and returns it.
func (r *Rect) CutTop(h float64) Rect {
	h = min(h, r.H)
	r.Y, r.H = r.Y+h, r.H-h
	return Rect{r.X, r.Y - h, r.W, h}
}

// CutBottom removes a strip from the bottom, and returns it.
func (r *Rect) CutBottom(h float64) Rect {
	h = min(h, r.H)
	r.H -= h
	return Rect{r.X, r.Bottom(), r.W, h}
}

// CutLeft removes a strip from the left, and returns it.
func (r *Rect) CutLeft(w float64) Rect {
	w = min(w, r.W)
	r.X, r.W = r.X+w, r.W-w
	return Rect{r.X - w, r.Y, w, r.H}
}

// CutRight removes a strip from the right, and returns it.
func (r *Rect) CutRight(w float64) Rect {
	w = min(w, r.W)
	r.W -= w
	return Rect{r.Right(), r.Y, w, r.H}
}

// Tile is the nth of columns × rows equal parts, in reading order.
func (r Rect) Tile(n, columns, rows int, gap float64) Rect {
	w, h := max((r.W+gap)/float64(columns)-gap, 0), max((r.H+gap)/float64(rows)-gap, 0)
	return Rect{r.X + float64(n%columns)*(w+gap), r.Y + float64(n/columns)*(h+gap), w, h}
}

// Colour is sRGB with straight alpha.
type Colour struct{ R, G, B, A uint8 }

// Hex makes an opaque colour of 0xRRGGBB.
func Hex(rgb uint32) Colour {
	return Colour{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), math.MaxUint8}
}

// Fade scales the alpha.
func (c Colour) Fade(by float64) Colour {
	c.A = uint8(float64(c.A) * min(max(by, 0), 1))
	return c
}

// Mix goes a share of the way to another colour.
func (c Colour) Mix(to Colour, share float64) Colour {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (float64(b)-float64(a))*share)) }
	return Colour{mix(c.R, to.R), mix(c.G, to.G), mix(c.B, to.B), mix(c.A, to.A)}
}

// Floats gives the colour as a shader takes it, with its alpha multiplied in.
func (c Colour) Floats() [4]float32 {
	const full = math.MaxUint8
	a := float32(c.A) / full
	return [4]float32{float32(c.R) / full * a, float32(c.G) / full * a, float32(c.B) / full * a, a}
}
