package screen

import (
	"fmt"
	"html"
	"strings"

	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// Link is the URL of the moment shown, as it is presented.
func (s *Screen) Link() string { return s.shareLink(s.view.Embed) }

func (s *Screen) shareLink(embed bool) string {
	view := s.view
	view.Embed = embed
	if remote := s.f.Remote; remote != nil {
		return strings.TrimSuffix(strings.Replace(remote.Link+view.String(), "#&", "#", 1), "#")
	}
	return s.services.Page() + "#" + s.source.Link() + view.String()
}

func (s *Screen) sharePanel(c *ui.Column) {
	s.panelHeading(c, "Share")
	if s.link == "" || s.still() && s.linkRevision != s.f.Revision {
		s.link, s.linkRevision = s.Link(), s.f.Revision
	}
	about := "A link reopens this exact moment, with what you have done to it, in a browser or with viz LINK."
	switch {
	case s.f.Remote != nil:
		about = "With this link, whoever can reach the server can watch, but not steer."
	case s.f.Tape != nil:
		about = "To share the recording, send its file. This link opens the same scenario under the sim driver."
	case s.f.Live:
		about = "A live run cannot be repeated. Its link opens the same scenario and step under the sim driver."
	}
	c.Paragraphs(about, theme.Body, s.Theme.Muted)
	c.Space(theme.Gap)
	s.Field(c.Row(theme.Control), "link", "Link to this moment", s.link)
	c.Space(buttonGap)
	switch c.Buttons(ui.Button{ID: "copy", Label: "Copy link", Style: ui.Accent}, ui.Button{ID: "embed", Label: "Copy embed code", Disabled: s.f.Remote != nil}) {
	case "copy":
		s.link = s.Link()
		s.Tell("The link is on the clipboard.", s.services.Copy(s.link))
	case "embed":
		code := fmt.Sprintf(`<iframe src="%s" width="960" height="600" title="coolclock"></iframe>`, html.EscapeString(s.shareLink(true)))
		s.Tell("An iframe for your page is on the clipboard.", s.services.Copy(code))
	}

	c.Section("Save")
	switch c.Buttons(
		ui.Button{ID: "png", Label: "Picture (PNG)"}, ui.Button{ID: "gif", Label: "Animation (GIF)"},
		ui.Button{ID: "csv", Label: "Charts (CSV)"}, ui.Button{ID: "answers", Label: "Table (CSV)", Disabled: !s.hasTable()},
		ui.Button{ID: "toml", Label: "Scenario (TOML)"},
	) {
	case "png":
		s.Wanted, s.panel = PNG, mainPanel
	case "gif":
		s.Wanted, s.panel = GIF, mainPanel
	case "csv":
		s.Save(s.source.Export(frame.ChartCSV))
	case "answers":
		s.Save(s.source.Export(frame.TableCSV))
	case "toml":
		s.Save(s.source.Export(frame.ScenarioFile))
	}
	c.Space(theme.Gap)
	c.Paragraphs("The animation is the next four seconds at the present speed. The table is for a reference string, and has all of it.",
		theme.Small, s.Theme.Muted)
}

func (s *Screen) openPanel(c *ui.Column) {
	s.panelHeading(c, "Open")
	c.Paragraphs("Open a scenario, a lesson, a machine profile or a recording, or drop one on the picture. Nothing is uploaded.", theme.Body, s.Theme.Muted)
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
}
