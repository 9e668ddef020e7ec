package screen

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const bannerWidth = 560

// banners shows progress and notices at the foot of the stage, over the legend
// and the charts and not over the pools.
func (s *Screen) banners() {
	room := s.layout.panes
	room.H = s.layout.transport.Y - theme.Gap - room.Y
	room = paint.Around(room.Centre(), min(room.W, bannerWidth), room.H)
	if busy := s.f.Busy; busy != nil {
		s.progress(busy, room.CutBottom(theme.Control+2*theme.Gap))
		room.CutBottom(theme.Gap)
	}
	if s.f.Notice.Text != "" {
		s.banner(s.f.Notice, room)
	} else if s.notice.Text != "" {
		s.banner(s.notice, room)
	}
}

func (s *Screen) card(r paint.Rect, edge paint.Colour) paint.Rect {
	s.Cover(r)
	s.Fill(r, theme.Corner+2, s.Theme.Panel)
	s.Stroke(r, theme.Corner+2, 1.5, edge)
	return r.Inset(theme.Padding, theme.Gap)
}

func (s *Screen) progress(busy *frame.Progress, r paint.Rect) {
	const barHeight = 5
	r = s.card(r, s.Theme.Hover)
	if cancel := (tool{Button: ui.Button{ID: "cancel", Label: "Stop"}, act: s.sending(frame.Command{Do: frame.Cancel})}); busy.CanCancel {
		s.use(r.CutRight(s.toolWidth(cancel)), cancel)
		r.CutRight(theme.Padding)
	}
	text := busy.Label + "…"
	s.Describe("busy", ui.RoleStatus, text)
	if busy.Done >= 0 {
		text += fmt.Sprintf(" %.0f%%", 100*busy.Done)
		bar := r.CutBottom(barHeight+2).Inset(0, 1)
		s.Fill(bar, barHeight/2, s.Theme.Control)
		s.Fill(bar.CutLeft(bar.W*busy.Done), barHeight/2, s.Theme.Accent)
	}
	s.Text(text, r, theme.Body, paint.Left, s.Theme.Text)
}

func (s *Screen) banner(n frame.Notice, room paint.Rect) {
	const mostLines = 8
	text := strings.ReplaceAll(usertext.Printable(n.Text), "\n", " ")
	lines := s.Wrap(text, theme.Body, room.W-2*theme.Padding-theme.Control)
	lines = lines[:min(len(lines), mostLines)]
	edge, role := s.Theme.Focus, ui.RoleStatus
	if n.IsError {
		edge, role = s.Theme.Bad, ui.RoleAlert
	}
	r := s.card(room.CutBottom(float64(len(lines))*theme.Body.Line()+3*theme.Gap), edge)
	s.Describe("notice", role, text)
	corner := r.CutRight(smallButton)
	s.use(corner.CutTop(smallButton), tool{
		Button: ui.Button{ID: "dismiss", Icon: ui.IconClose, Style: ui.Quiet, Hint: "Dismiss"}, act: s.sending(frame.Command{Do: frame.Dismiss}),
	})
	r.CutTop(theme.Gap / 2)
	for _, line := range lines {
		s.Text(line, r.CutTop(theme.Body.Line()), theme.Body, paint.Left, s.Theme.Text)
	}
}
