package sidebar

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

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
func stateWord(c *ui.Column, p *frame.Pane, word uint64) {
	const bitsPerRow, rowHeight = 32, 15
	c.Space(theme.Gap / 2)
	caption := c.Row(theme.Small.Line())
	c.Text("state word", caption, theme.Small, paint.Left, c.Theme.Muted)
	c.Text(fmt.Sprintf("0x%016x", word), caption, theme.Small, paint.Right, c.Theme.Text)
	c.Space(2)

	var set []string
	for _, fields := range wordFields {
		row, names := c.Row(rowHeight), c.Row(theme.Tiny.Line()+2)
		cell := func(bit int) paint.Rect { return row.Tile(bitsPerRow-1-bit%bitsPerRow, bitsPerRow, 1, 1) }
		for n, f := range fields {
			for bit := f.high; bit >= f.low; bit-- {
				fill := []paint.Colour{c.Theme.Control, c.Theme.Hover}[n%2]
				if word>>bit&1 != 0 {
					fill = c.Theme.Text
					if bitNames[bit] != "" {
						set = append(set, bitNames[bit])
					}
				}
				c.Fill(cell(bit), 1.5, fill)
			}
			if f.name == "usage" && p.Levels[0] == "COOL" {
				f.name = "ref, HOT"
			}
			middle := paint.Point{(cell(f.high).X + cell(f.low).Right()) / 2, names.Centre().Y()}
			c.TextAt(f.name, middle, theme.Tiny, paint.Middle, c.Theme.Muted)
		}
	}
	c.Paragraphs(strings.Join(set, ", "), theme.Tiny, c.Theme.Text)
}
