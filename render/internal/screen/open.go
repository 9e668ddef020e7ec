package screen

import (
	"strings"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func (s *Screen) openPanel(c *ui.Column) {
	s.panelHeading(c, "Open")
	c.Paragraphs("Open a trace, a snapshot, a scenario, a lesson, a machine profile or a recording, or drop one on the picture. Nothing is uploaded.", theme.Body, s.Theme.Muted)
	c.Space(theme.Gap)
	label := "A file's path, or a link"
	if s.services.CanPick() {
		if label = "Or a link"; s.Button(c.Row(theme.Control), ui.Button{ID: "pick", Label: "Choose a file…", Style: ui.Accent}) {
			s.services.PickFile()
			s.panel = mainPanel
		}
	}
	c.Section(label)
	text, done := s.Field(c.Row(theme.Control), "path", label, "")
	switch text = strings.TrimSpace(text); {
	case !done || text == "":
	case strings.Contains(text, "=") || strings.Contains(text, "://") || s.services.CanPick():
		s.panel = mainPanel
		s.send(frame.Command{Do: frame.OpenLink, Text: text})
	default:
		content, err := s.services.OpenFile(text)
		if s.Tell("", err); err == nil {
			s.panel = mainPanel
			s.send(frame.Opening(text, content))
		}
	}
	s.ownData(c)
}

func (s *Screen) ownData(c *ui.Column) {
	c.Section("Your server's pool")
	c.Paragraphs("Run this query in psql, as a role with pg_monitor, and open its output in any form. The database needs the extension pg_buffercache.", theme.Small, s.Theme.Muted)
	c.Space(theme.Gap)
	if s.Button(c.Row(theme.Control), ui.Button{ID: "query", Label: "Copy the query"}) {
		s.Tell("The query is on the clipboard.", s.services.Copy(trace.Query))
	}
	c.Space(theme.Gap)
	c.Paragraphs(trace.Query, theme.Tiny, s.Theme.Muted)
	s.Describe("query-text", ui.RoleText, trace.Query)

	const label = "Flags for a trace"
	c.Section(label)
	if text, done := s.Field(c.Row(theme.Control), "flags", label, s.traceFlags); done && text != s.traceFlags {
		s.traceFlags, s.panel = text, mainPanel
		s.send(frame.Command{Do: frame.Reread, Text: text})
	}
	c.Space(theme.Gap / 2)
	c.Paragraphs("Where a file does not tell: --key lbn, --op none, --split 512 or --as cache2k. The last trace is read again.", theme.Small, s.Theme.Muted)
}
