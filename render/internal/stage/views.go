package stage

import (
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// paneView is a view that has a picture for each pane.
type paneView struct {
	least paint.Point // the smallest tile in which it can be read
	shape float64     // the width over the height that suits it best

	// draw is given a pane's picture, and what is left of its header's row.
	draw func(pane int, r, spare paint.Rect)
}

// grid is the columns and rows whose tiles hold the largest picture of the view's shape.
func (v paneView) grid(r paint.Rect, panes int) (columns, rows int) {
	best := -1.
	for c := 1; c <= panes; c++ {
		n := (panes + c - 1) / c
		if height := min(r.W/float64(c)/v.shape, r.H/float64(n)); height > best {
			best, columns, rows = height, c, n
		}
	}
	return columns, rows
}

// drawView draws every pane if each can be read, and otherwise one at a time.
func (p *Pools) drawView(r paint.Rect, v paneView) {
	count := len(p.Frame.Panes)
	columns, rows := v.grid(r, count)
	if tile := r.Tile(0, columns, rows, theme.Padding); count > 1 && (tile.W < v.least.X() || tile.H < v.least.Y()) {
		p.drawChips(&r)
		v.draw(p.shown, r, paint.Rect{})
		return
	}
	for i := range count {
		tile := r.Tile(i, columns, rows, theme.Padding)
		row := tile.CutTop(theme.Control)
		tile.CutTop(theme.Gap * 0.75)
		v.draw(i, tile, p.header(i).controls(row))
	}
}

func (p *Pools) anyPane(has func(*frame.Pane) bool) bool {
	return slices.ContainsFunc(p.Frame.Panes, has)
}

// drawAbsence stands in for the picture of a pane that has none.
func (p *Pools) drawAbsence(r paint.Rect, id ui.ID, why string) {
	p.Fill(r, theme.Corner, p.Theme.Panel)
	lines := p.Wrap(why, theme.Body, r.W-2*theme.Padding)
	block := paint.Around(r.Centre(), r.W, float64(len(lines))*theme.Body.Line())
	for _, line := range lines {
		p.Text(line, block.CutTop(theme.Body.Line()), theme.Body, paint.Middle, p.Theme.Muted)
	}
	p.Describe(id, ui.RoleText, why)
}

// drawNote writes in what is left of a header's row the first wording that fits.
func (p *Pools) drawNote(spare paint.Rect, colour paint.Colour, wordings ...string) {
	spare = spare.Inset(theme.Gap/2, 0)
	p.Text(p.FirstFitting(theme.Small, spare.W, wordings...), spare, theme.Small, paint.Right, colour)
}

// cutKeys draws a legend of its own at the foot of a view, unless that would leave it less than some height.
func (p *Pools) cutKeys(r *paint.Rect, keys []key, least float64) {
	l := legend{Context: p.Context, own: keys}
	if height := l.height(r.W); len(keys) > 0 && r.H-height >= least {
		l.draw(r.CutBottom(height))
		r.CutBottom(theme.Gap / 2)
	}
}
