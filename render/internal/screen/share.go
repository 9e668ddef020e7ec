package screen

import (
	"fmt"
	"html"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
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
	if s.f.Private {
		c.Paragraphs("Your data stays on this machine, so no link or scenario file can carry it.", theme.Body, s.Theme.Muted)
	} else {
		c.Paragraphs(about, theme.Body, s.Theme.Muted)
		s.linkControls(c)
	}
	c.Section("Save")
	switch c.Buttons(
		ui.Button{ID: "png", Label: "Picture (PNG)"}, ui.Button{ID: "gif", Label: "Animation (GIF)", Disabled: len(s.f.Metrics) == 0},
		ui.Button{ID: "csv", Label: "Charts (CSV)", Disabled: len(s.f.Metrics) == 0}, ui.Button{ID: "answers", Label: "Table (CSV)", Disabled: !s.hasTable()},
		ui.Button{ID: "toml", Label: "Scenario (TOML)", Disabled: s.f.Private || s.f.Census != nil},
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

func (s *Screen) linkControls(c *ui.Column) {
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
}
