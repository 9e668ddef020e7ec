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

// Measure is the height that draw takes in a column of some width. Nothing is drawn or pressed.
func (u *UI) Measure(width float64, draw func(*Column)) float64 {
	wasInert := u.Inert
	u.Inert = true
	c := &Column{UI: u, W: width}
	u.Silently(func() { draw(c) })
	u.Inert = wasInert
	return c.Y
}

// Row takes the next strip.
func (c *Column) Row(height float64) paint.Rect {
	c.Y += height
	return paint.Rect{X: c.X, Y: c.Y - height, W: c.W, H: height}
}

// Since is the part of the column from an earlier Y to the present one.
func (c *Column) Since(top float64) paint.Rect {
	return paint.Rect{X: c.X, Y: top, W: c.W, H: c.Y - top}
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

// Note is small, muted paragraphs.
func (c *Column) Note(text string) { c.Paragraphs(text, theme.Small, c.Theme.Muted) }

// Indented draws in a narrower column, and goes on below what was drawn.
func (c *Column) Indented(by float64, draw func(*Column)) {
	inner := Column{UI: c.UI, X: c.X + by, Y: c.Y, W: c.W - by}
	draw(&inner)
	c.Y = inner.Y
}

// Pair is a label, with a value that wraps beside it.
func (c *Column) Pair(label, value string, labelWidth float64) {
	c.Text(label, paint.Rect{X: c.X, Y: c.Y, W: labelWidth, H: theme.Small.Line()}, theme.Small, paint.Left, c.Theme.Muted)
	c.Indented(labelWidth, func(inner *Column) { inner.Paragraphs(value, theme.Small, c.Theme.Text) })
	c.Space(1)
}

// Heading starts a panel, with a button that closes it.
func (c *Column) Heading(title string, closer Tool) {
	c.Describe(closer.ID+"-title", RoleText, title)
	closer.Icon, closer.Style = IconClose, Quiet
	c.Tool(paint.Rect{X: c.X + c.W - SmallButton, Y: c.Y - 1, W: SmallButton, H: SmallButton}, closer)
	for _, line := range c.Wrap(title, theme.Title, c.W-SmallButton) {
		c.Text(line, c.Row(theme.Title.Line()), theme.Title, paint.Left, c.Theme.Text)
	}
	c.Space(theme.Gap / 2)
}

// Section starts a part of a panel, under a rule.
func (c *Column) Section(title string) {
	c.Space(theme.Padding)
	c.Fill(c.Row(1), 0, c.Theme.Rule)
	c.Space(theme.Gap)
	c.Text(title, c.Row(theme.Small.Line()), theme.Small, paint.Left, c.Theme.Muted)
	c.Space(theme.Gap / 2)
}

// Buttons lays tools out two to a row, or one if there is only one or a label is long.
func (c *Column) Buttons(tools ...Tool) {
	columns := min(len(tools), 2)
	for _, t := range tools {
		if c.Width(t.Label, t.font())+theme.Gap > (c.W-ToolGap)/2 {
			columns = 1
		}
	}
	var row paint.Rect
	for i, t := range tools {
		if i%columns == 0 {
			if i > 0 {
				c.Space(ToolGap)
			}
			row = c.Row(theme.Control)
		}
		c.Tool(row.Tile(i%columns, columns, 1, ToolGap), t)
	}
}
