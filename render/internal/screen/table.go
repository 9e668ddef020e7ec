package screen

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	tableRow     = 21
	largestTable = 32
)

func (s *Screen) hasTable() bool {
	return len(s.f.Reference) > 0 && len(s.f.Panes) > 0 && len(s.f.Panes[0].Cells) <= largestTable
}

func (s *Screen) tableHeight() float64 {
	return float64(len(s.f.Panes[0].Cells)+3)*tableRow + 2*theme.Gap
}

// table is the classic one: a column for each access and a row for each frame.
// The accesses to come are shown, but not what they will do.
func (s *Screen) table(i int, r paint.Rect) {
	const gutter, narrowest, widest = 54, 21, 46
	p, t := s.f.Panes[i], s.Theme
	s.Fill(r, theme.Corner+2, t.Panel)
	r = r.Inset(theme.Gap, theme.Gap)
	labels := r.CutLeft(gutter)

	accesses := make([]string, max(len(s.f.Reference), len(p.Columns)))
	width := float64(narrowest)
	for n := range accesses {
		if n < len(p.Columns) {
			accesses[n] = p.Columns[n].Access
		} else if ahead := n - len(accesses) + len(s.f.Reference); ahead >= 0 {
			accesses[n] = s.f.Reference[ahead][strings.LastIndexByte(s.f.Reference[ahead], ' ')+1:]
		}
		width = max(width, s.Width(accesses[n], theme.Small)+theme.Gap/2)
	}
	width = max(width, min(r.W/float64(len(accesses)), widest))
	shown := max(int(r.W/width+0.01), 1)
	first := max(min(len(p.Columns)-shown*2/3, len(accesses)-shown), 0)

	heading := "request"
	if len(s.f.Panes) > 1 {
		if heading = paneName(i) + " " + p.Policy; s.Width(heading, theme.Tiny) > gutter-2 {
			heading = "pane " + paneName(i)
		}
	}
	s.Text(heading, labels.CutTop(tableRow), paint.Font{Size: theme.Tiny.Size, Bold: true}, paint.Left, t.Text)
	for n := range p.Cells {
		s.Text(fmt.Sprint(p.Unit, " ", n), labels.CutTop(tableRow), theme.Tiny, paint.Left, t.Muted)
	}
	s.Text("miss", labels.CutTop(tableRow), theme.Tiny, paint.Left, t.Muted)
	s.Text("victim", labels.CutTop(tableRow), theme.Tiny, paint.Left, t.Muted)

	for n := first; n < min(first+shown, len(accesses)); n++ {
		column, ink := r.CutLeft(width), t.Muted
		if n == len(p.Columns)-1 {
			s.Stroke(column.Inset(0, -2), 4, 1.5, t.Text)
		}
		if n < len(p.Columns) {
			ink = t.Text
		}
		s.Text(accesses[n], column.CutTop(tableRow), paint.Font{Size: theme.Small.Size, Bold: true}, paint.Middle, ink)
		if n < len(p.Columns) {
			s.tableColumn(&p.Columns[n], column)
		}
	}
	s.Describe(ui.ID("table"+paneName(i)), ui.RoleText, s.tableInWords(p))
}

func (s *Screen) tableColumn(c *frame.Column, r paint.Rect) {
	t := s.Theme
	for n := range c.Frames {
		cell, fill := r.CutTop(tableRow).Inset(1.5, 1), t.Control
		switch {
		case !c.Frames[n].Is(frame.Used):
			fill = t.Control.Fade(0.35)
		case n == int(c.Touched) && c.Hit:
			s.Stroke(cell.Inset(-0.5, -0.5), 3, 1.5, t.Good)
			fill = paint.Colour{}
		case n == int(c.Touched):
			fill = t.Accent
		}
		ink := t.Text
		if s.Fill(cell, 3, fill); fill == t.Accent {
			ink = t.OnAccent
		}
		s.Text(c.Frames[n].Token(s.f.Names), cell.Inset(-1.5, 0), theme.Small, paint.Middle, ink)
	}
	switch result := r.CutTop(tableRow); {
	case c.Touched < 0:
		s.Text("err", result, theme.Tiny, paint.Middle, t.Bad)
	case c.Hit:
		s.Text("hit", result, theme.Tiny, paint.Middle, t.Good)
	default:
		s.Disc(result.Centre(), 3.5, t.Accent)
	}
	s.Text(c.Victim, r.CutTop(tableRow), theme.Small, paint.Middle, t.Muted)
}

func (s *Screen) tableInWords(p *frame.Pane) string {
	const last = 12
	words := []string{"Table for " + p.Policy + ":"}
	for _, c := range p.Columns[max(len(p.Columns)-last, 0):] {
		if words = append(words, c.Access, c.Result()); c.Victim != "" {
			words = append(words, "evicting", c.Victim)
		}
		words[len(words)-1] += ";"
	}
	return strings.Join(words, " ")
}
