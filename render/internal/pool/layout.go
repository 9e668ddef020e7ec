// Package pool draws one pane's buffers, with the hand, the batches and the
// bgwriter's lead around them.
package pool

import (
	"math"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
)

// layout puts buffers in a matrix, with buffer i at major i/minors and minor
// i%minors. In a ring the majors go clockwise from the top and the minors
// inwards, in a world where the outer radius is 1. In a grid the majors are rows,
// and a cell is 1 by 1.
type layout struct {
	ring                  bool
	count, majors, minors int
	inner                 float64 // the ring's inner radius
}

func ringLayout(count int) layout {
	const usual, give, singleRow, tolerance = 0.6, 0.045, 40, 0.27
	if count <= singleRow {
		return layout{true, count, count, 1, usual}
	}
	rows := evenDivisor(count, math.Sqrt(float64(count)*(1-usual)/(math.Pi*(1+usual))), tolerance)
	// The hole gives a little, to keep the cells near square.
	thickness := math.Pi * float64(rows*rows) / float64(count)
	inner := min(max((1-thickness)/(1+thickness), usual-give), usual+give)
	return layout{true, count, (count + rows - 1) / rows, rows, inner}
}

func gridLayout(count int, aspect float64) layout {
	const tolerance = 0.1
	columns := min(evenDivisor(count, math.Sqrt(float64(count)*aspect), tolerance), count)
	return layout{count: count, majors: (count + columns - 1) / columns, minors: columns}
}

// evenDivisor is a whole number near ideal, and if it can be one that leaves no
// ragged last row.
func evenDivisor(count int, ideal, tolerance float64) int {
	best, distance := max(int(math.Round(ideal)), 1), tolerance*ideal+0.5
	for n := max(int(ideal-distance), 1); float64(n) <= ideal*(1+tolerance)+0.5; n++ {
		if d := math.Abs(float64(n) - ideal); count%n == 0 && d < distance {
			best, distance = n, d
		}
	}
	return best
}

// bounds is the world's extent.
func (l layout) bounds() paint.Rect {
	if l.ring {
		return paint.Rect{X: -1, Y: -1, W: 2, H: 2}
	}
	return paint.Rect{W: float64(l.minors), H: float64(l.majors)}
}

// at is the world position of a place in the matrix.
func (l layout) at(major, minor float64) paint.Point {
	if l.ring {
		return paint.OnCircle(paint.Point{}, 1-(1-l.inner)*minor/float64(l.minors), major/float64(l.majors))
	}
	return paint.Point{minor, major}
}

// place is the inverse of at.
func (l layout) place(p paint.Point) (major, minor float64) {
	if !l.ring {
		return p.Y(), p.X()
	}
	turns := math.Atan2(p.X(), -p.Y()) / (2 * math.Pi)
	return (turns - math.Floor(turns)) * float64(l.majors), (1 - p.Len()) / (1 - l.inner) * float64(l.minors)
}

func (l layout) centre(buf int) paint.Point {
	return l.at(float64(buf/l.minors)+0.5, float64(buf%l.minors)+0.5)
}

// bufferAt returns −1 where there is none.
func (l layout) bufferAt(p paint.Point) int {
	major, minor := l.place(p)
	buf := int(major)*l.minors + int(minor)
	if major < 0 || minor < 0 || minor >= float64(l.minors) || buf >= l.count {
		return -1
	}
	return buf
}

// cell is the world size of the smallest side of a cell.
func (l layout) cell() float64 {
	if l.ring {
		return min((1-l.inner)/float64(l.minors), math.Pi*(1+l.inner)/float64(l.majors))
	}
	return 1
}

// turns is how far round the ring a position in buffers is.
func (l layout) turns(position float64) float64 { return position / float64(l.majors*l.minors) }

// window is the part of the matrix in view. In a ring its majors may wrap.
type window struct {
	major, majors int
	minor, minors int
}

func (w window) buffers() int { return w.majors * w.minors }

func (l layout) sampled(w window) frame.Window {
	return frame.Window{Size: l.count, Stride: l.minors, Major: w.major, Majors: w.majors, Minor: w.minor, Minors: w.minors, Block: 1}
}

// visible finds the window that covers a part of the world.
func (l layout) visible(r paint.Rect) window {
	corners := [4]paint.Point{{r.X, r.Y}, {r.Right(), r.Y}, {r.X, r.Bottom()}, {r.Right(), r.Bottom()}}
	middle, _ := l.place(r.Centre())
	majors := float64(l.majors)
	loMajor, hiMajor, loMinor, hiMinor := middle, middle, math.Inf(1), math.Inf(-1)
	for _, corner := range corners {
		major, minor := l.place(corner)
		if l.ring {
			major = middle + math.Remainder(major-middle, majors)
		}
		loMajor, hiMajor = min(loMajor, major), max(hiMajor, major)
		loMinor, hiMinor = min(loMinor, minor), max(hiMinor, minor)
	}
	if l.ring {
		_, hiMinor = l.place(paint.Point{min(max(0, r.X), r.Right()), min(max(0, r.Y), r.Bottom())})
	}

	span := func(lo, hi float64, limit int) (first, n int) {
		first = min(max(int(lo), 0), limit)
		return first, max(min(int(hi)+1, limit)-first, 0)
	}
	var w window
	w.minor, w.minors = span(loMinor, hiMinor, l.minors)
	switch {
	case l.ring && r.Has(paint.Point{}):
		w.majors = l.majors
	case l.ring:
		turn := math.Floor(loMajor/majors) * majors
		w.major, w.majors = span(loMajor-turn, hiMajor-turn, 2*l.majors)
		w.majors = min(w.majors, l.majors)
	default:
		w.major, w.majors = span(loMajor, hiMajor, l.majors)
	}
	return w
}
