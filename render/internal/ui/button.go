package ui

import (
	"cmp"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// Button is something to press.
type Button struct {
	ID       ID
	Label    string
	Hint     string // shown on hover; with no Label, it is also the button's name
	Name     string // for a screen reader, if the Label does not say enough
	Icon     Icon
	Style    Style
	Opens    bool  // a menu
	On       *bool // the state of a toggle
	Disabled bool
}

// Style is how much a button stands out.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Accent
	Quiet
)

const chevronWidth = 16

// ButtonWidth is the width that a button needs.
func (u *UI) ButtonWidth(b Button) float64 {
	if b.Label == "" {
		return theme.Control
	}
	width := u.Width(b.Label, b.font()) + 2*theme.Padding
	if b.Opens {
		width += chevronWidth
	}
	return width
}

func (b *Button) font() paint.Font { return paint.Font{Size: theme.Body.Size, Bold: b.Style == Accent} }

// Button draws a button, and reports whether it has been pressed.
func (u *UI) Button(r paint.Rect, b Button) bool {
	pressed, hovered := u.Pressable(Node{ID: b.ID, Label: cmp.Or(b.Name, b.Label, b.Hint), Toggle: b.On != nil, Pressed: b.On != nil && *b.On, Disabled: b.Disabled, Rect: r})
	t := u.Theme
	fill, ink := t.Control, t.Text
	switch {
	case b.Disabled:
		fill, ink = t.Control.Fade(0.4), t.Muted.Fade(0.6)
	case b.Style == Accent:
		fill, ink = t.Accent, t.OnAccent
	case b.On != nil && *b.On:
		fill, ink = t.Text, t.Background
	case b.Style == Quiet:
		fill, ink = paint.Colour{}, t.Muted
	}
	if hovered {
		u.hint, u.hintFor = b.Hint, r
		if fill = fill.Mix(t.Text, 0.12); b.Style == Quiet {
			fill, ink = t.Control, t.Text
		}
	}
	u.Fill(r, theme.Corner, fill)
	u.Icon(b.Icon, r.Centre(), ink)
	if inside := r.Inset(theme.Gap/2, 0); b.Opens {
		inside = r.Inset(theme.Padding, 0)
		u.Icon(IconChevron, paint.Point{inside.Right() - chevronWidth/4, r.Centre().Y()}, ink)
		inside.W -= chevronWidth
		u.Text(b.Label, inside, b.font(), paint.Left, ink)
	} else {
		u.Text(b.Label, inside, b.font(), paint.Middle, ink)
	}
	return pressed
}

// Pressable is a button that its caller draws, inside the ring that shows its focus.
func (u *UI) Pressable(n Node) (pressed, hovered bool) {
	n.Role = RoleButton
	r := u.interact(n)
	u.ring(n.Rect, r.focused)
	return r.clicked || r.focused && u.Pressed(KeyEnter, KeySpace), r.hovered
}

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
	IconFit:     {{-5, -2, -5, -5}, {-5, -5, -2, -5}, {5, 2, 5, 5}, {5, 5, 2, 5}, {2, -5, 5, -5}, {5, -5, 5, -2}, {-5, 2, -5, 5}, {-5, 5, -2, 5}},
	IconMenu:    {{-6, -5, 6, -5}, {-6, 0, 6, 0}, {-6, 5, 6, 5}},
	IconTick:    {{-4.5, 0, -1.5, 3.5}, {-1.5, 3.5, 4.5, -3.5}},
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
