package screen

import (
	"fmt"

	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

const (
	chipHeight = 26
	chipGap    = 3
	listHeight = 17 + chipHeight + 14 // a heading, the chips, and their marks
)

// listsHeight is the same for all panes, so that their pools line up.
func listsHeight(lists int) float64 {
	if lists > 2 {
		return float64(lists) * (listHeight - 10)
	}
	return float64(lists)*listHeight + theme.Gap
}

// lists draws a textbook policy's own queues, with the next to leave on the left.
func (s *Screen) lists(p *frame.Pane, r paint.Rect) {
	if r.Empty() {
		return
	}
	s.Fill(r, theme.Corner, s.Theme.Panel)
	r = r.Inset(theme.Gap, theme.Gap/2)
	for i, list := range p.Structure.Lists {
		row := r.CutTop(min(r.H/float64(len(p.Structure.Lists)-i), listHeight))
		heading := row.CutTop(min(theme.Small.Line(), row.H*0.42))
		if note := p.Structure.Note; i == 0 && note != "" {
			s.Text(note, heading.CutRight(s.Width(note, theme.Small)+theme.Gap), theme.Small, paint.Right, s.Theme.Accent)
		}
		s.listHeading(&list, heading, i == 0 && p.Structure.Note != "")
		s.chips(p, &list, row)
	}
}

func (s *Screen) listHeading(list *textbook.List, r paint.Rect, noted bool) {
	bold := paint.Font{Size: theme.Small.Size, Bold: true}
	s.Text(list.Name, r.CutLeft(s.Width(list.Name, bold)+theme.Gap), bold, paint.Left, s.Theme.Text)
	size := number.Count(int64(list.Length))
	if list.Target >= 0 && !noted {
		size += ", target " + number.Count(int64(list.Target))
	}
	for _, text := range []string{size + " · " + list.Order, list.Order, size} {
		if s.Width(text, theme.Tiny) <= r.W {
			s.Text(text, r, theme.Tiny, paint.Left, s.Theme.Muted)
			return
		}
	}
}

func (s *Screen) chips(p *frame.Pane, list *textbook.List, r paint.Rect) {
	const narrowest, marksBelow = 28, chipHeight + 10
	width, below := float64(narrowest), r.H >= marksBelow
	label := func(item *textbook.Item) (name, mark string) {
		name, mark = s.f.Names.Label(item.Page), item.Mark
		if !below && mark != "" {
			name, mark = name+" ("+mark+")", ""
		}
		return name, mark
	}
	for i := range list.Items {
		name, mark := label(&list.Items[i])
		width = max(width, s.Width(name, theme.Small)+theme.Gap, s.Width(mark+" "+list.Items[i].Hands, theme.Tiny))
	}
	chips := r.CutTop(min(chipHeight, r.H-2))
	if list.Target >= 0 && list.Target*(width+chipGap) < chips.W {
		x := chips.X + list.Target*(width+chipGap) - chipGap/2.
		defer s.Line(paint.Point{x, chips.Y - 1}, paint.Point{x, chips.Bottom() + 1}, 2, s.Theme.Accent)
	}
	if list.Length == 0 {
		s.Text("empty", chips.Inset(theme.Gap, 0), theme.Small, paint.Left, s.Theme.Muted.Fade(0.7))
	}

	for i := 0; i < list.Length; i++ {
		more := fmt.Sprint("+", number.Count(int64(list.Length-i)))
		if i == len(list.Items) || chips.W < width || i < list.Length-1 && chips.W < width+chipGap+s.Width(more, theme.Tiny) {
			s.Text(more, chips, theme.Tiny, paint.Left, s.Theme.Muted)
			return
		}
		item, chip := &list.Items[i], chips.CutLeft(width)
		chips.CutLeft(chipGap)
		name, mark := label(item)
		ink := s.Theme.Muted
		if item.Frame < 0 {
			s.Stroke(chip, theme.Corner, 1, ink) // a ghost has no frame, and so no fill
		} else {
			fill := s.Theme.Shade(p.Shades[p.Cells[item.Frame]&frame.CellShade])
			s.Fill(chip, theme.Corner, fill)
			ink = theme.Ink(fill)
		}
		s.Text(name, chip, paint.Font{Size: theme.Small.Size, Bold: true}, paint.Middle, ink)
		markInk := s.Theme.Muted
		if item.Hands != "" {
			s.Stroke(chip.Inset(-1, -1), theme.Corner+1, 2, s.Theme.Hand)
			mark, markInk = mark+" "+item.Hands, s.Theme.Text
		}
		if below {
			s.Text(mark, paint.Rect{X: chip.X - 1, Y: chip.Bottom() + 1, W: chip.W + 2, H: theme.Tiny.Line()}, theme.Tiny, paint.Middle, markInk)
		}
	}
}
