package screen

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func (s *Screen) inspector(c *ui.Column, in *frame.Inspection) {
	const labelWidth = 66
	p, title := s.f.Panes[s.f.Active], in.Title
	if len(s.f.Panes) > 1 {
		title += " in " + paneName(s.f.Active)
	}
	s.heading(c, title, ui.Button{ID: "deselect", Hint: "Close the inspector"}, s.sending(frame.Command{Do: frame.SelectBuffer, N: -1}))
	c.Paragraphs(in.Subtitle, theme.Body, s.Theme.Muted)
	spoken := []string{title, in.Subtitle}

	if b := in.Buffer; b != nil && b.Is(frame.Used) {
		c.Space(theme.Gap / 2)
		row, level := c.Row(smallButton), p.Levels[b.Level]
		fill := s.Theme.Control
		if s.f.Colouring == frame.ByState {
			fill = s.Theme.Shade(p.Shades[b.Level+1])
		}
		chip := row.CutLeft(s.Width(level, theme.Strong) + 2*theme.Gap)
		s.Fill(chip, theme.Corner, fill)
		s.Text(level, chip, theme.Strong, paint.Middle, theme.Ink(fill))
		s.Text(condition(b), row.Inset(theme.Gap, 0), theme.Body, paint.Left, s.Theme.Text)
		spoken = append(spoken, level, condition(b))
	}
	c.Space(theme.Gap / 2)
	for _, fact := range in.Facts {
		s.pair(c, fact.Label, fact.Value, labelWidth)
	}
	if in.HasWord {
		s.stateWord(c, p, uint64(in.Buffer.Word))
	}
	if s.still() {
		s.Describe("inspector", ui.RoleStatus, strings.Join(spoken, ". "))
	}
	c.Space(theme.Gap)
	s.inspectorButtons(c, in, len(p.Backends))

	if len(in.Life) > 0 {
		c.Section("Its recent life, by step")
	}
	for _, e := range in.Life {
		s.pair(c, number.Count(e.Step), e.Text, labelWidth)
	}
}

func (s *Screen) pair(c *ui.Column, label, value string, labelWidth float64) {
	s.Text(label, paint.Rect{X: c.X, Y: c.Y, W: labelWidth, H: theme.Small.Line()}, theme.Small, paint.Left, s.Theme.Muted)
	inner := ui.Column{UI: s.UI, X: c.X + labelWidth, Y: c.Y, W: c.W - labelWidth}
	inner.Paragraphs(value, theme.Small, s.Theme.Text)
	c.Y = inner.Y + 1
}

func (s *Screen) inspectorButtons(c *ui.Column, in *frame.Inspection, backends int) {
	if in.Buffer == nil {
		pressed := c.Buttons(ui.Button{ID: "previous-backend", Label: "Previous"}, ui.Button{ID: "next-backend", Label: "Next backend"})
		if by := map[ui.ID]int{"previous-backend": backends - 1, "next-backend": 1}[pressed]; pressed != "" {
			s.send(frame.Command{Do: frame.SelectBackend, N: int64((in.Selection.Index + by) % backends)})
		}
		return
	}
	if !s.f.Steerable() {
		return
	}
	empty := !in.Buffer.Is(frame.Used)
	pin := ui.Button{ID: "pin", Label: "Pin this page", Disabled: empty}
	if in.Pinned {
		pin.Label = "Unpin it"
	}
	kind := c.Buttons(pin, ui.Button{ID: "touch", Label: "Touch it", Disabled: empty})
	if kind == "pin" && in.Pinned {
		kind = "unpin"
	}
	if kind != "" {
		s.send(frame.Command{Do: frame.Intervene, Name: string(kind)})
	}
}

// field is a run of bits in the state word.
type field struct {
	name      string
	high, low int
}

var wordFields = [2][]field{
	{{"", 63, 54}, {"content lock", 53, 32}},
	{{"flags", 31, 22}, {"usage", 21, 18}, {"pin count", 17, 0}},
}

var bitNames = map[int]string{
	22: "LOCKED", 23: "DIRTY", 24: "VALID", 25: "TAG_VALID", 26: "IO_IN_PROGRESS", 27: "IO_ERROR",
	30: "CHECKPOINT_NEEDED", 31: "PERMANENT", 52: "share-exclusive lock", 53: "exclusive lock",
}

// stateWord shows all 64 bits, the highest first, and names the flags that are set.
func (s *Screen) stateWord(c *ui.Column, p *frame.Pane, word uint64) {
	const bitsPerRow, rowHeight = 32, 15
	c.Space(theme.Gap / 2)
	caption := c.Row(theme.Small.Line())
	s.Text("state word", caption, theme.Small, paint.Left, s.Theme.Muted)
	s.Text(fmt.Sprintf("0x%016x", word), caption, theme.Small, paint.Right, s.Theme.Text)
	c.Space(2)

	var set []string
	for _, fields := range wordFields {
		row, names := c.Row(rowHeight), c.Row(theme.Tiny.Line()+2)
		cell := func(bit int) paint.Rect { return row.Tile(bitsPerRow-1-bit%bitsPerRow, bitsPerRow, 1, 1) }
		for n, f := range fields {
			for bit := f.high; bit >= f.low; bit-- {
				fill := []paint.Colour{s.Theme.Control, s.Theme.Hover}[n%2]
				if word>>bit&1 != 0 {
					if fill = s.Theme.Text; bitNames[bit] != "" {
						set = append(set, bitNames[bit])
					}
				}
				s.Fill(cell(bit), 1.5, fill)
			}
			if f.name == "usage" && p.Levels[0] == "COOL" {
				f.name = "ref, HOT"
			}
			s.TextAt(f.name, paint.Point{(cell(f.high).X + cell(f.low).Right()) / 2, names.Centre().Y()}, theme.Tiny, paint.Middle, s.Theme.Muted)
		}
	}
	c.Paragraphs(strings.Join(set, ", "), theme.Tiny, s.Theme.Text)
}
