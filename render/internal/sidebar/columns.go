package sidebar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/part"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// role is what a column of a trace is for.
type role struct {
	label, detail string
	flag          string // that takes the column's number
	more          string // other flags that it needs
	value         string // for --where
}

// isPosition is true of a key that is cut into pages.
func (r role) isPosition() bool { return r.flag == "key" && r.more != "" }

// excludes reports whether two columns cannot have these roles at once.
func (r role) excludes(other role) bool {
	return r.isPosition() && other.isPosition() || r.flag == other.flag && r.flag != "key" && r.flag != "where"
}

var roles = []role{
	{},
	{label: "Page", detail: "Its name or number, or a part of that, such as a volume", flag: "key"},
	{label: "Offset", detail: "In bytes", flag: "key", more: "--split 1"},
	{label: "Sector", detail: "Of 512 bytes", flag: "key", more: "--split 512"},
	{label: "Hex address", flag: "key", more: "--split 1 --hex"},
	{label: "Read or write", flag: "op"},
	{label: "Length, bytes", flag: "size"},
	{label: "Length, sectors", flag: "size", more: "--size-unit 512"},
	{label: "Repeats", detail: "How many times the row is played", flag: "count"},
}

const unusedLabel = "Not used"

// columnsPanel has the user say what the columns of a table are. It makes the flags that viz replay would take.
type columnsPanel struct {
	*part.Context

	table    *frame.Columns // that the choices are for
	closed   bool
	chosen   []role
	pageSize string
}

// isWanted reports whether a table is waiting. A new one starts with no choices.
func (p *columnsPanel) isWanted() bool {
	if table := p.Frame.Columns; table != nil && table != p.table {
		*p = columnsPanel{Context: p.Context, table: table, chosen: make([]role, len(table.Header)), pageSize: "8kB"}
	}
	return p.Frame.Columns != nil && !p.closed
}

func (p *columnsPanel) draw(c *ui.Column) {
	const mostColumns = 40
	heading(c, "Pick the columns", func() { p.closed = true })
	c.Note("Which column of " + p.table.File + " names the page? If a volume or a file is part of its name, pick that too.")
	for i := range p.chosen[:min(len(p.chosen), mostColumns)] {
		p.drawColumn(c, i)
	}
	c.Space(theme.Padding)
	if slices.ContainsFunc(p.chosen, role.isPosition) {
		c.Buttons(ui.Tool{Button: ui.Button{ID: "page-size", Label: "Pages of " + p.pageSize}, Items: p.pageSizes})
		c.Space(ui.ToolGap)
	}
	play := ui.Button{ID: "read-columns", Label: "Play the trace", Style: ui.Accent, WhyNot: p.lack()}
	c.Buttons(ui.Tool{Button: play, Act: func() { p.Send(frame.Command{Do: frame.Reread, Text: p.flags()}) }})
	if p.lack() == "" {
		c.Space(theme.Gap)
		c.Note("For viz replay: " + p.flags())
	}
}

func (p *columnsPanel) drawColumn(c *ui.Column, i int) {
	const buttonWidth = 132
	name := oneLine(cmp.Or(p.table.Header[i], fmt.Sprint("Column ", i+1)))
	samples := oneLine(strings.Join(p.samples(i), "  "))
	label := cmp.Or(p.chosen[i].label, unusedLabel)
	button := ui.Button{ID: ui.ID(fmt.Sprint("column-", i+1)), Label: label, Name: name + ", with " + samples + ": " + label}
	if p.chosen[i].flag != "" {
		button.Style = ui.Inviting
	}
	c.Space(theme.Gap)
	row := c.Row(max(theme.Control, theme.Body.Line()+theme.Small.Line()))
	place := row.CutRight(buttonWidth)
	p.Tool(place.Inset(0, (place.H-theme.Control)/2), ui.Tool{Button: button, Items: func() []ui.Item { return p.rolesOf(i) }})
	row.CutRight(theme.Gap)
	p.Text(name, row.CutTop(theme.Body.Line()), theme.Body, paint.Left, p.Theme.Text)
	p.Text(samples, row, theme.Small, paint.Left, p.Theme.Muted)
}

func oneLine(text string) string {
	return usertext.Printable(strings.ReplaceAll(usertext.Shorten(text), "\n", " "))
}

func (p *columnsPanel) samples(column int) (values []string) {
	for _, row := range p.table.Rows {
		values = append(values, row[column])
	}
	return values
}

// rolesOf also offers to play only the rows with one value, in a column whose values repeat.
func (p *columnsPanel) rolesOf(column int) (items []ui.Item) {
	offered := slices.Clone(roles)
	if values := slices.Compact(slices.Sorted(slices.Values(p.samples(column)))); len(values) < len(p.table.Rows) {
		for _, value := range values {
			if len(strings.Fields(value)) == 1 {
				offered = append(offered, role{label: "Only " + oneLine(value), detail: "Leave out the other rows", flag: "where", value: value})
			}
		}
	}
	for _, r := range offered {
		choose := func() { p.choose(column, r) }
		items = append(items, ui.Item{Label: cmp.Or(r.label, unusedLabel), Detail: r.detail, Checked: r == p.chosen[column], Choose: choose})
	}
	return items
}

func (p *columnsPanel) choose(column int, r role) {
	for i, other := range p.chosen {
		if r.excludes(other) {
			p.chosen[i] = role{}
		}
	}
	p.chosen[column] = r
}

func (p *columnsPanel) pageSizes() (items []ui.Item) {
	for _, size := range []string{"512B", "4kB", "8kB", "16kB", "64kB"} {
		items = append(items, ui.Item{Label: size, Checked: size == p.pageSize, Choose: func() { p.pageSize = size }})
	}
	return items
}

func (p *columnsPanel) has(flag string) bool {
	return slices.ContainsFunc(p.chosen, func(r role) bool { return r.flag == flag })
}

// lack says why the choices are not yet enough.
func (p *columnsPanel) lack() string {
	hasIdleLength := p.has("size") && !slices.ContainsFunc(p.chosen, role.isPosition)
	return cmp.Or(ui.Because(!p.has("key"), "Pick the column that names the page"),
		ui.Because(hasIdleLength, "A length needs an offset, a sector or an address"))
}

// flags leaves nothing to be found by its name, so that a column is used only if it is shown as used.
func (p *columnsPanel) flags() string {
	var key, position, flags []string
	for i, r := range p.chosen {
		number := fmt.Sprint(i + 1)
		switch {
		case r.isPosition():
			position = []string{number} // It goes last in the key.
			flags = append(flags, r.more, "--page-size", p.pageSize)
		case r.flag == "key":
			key = append(key, number)
		case r.flag == "where":
			flags = append(flags, "--where", number+"="+r.value)
		case r.flag != "":
			flags = append(flags, "--"+r.flag, number, r.more)
		}
	}
	isNamed := strings.Join(p.table.Header, "") != ""
	for _, flag := range []string{"op", "count"} {
		if isNamed && !p.has(flag) {
			flags = append(flags, "--"+flag, "none")
		}
	}
	if position != nil && !p.has("size") {
		flags = append(flags, "--size none")
	}
	all := slices.Concat([]string{p.table.Flags, "--key", strings.Join(append(key, position...), ",")}, flags)
	return strings.Join(slices.DeleteFunc(all, func(word string) bool { return word == "" }), " ")
}
