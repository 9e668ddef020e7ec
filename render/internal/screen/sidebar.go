package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/pool"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// panel is what the sidebar holds. Text always goes there, so none of it ever
// covers the pools.
type panel uint8

const (
	mainPanel panel = iota
	settingsPanel
	sharePanel
	openPanel
	keysPanel
	curvePanel
)

const sidebarScroll ui.ID = "sidebar"

func (s *Screen) togglePanel(p panel) {
	if s.panel == p {
		p = mainPanel
	}
	s.panel, s.link = p, ""
	s.ScrollToTop(sidebarScroll)
	if p != mainPanel && s.ByKeyboard() {
		s.focusNext = "close"
	}
}

func (s *Screen) sidebar() {
	r := s.layout.sidebar
	if r.Empty() {
		return
	}
	s.Fill(r, theme.Corner+2, s.Theme.Panel)
	if s.panel == mainPanel && s.f.Lesson != nil {
		s.lessonBar(r.CutBottom(theme.Control + 2*theme.Gap))
	}
	s.Scroll(r, sidebarScroll, theme.Padding, func(c *ui.Column) {
		switch {
		case s.panel == keysPanel:
			s.keysPanel(c)
		case s.panel == openPanel:
			s.openPanel(c)
		case len(s.f.Panes) == 0:
		case s.panel == settingsPanel:
			s.settingsPanel(c)
		case s.panel == sharePanel:
			s.sharePanel(c)
		case s.panel == curvePanel:
			s.curvePanel(c)
		case s.f.Census != nil:
			s.origin(c)
			s.censusPanel(c)
		default:
			s.mainPanel(c, r)
		}
	})
	if s.focusNext != "" && !s.Muted() {
		s.SetFocus(s.focusNext)
		s.focusNext = ""
	}
}

// heading starts a panel that can be closed.
func (s *Screen) heading(c *ui.Column, title string, closer ui.Button, act func()) {
	closer.Icon, closer.Style = ui.IconClose, ui.Quiet
	lines := s.Wrap(title, theme.Title, c.W-smallButton)
	s.use(paint.Rect{X: c.X + c.W - smallButton, Y: c.Y - 1, W: smallButton, H: smallButton}, tool{Button: closer, act: act})
	for _, line := range lines {
		s.Text(line, c.Row(theme.Title.Line()), theme.Title, paint.Left, s.Theme.Text)
	}
	c.Space(theme.Gap / 2)
}

func (s *Screen) panelHeading(c *ui.Column, title string) {
	s.heading(c, title, ui.Button{ID: "close", Hint: "Close " + title}, func() { s.togglePanel(s.panel) })
}

func (s *Screen) mainPanel(c *ui.Column, area paint.Rect) {
	const tallSidebar = 480
	f := s.f
	s.origin(c)
	switch {
	case f.Lesson != nil:
		s.lessonPanel(c, area)
	case f.Inspection == nil:
		c.Paragraphs(f.Title, theme.Title, s.Theme.Text)
		c.Space(theme.Gap / 2)
		c.Paragraphs(f.Description, theme.Body, s.Theme.Muted)
		s.Describe("about", ui.RoleText, f.Title+". "+f.Description)
		if len(f.Reference) > 0 {
			s.referenceEditor(c)
		}
		if f.HasTrace {
			s.curveButton(c)
		}
	}
	if f.Inspection != nil {
		if f.Lesson != nil {
			c.Section("Selected")
		}
		s.inspector(c, f.Inspection)
	}
	folded := s.layout.charts.Empty()
	if folded && (s.hasTable() || s.pointsAt("charts")) {
		s.foldedCharts(c)
		folded = false
	}
	// The narration's height changes with every step, so buttons go above it, unless that would push it out of view.
	if f.Lesson == nil && area.H >= tallSidebar {
		s.tryIt(c)
		s.lastStep(c)
	} else {
		s.lastStep(c)
		s.tryIt(c)
	}
	if view := s.pools[f.Active]; view.ShowsLine(s.scene(f.Active)) && !view.HasRoomyHub() && f.Lesson == nil {
		c.Space(theme.Gap / 2)
		view.DrawLine(s.UI, s.scene(f.Active), c.Row(pool.LineHeight-theme.Gap))
	}
	if folded {
		s.foldedCharts(c)
	}
	s.totals(c)
	s.rules(c)
}

// origin says where the frames come from, if not from this machine and this moment.
func (s *Screen) origin(c *ui.Column) {
	const dot = 4
	text, colour := "", s.Theme.Good
	switch remote := s.f.Remote; {
	case s.f.Tape != nil:
		text, colour = "Recording: "+usertext.Printable(s.f.Tape.Name), s.Theme.Accent
	case remote == nil:
		return
	case !remote.Connected:
		text, colour = "Not connected to "+remote.Host, s.Theme.Bad
	default:
		text = map[bool]string{true: "Steering ", false: "Watching "}[s.f.Steerable()] + remote.Host
		if remote.Viewers > 1 {
			text += fmt.Sprintf(" · %d viewers", remote.Viewers)
		}
	}
	row := c.Row(theme.Small.Line())
	s.Disc(paint.Point{row.CutLeft(2*dot+theme.Gap).X + dot, row.Centre().Y()}, dot, colour)
	s.Text(text, row, theme.Small, paint.Left, s.Theme.Text)
	s.Describe("origin", ui.RoleStatus, text)
	c.Space(theme.Gap)
}

