package ui

import "github.com/coolclock/coolclock/render/internal/paint"

// Icon is a small drawing.
type Icon uint8

// The icons.
const (
	IconNone Icon = iota
	IconPlay
	IconPause
	IconBack
	IconForward
	IconChevron
	IconClose
	IconPlus
	IconMinus
	IconFit
	IconMenu
	IconTick
)

// strokes are the icons that are lines, each from x, y to x, y about the centre.
var strokes = map[Icon][][4]float64{
	IconBack:    {{-5, -5, -5, 5}},
	IconForward: {{5, -5, 5, 5}},
	IconChevron: {{-3.5, -1.5, 0, 2}, {0, 2, 3.5, -1.5}},
	IconClose:   {{-4, -4, 4, 4}, {-4, 4, 4, -4}},
	IconPlus:    {{-5, 0, 5, 0}, {0, -5, 0, 5}},
	IconMinus:   {{-5, 0, 5, 0}},
	IconFit: {
		{-5, -2, -5, -5}, {-5, -5, -2, -5}, {5, 2, 5, 5}, {5, 5, 2, 5},
		{2, -5, 5, -5}, {5, -5, 5, -2}, {-5, 2, -5, 5}, {-5, 5, -2, 5},
	},
	IconMenu: {{-6, -5, 6, -5}, {-6, 0, 6, 0}, {-6, 5, 6, 5}},
	IconTick: {{-4.5, 0, -1.5, 3.5}, {-1.5, 3.5, 4.5, -3.5}},
}

// Icon draws an icon about a point.
func (u *UI) Icon(icon Icon, at paint.Point, colour paint.Colour) {
	const weight = 1.7
	p := func(x, y float64) paint.Point { return at.Add(paint.Point{x, y}) }
	for _, s := range strokes[icon] {
		u.Line(p(s[0], s[1]), p(s[2], s[3]), weight, colour)
	}
	switch icon {
	case IconPlay:
		u.Triangle(p(-5, -8), p(-5, 8), p(8, 0), colour)
	case IconPause:
		u.Fill(paint.Around(p(-3, 0), 3.5, 12), 1, colour)
		u.Fill(paint.Around(p(3, 0), 3.5, 12), 1, colour)
	case IconBack:
		u.Triangle(p(6, -7), p(6, 7), p(-5, 0), colour)
	case IconForward:
		u.Triangle(p(-6, -7), p(-6, 7), p(5, 0), colour)
	default:
	}
}
