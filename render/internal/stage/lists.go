package stage

import (
	"fmt"

	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/part"
	"github.com/coolclock/coolclock/render/internal/theme"
)

const (
	chipHeight = 26
	chipGap    = 3
	listHeight = 17 + chipHeight + 14 // a heading, the chips, and their marks
)

// listsHeight is the same for all panes, so that their pools line up.
func listsHeight(panes ...*frame.Pane) float64 {
	most := 0
	for _, p := range panes {
		most = max(most, listCount(p))
	}
	switch {
	case most == 0:
		return 0
	case most > 2:
		return float64(most) * (listHeight - 10)
	default:
		return float64(most)*listHeight + theme.Gap
	}
}

// lists draws what a policy keeps beside its pool.
type lists struct{ *part.Context }

// listCount is how many lists a pane draws.
func listCount(p *frame.Pane) int {
	switch {
	case p.Probation != nil:
		return probationRows
	case p.Structure != nil:
		return len(p.Structure.Lists)
	default:
		return 0
	}
}

func (l lists) draw(p *frame.Pane, r paint.Rect) {
	if r.Empty() {
		return
	}
	l.Fill(r, theme.Corner, l.Theme.Panel)
	inside := r.Inset(theme.Gap, theme.Gap/2)
	if p.Probation != nil {
		l.probation(p, inside)
	} else {
		l.queues(p, inside)
	}
	l.PointAt("lists", r)
}

// queues draws a textbook policy's own queues, with the next to leave on the left.
func (l lists) queues(p *frame.Pane, r paint.Rect) {
	for i, list := range p.Structure.Lists {
		row := r.CutTop(min(r.H/float64(len(p.Structure.Lists)-i), listHeight))
		heading := row.CutTop(min(theme.Small.Line(), row.H*0.42))
		if note := p.Structure.Note; i == 0 && note != "" {
			l.Text(note, heading.CutRight(l.Width(note, theme.Small)+theme.Gap), theme.Small, paint.Right, l.Theme.Accent)
		}
		l.listHeading(&list, heading, i == 0 && p.Structure.Note != "")
		l.chips(p, &list, row)
	}
}

func (l lists) listHeading(list *textbook.List, r paint.Rect, noted bool) {
	bold := paint.Font{Size: theme.Small.Size, Bold: true}
	l.Text(list.Name, r.CutLeft(l.Width(list.Name, bold)+theme.Gap), bold, paint.Left, l.Theme.Text)
	size := number.Count(int64(list.Length))
	if list.Target >= 0 && !noted {
		size += ", target " + number.Count(int64(list.Target))
	}
	for _, text := range []string{size + " · " + list.Order, list.Order, size} {
		if l.Width(text, theme.Tiny) <= r.W {
			l.Text(text, r, theme.Tiny, paint.Left, l.Theme.Muted)
			return
		}
	}
}

func (l lists) chips(p *frame.Pane, list *textbook.List, r paint.Rect) {
	const narrowest, marksBelow = 28, chipHeight + 10
	width, below := float64(narrowest), r.H >= marksBelow
	label := func(item *textbook.Item) (name, mark string) {
		name, mark = l.Frame.Names.Label(item.Page), item.Mark
		if !below && mark != "" {
			name, mark = name+" ("+mark+")", ""
		}
		return name, mark
	}
	for i := range list.Items {
		name, mark := label(&list.Items[i])
		width = max(width, l.Width(name, theme.Small)+theme.Gap, l.Width(mark+" "+list.Items[i].Hands, theme.Tiny))
	}
	chips := r.CutTop(min(chipHeight, r.H-2))
	if list.Target >= 0 && list.Target*(width+chipGap) < chips.W {
		x := chips.X + list.Target*(width+chipGap) - chipGap/2.
		defer l.Line(paint.Point{x, chips.Y - 1}, paint.Point{x, chips.Bottom() + 1}, 2, l.Theme.Accent)
	}
	if list.Length == 0 {
		l.Text("empty", chips.Inset(theme.Gap, 0), theme.Small, paint.Left, l.Theme.Muted.Fade(0.7))
	}

	for i := 0; i < list.Length; i++ {
		more := fmt.Sprint("+", number.Count(int64(list.Length-i)))
		if i == len(list.Items) || chips.W < width || i < list.Length-1 && chips.W < width+chipGap+l.Width(more, theme.Tiny) {
			l.Text(more, chips, theme.Tiny, paint.Left, l.Theme.Muted)
			return
		}
		item, chip := &list.Items[i], chips.CutLeft(width)
		chips.CutLeft(chipGap)
		name, mark := label(item)
		ink := l.Theme.Muted
		if item.Frame < 0 {
			l.Stroke(chip, theme.Corner, 1, ink) // a ghost has no frame, and so no fill
		} else {
			fill := l.Theme.Shade(p.Shades[p.Cells[item.Frame]&frame.CellShade])
			l.Fill(chip, theme.Corner, fill)
			ink = theme.Ink(fill)
		}
		l.Text(name, chip, paint.Font{Size: theme.Small.Size, Bold: true}, paint.Middle, ink)
		markInk := l.Theme.Muted
		if item.Hands != "" {
			l.Stroke(chip.Inset(-1, -1), theme.Corner+1, 2, l.Theme.Hand)
			mark, markInk = mark+" "+item.Hands, l.Theme.Text
		}
		if below {
			l.Text(mark, paint.Rect{X: chip.X - 1, Y: chip.Bottom() + 1, W: chip.W + 2, H: theme.Tiny.Line()}, theme.Tiny, paint.Middle, markInk)
		}
	}
}