// foldedCharts shows here what the stage had no room for.
func (s *Screen) foldedCharts(c *ui.Column) {
	const charts = 3
	c.Space(theme.Gap)
	wide := func(height float64) paint.Rect { return c.Row(height).Inset(-theme.Gap, 0) }
	if s.hasTable() {
		for i := range s.f.Panes {
			s.table(i, wide(s.tableHeight()))
		}
		return
	}
	for slot := range charts {
		s.chart(slot, wide(chartHeight), s.Theme.Panel)
	}
}

func (s *Screen) lastStep(c *ui.Column) {
	if s.f.Live || s.f.Tape != nil {
		return
	}
	c.Section("Last step")
	if !s.still() || s.f.Panes[s.f.Active].Narration == "" {
		c.Paragraphs("Pause and step, to have each access explained.", theme.Body, s.Theme.Muted)
		return
	}
	var spoken string
	for i, p := range s.f.Panes {
		text := p.Narration
		if s.f.Offset > 0 && i != s.f.Active {
			continue
		}
		if len(s.f.Panes) > 1 {
			const indent = 16
			c.Space(float64(min(len(spoken), theme.Gap/2)))
			s.Text(paneName(i), paint.Rect{X: c.X, Y: c.Y, W: indent, H: theme.Body.Line()}, theme.Strong, paint.Left, s.Theme.Series[i])
			inner := ui.Column{UI: s.UI, X: c.X + indent, Y: c.Y, W: c.W - indent}
			inner.Paragraphs(text, theme.Body, s.Theme.Text)
			c.Y, text = inner.Y, p.Policy+": "+text+" "
		} else {
			c.Paragraphs(text, theme.Body, s.Theme.Text)
		}
		spoken += text
	}
	s.Describe("narration", ui.RoleStatus, spoken)
}

func (s *Screen) tryIt(c *ui.Column) {
	const moreBackends = 8
	if len(s.f.Reference) > 0 || s.f.HasTrace || !s.f.Steerable() || s.f.Basis == "" && !s.f.InTurns {
		return
	}
	c.Section("Try it")
	stall := ui.Button{ID: "stall", Label: "Stall the bgwriter", Disabled: !slices.ContainsFunc(s.f.Panes, func(p *frame.Pane) bool { return p.Lead.On })}
	if s.f.Stalled {
		stall.Label, stall.Style = "Resume it", ui.Accent
	}
	kind := c.Buttons(ui.Button{ID: "scan", Label: "Start a big scan"}, stall, ui.Button{ID: "vacuum", Label: "Start a vacuum"},
		ui.Button{ID: "backends", Label: "Add 8 backends"})
	if kind == "stall" && s.f.Stalled {
		kind = "resume"
	}
	if kind != "" {
		s.send(frame.Command{Do: frame.Intervene, Name: string(kind), N: moreBackends})
	}
}

// figures is a table of the panes' totals.
func (s *Screen) figures(c *ui.Column) {
	const labelWidth = 92
	panes := s.f.Panes
	font := theme.Small
	if len(panes) > 2 {
		font = theme.Tiny
	}
	row := func(label string, cell func(i int) (string, paint.Colour)) {
		r := c.Row(theme.Body.Line())
		s.Text(label, r.CutLeft(labelWidth), theme.Small, paint.Left, s.Theme.Muted)
		for i := range panes {
			text, colour := cell(i)
			s.Text(text, r.Tile(i, len(panes), 1, 0), font, paint.Right, colour)
		}
	}
	if len(panes) > 1 {
		row("", func(i int) (string, paint.Colour) { return paneName(i), s.Theme.Series[i] })
	}
	for n, figure := range panes[0].Totals {
		if n > 0 && !slices.ContainsFunc(panes, func(p *frame.Pane) bool { return p.Totals[n].Value != frame.None }) {
			continue
		}
		row(figure.Label, func(i int) (string, paint.Colour) { return panes[i].Totals[n].Value, s.Theme.Text })
	}

}

func (s *Screen) totals(c *ui.Column) {
	c.Section(map[bool]string{true: "Since the warm-up", false: "So far"}[s.f.Warmup > 0])
	s.figures(c)
	c.Space(theme.Gap)
	note := "Times are modelled. Counts are exact."
	switch {
	case s.f.Live:
		note = "Times are measured. " + s.f.Placed
	case s.f.Basis == "" && !s.f.InTurns:
		note = "The race follows its schedule, with no clock."
	case s.f.InTurns:
		note = "All panes run one fixed sequence, with no clock."
	}
	c.Paragraphs(note, theme.Small, s.Theme.Muted)
	if len(s.f.Reference) == 0 && s.f.Inspection == nil && s.f.Tape == nil {
		c.Space(theme.Gap)
		if s.Button(c.Row(theme.Control), ui.Button{ID: "backend", Label: "Inspect a backend"}) {
			s.send(frame.Command{Do: frame.SelectBackend})
		}
	}
}

func (s *Screen) rules(c *ui.Column) {
	for i, p := range s.f.Panes {
		c.Section("The rules of " + p.Policy)
		text := strings.ToUpper(p.Summary[:1]) + p.Summary[1:] + ". " + p.Rules
		c.Paragraphs(text, theme.Small, s.Theme.Muted)
		s.Describe(ui.ID("rules"+paneName(i)), ui.RoleText, p.Policy+": "+text)
	}
}
