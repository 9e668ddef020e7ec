package paint

import "math"

// fringe is the margin, in device pixels, in which an edge fades.
const fringe = 1

// box draws a rounded box along an axis. All lengths are in device pixels.
func (c *Canvas) box(centre, axis, half Point, radius, stroke float64, colour Colour) {
	if c.mute || colour.A == 0 {
		return
	}
	rgba := colour.Floats()
	shape := [4]float32{float32(half[0]), float32(half[1]), float32(min(radius, half[0], half[1])), float32(stroke)}
	var last uint32
	for _, corner := range [4]Point{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		x, y := corner[0]*(half[0]+fringe), corner[1]*(half[1]+fringe)
		last = c.vertex(Point{centre[0] + axis[0]*x - axis[1]*y, centre[1] + axis[1]*x + axis[0]*y}, Point{x, y}, &rgba, &shape)
	}
	c.join(last)
}

// snapped draws a rectangle with its edges on whole device pixels.
func (c *Canvas) snapped(r Rect, radius, stroke float64, colour Colour) {
	if r.Inset(-1, -1).Intersect(c.clip).Empty() || r.Empty() {
		return
	}
	x, y := math.Round(r.X*c.scale), math.Round(r.Y*c.scale)
	w, h := max(math.Round(r.Right()*c.scale)-x, 1), max(math.Round(r.Bottom()*c.scale)-y, 1)
	c.box(Point{x + w/2, y + h/2}, Point{1, 0}, Point{w / 2, h / 2}, radius*c.scale, stroke, colour)
}

// Fill fills a rounded rectangle.
func (c *Canvas) Fill(r Rect, radius float64, colour Colour) { c.snapped(r, radius, 0, colour) }

// Stroke outlines a rounded rectangle, on its inside.
func (c *Canvas) Stroke(r Rect, radius, width float64, colour Colour) {
	c.snapped(r, radius, max(math.Round(width*c.scale), 1), colour)
}

// Disc fills a circle.
func (c *Canvas) Disc(at Point, radius float64, colour Colour) { c.Circle(at, radius, 0, colour) }

// Circle outlines a circle, on its inside.
func (c *Canvas) Circle(at Point, radius, width float64, colour Colour) {
	r := radius * c.scale
	c.box(at.Mul(c.scale), Point{1, 0}, Point{r, r}, r, width*c.scale, colour)
}

// Line draws a line with round ends.
func (c *Canvas) Line(from, to Point, width float64, colour Colour) {
	along, axis, r := to.Sub(from).Mul(c.scale), Point{1, 0}, width*c.scale/2
	length := math.Sqrt(along.Dot(along))
	if length > 0 {
		axis = along.Mul(1 / length)
	}
	c.box(from.Add(to).Mul(c.scale/2), axis, Point{length/2 + r, r}, r, 0, colour)
}

// Triangle fills a triangle.
func (c *Canvas) Triangle(a, b, d Point, colour Colour) {
	if c.mute {
		return
	}
	corners, rgba := [3]Point{a.Mul(c.scale), b.Mul(c.scale), d.Mul(c.scale)}, colour.Floats()
	for i, corner := range corners {
		side, to := corners[(i+2)%3].Sub(corners[(i+1)%3]), corner.Sub(corners[(i+1)%3])
		shape := [4]float32{-2}
		shape[i+1] = float32(math.Abs(side[0]*to[1]-side[1]*to[0]) / side.Len())
		c.indices = append(c.indices, c.vertex(corner, Point{}, &rgba, &shape))
	}
}

// OnCircle is the point at so many turns clockwise from the top.
func OnCircle(centre Point, radius, turns float64) Point {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return Point{centre[0] + radius*sin, centre[1] - radius*cos}
}

// Arc draws a band along a circle, between two angles in turns. Its corners are
// rounded by a radius.
func (c *Canvas) Arc(centre Point, radius, from, to, width, corner float64, colour Colour) {
	const sag, mostSegments = 0.4, 256 // device pixels between a segment and the true circle
	if c.mute || radius <= 0 || to <= from {
		return
	}
	centre, radius = centre.Mul(c.scale), radius*c.scale
	turn := 2 * math.Pi * radius
	half := Point{(to - from) * turn / 2, width * c.scale / 2}
	if to-from >= 1 {
		half[0], corner = turn, 0 // it has no ends
	} else {
		from, to = from-fringe/turn, to+fringe/turn
	}
	rgba := colour.Floats()
	shape := [4]float32{float32(half[0]), float32(half[1]), float32(min(corner*c.scale, half[0], half[1]))}
	segments := min(math.Ceil((to-from)*turn/math.Sqrt(8*radius*sag/2)), mostSegments)
	for i := 0.; i <= segments; i++ {
		at := from + (to-from)*i/segments
		outwards, along := OnCircle(Point{}, 1, at), (at-(from+to)/2)*turn
		var last uint32
		for _, side := range [2]float64{-half[1] - fringe, half[1] + fringe} {
			last = c.vertex(centre.Add(outwards.Mul(radius+side)), Point{along, side}, &rgba, &shape)
		}
		if i > 0 {
			c.join(last)
		}
	}
}
