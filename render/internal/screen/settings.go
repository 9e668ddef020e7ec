package screen

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func (s *Screen) settingsPanel(c *ui.Column) {
	const valueWidth = 104
	s.panelHeading(c, "Settings")
	if s.f.Steerable() {
		c.Paragraphs("A change runs the scenario again from its seed.", theme.Small, s.Theme.Muted)
	}
	for i := range s.f.Settings {
		setting := &s.f.Settings[i]
		c.Space(theme.Padding)
		row := c.Row(smallButton + 2)
		control := row.CutRight(valueWidth)
		font := theme.Strong
		if s.Width(setting.Name, font) > row.W {
			font.Size = theme.Tiny.Size + 1
		}
		s.Text(setting.Name, row, font, paint.Left, s.Theme.Text)
		s.settingControl(control, setting)

		help := setting.Help
		if setting.Resolved != setting.Value {
			help += " Now " + setting.Resolved + "."
		}
		if s.Focused() == settingID(setting) && setting.Choices == nil {
			help += " Takes " + setting.Range + "."
		}
		c.Space(2)
		c.Paragraphs(help, theme.Small, s.Theme.Muted)
		s.Describe("help-"+settingID(setting), ui.RoleText, help)
	}
}

func settingID(setting *frame.Setting) ui.ID { return ui.ID("set-" + setting.Name) }

func (s *Screen) settingControl(r paint.Rect, setting *frame.Setting) {
	set := func(text string) func() {
		return s.sending(frame.Command{Do: frame.Set, Name: setting.Name, Text: text})
	}
	if !s.f.Steerable() {
		s.Text(setting.Value, r, theme.Body, paint.Right, s.Theme.Text)
		return
	}
	if setting.Choices == nil {
		if text, done := s.Field(r, settingID(setting), setting.Name, setting.Value); done && text != setting.Value {
			set(text)()
		}
		return
	}
	label, _, _ := strings.Cut(setting.Value, ":") // a custom machine goes on with its figures
	s.use(r, tool{Button: ui.Button{ID: settingID(setting), Label: label, Name: setting.Name + ": " + setting.Value}, items: func() (items []ui.Item) {
		for _, choice := range setting.Choices {
			items = append(items, ui.Item{Label: choice, Checked: choice == setting.Value, Choose: set(choice)})
		}
		return items
	}})
}

// referenceEditor puts the two settings of a reference string within reach.
func (s *Screen) referenceEditor(c *ui.Column) {
	const framesWidth = 56
	named := func(name string) *frame.Setting {
		return &s.f.Settings[slices.IndexFunc(s.f.Settings, func(setting frame.Setting) bool { return setting.Name == name })]
	}
	c.Space(theme.Gap)
	labels, row := c.Row(theme.Small.Line()), c.Row(theme.Control)
	s.Text("frames", labels.CutRight(framesWidth), theme.Small, paint.Left, s.Theme.Muted)
	s.Text("reference string", labels, theme.Small, paint.Left, s.Theme.Muted)
	s.settingControl(row.CutLeft(row.W-framesWidth-buttonGap), named("reference"))
	s.settingControl(row.CutRight(framesWidth), named("buffers"))
	c.Space(theme.Gap / 2)
	c.Paragraphs("Type or paste pages, and press Enter. A* writes A, +A pins it and -A unpins it.", theme.Small, s.Theme.Muted)
}
