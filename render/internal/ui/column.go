package ui

import (
	"strings"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// Column lays things out downwards.
type Column struct {
	*UI
	X, Y, W float64
}

// Row takes the next strip.
func (c *Column) Row(height float64) paint.Rect {
	c.Y += height
	return paint.Rect{X: c.X, Y: c.Y - height, W: c.W, H: height}
}

// Space leaves a gap.
func (c *Column) Space(height float64) { c.Y += height }

// Paragraphs wraps text, with a small gap at each newline.
func (c *Column) Paragraphs(text string, f paint.Font, colour paint.Colour) {
	for i, paragraph := range strings.Split(text, "\n") {
		if i > 0 {
			c.Space(f.Line() / 2)
		}
		for _, line := range c.Wrap(paragraph, f, c.W) {
			c.Text(line, c.Row(f.Line()), f, paint.Left, colour)
		}
	}
}

// Section starts a part of a panel, under a rule.
func (c *Column) Section(title string) {
	c.Space(theme.Padding)
	c.Fill(c.Row(1), 0, c.Theme.Rule)
	c.Space(theme.Gap)
	c.Text(title, c.Row(theme.Small.Line()), theme.Small, paint.Left, c.Theme.Muted)
	c.Space(theme.Gap / 2)
}

// Buttons lays buttons out two to a row, and returns the ID of the one pressed.
func (c *Column) Buttons(buttons ...Button) (pressed ID) {
	const gap = 6
	columns := 2
	for _, b := range buttons {
		if c.Width(b.Label, b.font())+theme.Gap > (c.W-gap)/2 {
			columns = 1
		}
	}
	var row paint.Rect
	for i, b := range buttons {
		if i%columns == 0 {
			c.Space(float64(min(i, 1)) * gap)
			row = c.Row(theme.Control)
		}
		if c.Button(row.Tile(i%columns, columns, 1, gap), b) {
			pressed = b.ID
		}
	}
	return pressed
}

type scroll struct{ offset, content float64 }

// ScrollToTop resets a scrolling area.
func (u *UI) ScrollToTop(id ID) {
	delete(u.scrolls, id)
	u.needsRepass = true // it may be called from inside the area
}

// Reveal scrolls an area so that a part of it, as placed in this pass, comes into view.
func (u *UI) Reveal(id ID, area, part paint.Rect) {
	if s := u.scrolls[id]; s != nil {
		s.offset += min(max(part.Bottom()+theme.Padding-area.Bottom(), 0), part.Y-theme.Gap-area.Y)
		u.needsRepass = true
	}
}

// Scroll draws a column that may be taller than its rectangle, and returns the
// column's height. It follows the wheel, a drag, and the keyboard's focus.
func (u *UI) Scroll(r paint.Rect, id ID, padding float64, draw func(*Column)) float64 {
	s := u.scrolls[id]
	if s == nil {
		s = new(scroll)
		u.scrolls[id] = s
	}
	if !u.Inert {
		u.scrollBy(r, id, s)
	}
	s.offset = max(min(s.offset, s.content-r.H), 0)

	top, outerFocus := r.Y-s.offset, u.focusRect
	c := &Column{u, r.X + padding, top + padding, r.W - 2*padding}
	u.focusRect = paint.Rect{}
	u.Clipped(r, func() { draw(c) })
	if content := c.Y + padding - top; content != s.content {
		s.content, u.needsRepass = content, u.needsRepass || s.offset > max(content-r.H, 0)
	}
	if u.focusRect.Empty() {
		u.focusRect = outerFocus
	} else if u.focusMoved {
		u.focusMoved = false
		u.Reveal(id, r, u.focusRect)
	}

	if s.content > r.H+1 {
		const width, margin = 4, 3
		bar := paint.Rect{X: r.Right() - width - margin, Y: r.Y + r.H*s.offset/s.content, W: width, H: r.H * r.H / s.content}
		u.Fill(bar.Inset(0, margin), width/2, u.Theme.Muted.Fade(0.7))
	}
	return s.content
}

func (u *UI) scrollBy(r paint.Rect, id ID, s *scroll) {
	const keyStep = 60
	if r.Has(u.at) {
		u.next = id
	}
	switch {
	case u.event.Kind == Wheel && r.Has(u.at):
		s.offset += u.event.Amount
	case u.event.Kind == Move && len(u.pointers) == 1 && u.dragged && r.Has(u.origin) && s.content > r.H:
		s.offset, u.active = s.offset-(u.at.Y()-u.before.Y()), id
	case u.event.Shift && u.Pressed(KeyDown):
		s.offset += keyStep
	case u.event.Shift && u.Pressed(KeyUp):
		s.offset -= keyStep
	}
}
