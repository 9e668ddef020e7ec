package pool

import (
	"math"
	"strconv"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	mostLabels   = 2500
	numberedCell = 64 // from this size a cell also shows its buffer's number
	numberedPool = 12 // as do all the cells of a pool this small
)

// labelled reports whether cells carry text. A bigger pool has longer page
// numbers, and waits until they all fit.
func (v *View) labelled() bool {
	const mediumPool, mediumCell, largeCell = 4096, 40, 52
	switch count := v.layout.count; {
	case count <= 4*numberedPool:
		return v.cellSize() >= labelledCell
	case count <= mediumPool:
		return v.cellSize() >= mediumCell
	default:
		return v.cellSize() >= largeCell
	}
}

// drawLabels writes on the cells that are big enough.
func (v *View) drawLabels(u *ui.UI, s *Scene) {
	size, w, l := v.cellSize(), v.window(u.Scale()), v.layout
	if !v.labelled() || w.majors*w.minors > 4*mostLabels {
		return
	}
	for major := range w.majors {
		for minor := range w.minors {
			buf := (w.major+major)%l.majors*l.minors + w.minor + minor
			if at := v.Centre(buf); buf < l.count && v.field.Inset(-size, -size).Has(at) {
				v.drawLabel(u, s, buf, at, size, l.side(buf)*v.camera.scale())
			}
		}
	}
}

func (v *View) drawLabel(u *ui.UI, s *Scene, buf int, at paint.Point, size, room float64) {
	const nameShare, noteShare, largestName, smallest = 0.36, 0.17, 36, 8
	cell, exact := s.CellAt(buf)
	if !exact {
		return
	}
	b, shade := s.BufferAt(buf), s.ShadeOf(cell)
	ink := theme.Ink(u.Theme.Shade(shade))
	note := paint.Font{Size: min(max(math.Round(size*noteShare), smallest), theme.Body.Size)}

	if size >= numberedCell || v.layout.count <= numberedPool && size >= 1.5*labelledCell {
		u.TextAt("#"+strconv.Itoa(buf), at.Sub(paint.Point{0, size * 0.33}), note, paint.Middle, ink.Fade(0.65))
	}
	if b == nil || !b.Is(frame.Used) {
		return
	}
	name, font := s.Names.Label(b.Page), paint.Font{Size: min(size*nameShare, largestName), Bold: true}
	if v.layout.count <= 4*numberedPool {
		name = b.Token(s.Names)
	}
	font.Size = math.Floor(font.Size * min(1, 0.78*min(size, 1.1*room)/u.Width(name, font)))
	if font.Size < smallest {
		name = ""
	}
	if (shade.Scale == frame.ScaleHeat || shade.Scale == frame.ScaleProbation) && u.Width(shade.Label, note) < 0.7*size {
		shade.Short = shade.Label // there is room to say it in full
	}
	if shade.Short != "" && size >= 1.2*labelledCell && u.Width(shade.Short, note) < 0.85*size {
		u.TextAt(shade.Short, at.Add(paint.Point{0, size * 0.25}), note, paint.Middle, ink.Fade(0.85))
		at[1] -= size * 0.05
	}
	u.TextAt(name, at, font, paint.Middle, ink)
}

// drawMarkers outlines the buffers that are selected, pointed at or just touched.
func (v *View) drawMarkers(u *ui.UI, s *Scene) {
	if s.Still && s.Focus >= 0 {
		v.outline(u, int(s.Focus), u.Theme.Text)
	}
	if s.Hovered >= 0 {
		v.outline(u, s.Hovered, u.Theme.Text)
	}
	if s.Selection.Kind == frame.ABuffer && s.Selection.Index < v.layout.count {
		v.outline(u, s.Selection.Index, u.Theme.Focus)
	}
}

func (v *View) outline(u *ui.UI, buf int, colour paint.Colour) {
	const weight, halo, tiny, ringRadius = 2.5, 5.5, 14, 10
	l := v.layout
	if v.cellSize() < tiny {
		u.Circle(v.Centre(buf), ringRadius+(halo-weight)/2, halo, u.Theme.Background)
		u.Circle(v.Centre(buf), ringRadius, weight, colour)
		return
	}
	// The sides along the ring are curved, so each is several lines.
	major, minor, pieces := float64(buf/l.minors), float64(buf%l.minors), 1.
	if l.ring {
		pieces = math.Ceil(96 / float64(l.majors))
	}
	var path []paint.Point
	for i := 0.; i <= pieces; i++ {
		path = append(path, apply(v.toScreen, l.at(major+i/pieces, minor)))
	}
	for i := pieces; i >= 0; i-- {
		path = append(path, apply(v.toScreen, l.at(major+i/pieces, minor+1)))
	}
	for i, p := range path {
		u.Line(p, path[(i+1)%len(path)], halo, u.Theme.Background)
	}
	for i, p := range path {
		u.Line(p, path[(i+1)%len(path)], weight, colour)
	}
}
