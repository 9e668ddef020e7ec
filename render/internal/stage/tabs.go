package stage

import (
	"slices"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const tabsHeight = 30

func (s *Stage) offered() []Tab {
	return slices.DeleteFunc(slices.Clone(s.tabs), func(t Tab) bool { return !t.Picture.Offered() })
}

// current is the tab being shown.
func (s *Stage) current() Tab {
	for _, t := range s.tabs {
		if t.Name == s.Selected && t.Picture.Offered() {
			return t
		}
	}
	return s.tabs[0]
}

// NextTab selects the tab after the one being shown.
func (s *Stage) NextTab() {
	tabs, now := s.offered(), s.current().Name
	at := slices.IndexFunc(tabs, func(t Tab) bool { return t.Name == now })
	s.Selected = tabs[(at+1)%len(tabs)].Name
}

// tabsHeight is 0 if there is no choice, or if a lesson that is short of room has no use for one.
func (s *Stage) tabsHeight() float64 {
	cramped := s.Frame.Lesson != nil && (s.Narrow || s.View.Presenter)
	if len(s.offered()) < 2 || cramped && s.current().Name == PoolTab {
		return 0
	}
	return tabsHeight
}

func (s *Stage) drawTabs(row paint.Rect) {
	const underline = 2
	if row.Empty() {
		return
	}
	row.CutBottom(theme.Gap / 2)
	s.Fill(paint.Rect{X: row.X, Y: row.Bottom() - 1, W: row.W, H: 1}, 0, s.Theme.Rule)
	tabs, now := s.offered(), s.current().Name
	widest := row.W / float64(len(tabs))
	for _, t := range tabs {
		r := row.CutLeft(min(s.Width(t.Label, theme.Strong)+2*theme.Padding, widest))
		pressed, hovered := s.Pressable(ui.Node{ID: ui.ID("tab-" + t.Name), Label: t.Label, Toggle: true, Pressed: t.Name == now, Rect: r})
		if pressed {
			s.Selected = t.Name
		}
		ink := s.Theme.Muted
		if hovered || t.Name == now {
			ink = s.Theme.Text
		}
		bar := r.CutBottom(underline)
		r.CutBottom(underline)
		if t.Name == now {
			s.Fill(bar, 1, s.Theme.Accent)
		}
		s.Text(t.Label, r, theme.Strong, paint.Middle, ink)
	}
}
