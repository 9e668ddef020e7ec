package screen

import (
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	buttonGap   = 6
	firstLesson = "tour"
)

// tool is a button of a bar, with either a menu or an action.
type tool struct {
	ui.Button
	items func() []ui.Item
	act   func()
}

// use draws a tool.
func (s *Screen) use(r paint.Rect, t tool) {
	switch t.Opens = t.items != nil && t.Label != ""; {
	case !s.Button(r, t.Button):
	case t.items != nil:
		s.menu.Open(t.ID, r, t.items())
	default:
		t.act()
	}
}

func (s *Screen) toolWidth(t tool) float64 {
	t.Opens = t.items != nil && t.Label != ""
	return s.ButtonWidth(t.Button)
}

func (s *Screen) toolsWidth(tools []tool) (width float64) {
	for _, t := range tools {
		width += s.toolWidth(t) + buttonGap
	}
	return width
}

// useAll draws tools from the left of a row, and takes their room from it.
func (s *Screen) useAll(row *paint.Rect, tools []tool) {
	for _, t := range tools {
		s.use(row.CutLeft(s.toolWidth(t)), t)
		row.CutLeft(buttonGap)
	}
}

// topBar folds its buttons into one menu, from the right, until they fit.
func (s *Screen) topBar() {
	bar := s.layout.top
	if bar.Empty() {
		return
	}
	s.Fill(bar, 0, s.Theme.Panel)
	row := bar.Inset(theme.Padding, (bar.H-theme.Control)/2)
	s.logo(&row)
	if s.f.Catalogue == nil {
		return
	}

	left, right := s.leftTools(), s.rightTools()
	var folded []tool
	more := tool{Button: ui.Button{ID: "more", Icon: ui.IconMenu, Hint: "Menu"}, items: func() []ui.Item { return s.foldedItems(folded) }}
	for s.toolsWidth(left)+s.toolsWidth(right)+float64(min(len(folded), 1))*theme.Control > row.W && len(left) > 0 {
		from := &right
		if len(right) == 0 {
			from = &left
		}
		folded, *from = slices.Insert(folded, 0, (*from)[len(*from)-1]), (*from)[:len(*from)-1]
	}
	if folded != nil {
		right = append(right, more)
	}
	s.useAll(&row, left)
	row = row.CutRight(s.toolsWidth(right) - buttonGap)
	s.useAll(&row, right)
}

func (s *Screen) foldedItems(tools []tool) (items []ui.Item) {
	for _, t := range tools {
		item := ui.Item{Label: t.Label, Disabled: t.Disabled, Choose: t.act}
		if t.items != nil {
			item.Label, item.Choose = t.Label+"…", func() { s.menu.Replace(t.items()) }
		}
		items = append(items, item)
	}
	return items
}

func (s *Screen) logo(row *paint.Rect) {
	const radius, weight, name = 9, 4.5, "coolclock"
	at, heat := row.CutLeft(2*radius+weight+theme.Gap), s.Theme.Heat
	centre := paint.Point{at.X + radius + weight/2, at.Centre().Y()}
	for i, colour := range []paint.Colour{heat[0], heat[3], heat[5]} {
		s.Arc(centre, radius, (float64(i)+0.06)/3, (float64(i)+0.94)/3, weight, 1, colour)
	}
	s.Line(centre, paint.OnCircle(centre, radius-weight, 0.13), 2, s.Theme.Text)
	s.Text(name, row.CutLeft(s.Width(name, theme.Title)+theme.Padding+2), theme.Title, paint.Left, s.Theme.Text)
}

func (s *Screen) leftTools() []tool {
	untaught := s.f.Remote != nil || s.f.Live && s.f.Tape == nil
	tour := ui.Button{ID: "tour", Label: "Take the tour", Style: ui.Accent, Disabled: untaught}
	if s.f.Lesson != nil {
		tour.Style = ui.Plain
	}
	settings := s.panelTool("settings", "Settings", settingsPanel)
	settings.Disabled = s.f.Census != nil
	return []tool{
		{Button: tour, act: func() { s.openLesson(firstLesson) }},
		{Button: ui.Button{ID: "lessons", Label: "Lessons", Disabled: untaught}, items: s.lessonItems},
		{Button: ui.Button{ID: "scenario", Label: "Scenario", Disabled: s.f.Remote != nil && !s.f.Steerable()}, items: s.scenarioItems},
		settings,
	}
}

func (s *Screen) rightTools() []tool {
	layout := "Grid"
	if s.view.Grid {
		layout = "Ring"
	}
	return []tool{
		{Button: ui.Button{ID: "layout", Label: layout, Disabled: s.f.Census != nil, Hint: "Lay the pool out as a ring or a grid (G)"}, act: func() { s.view.Grid = !s.view.Grid }},
		{Button: ui.Button{ID: "colour", Label: "Colour", Disabled: s.f.Tape != nil}, items: s.colourItems},
		{Button: ui.Button{ID: "view", Label: "View"}, items: s.viewItems},
		{Button: ui.Button{ID: "open", Label: "Open", Hint: "A file or a link"}, act: func() { s.togglePanel(openPanel) }},
		s.panelTool("share", "Share", sharePanel),
		s.panelTool("keys", "Keys", keysPanel),
	}
}

func (s *Screen) panelTool(id ui.ID, label string, p panel) tool {
	return tool{Button: ui.Button{ID: id, Label: label, On: new(s.panel == p)}, act: func() { s.togglePanel(p) }}
}

func (s *Screen) openLesson(name string) {
	s.panel = mainPanel
	s.send(frame.Command{Do: frame.OpenLesson, Name: name})
}

func (s *Screen) lessonItems() (items []ui.Item) {
	for _, l := range s.f.Catalogue.Lessons {
		items = append(items, ui.Item{Label: l.Title, Checked: s.f.Lesson != nil && s.f.Lesson.Name == l.Name, Choose: func() { s.openLesson(l.Name) }})
	}
	return items
}

func (s *Screen) scenarioItems() (items []ui.Item) {
	for _, sc := range s.f.Catalogue.Scenarios {
		items = append(items, ui.Item{
			Label: sc.Name, Detail: sc.Title, Checked: sc.Name == s.f.Scenario,
			Choose: s.sending(frame.Command{Do: frame.OpenScenario, Name: sc.Name}),
		})
	}
	return items
}

func (s *Screen) colourItems() (items []ui.Item) {
	labels := map[frame.Colouring]string{
		frame.ByState: "By state", frame.ByKind: "Heap or index", frame.ByNode: "By the node that loaded it", frame.ByAge: "By age",
		frame.ByRelation: "By relation", frame.ByChange: "By what has changed",
	}
	for _, c := range s.f.Offered() {
		items = append(items, ui.Item{Label: labels[c], Checked: c == s.f.Colouring, Choose: s.sending(frame.Command{Do: frame.Colour, Name: string(c)})})
	}
	return items
}

func (s *Screen) viewItems() []ui.Item {
	toggle := func(label, detail string, on *bool) ui.Item {
		return ui.Item{Label: label, Detail: detail, Checked: *on, Choose: func() { *on = !*on }}
	}
	return []ui.Item{
		toggle("Light theme", "for a projector", &s.view.Light),
		toggle("Presenter mode", "large type", &s.view.Presenter),
		{Label: "Full screen", Choose: toggleFullscreen},
	}
}
