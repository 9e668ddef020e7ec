package screen

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// censusPanel is the main panel for snapshots.
func (s *Screen) censusPanel(c *ui.Column) {
	f := s.f
	if f.Inspection != nil {
		s.inspector(c, f.Inspection)
	} else {
		c.Paragraphs(f.Title, theme.Title, s.Theme.Text)
		about := f.Description
		if about == "" {
			about = "Open or drop a later one to compare them."
		}
		c.Space(theme.Gap / 2)
		c.Paragraphs(about, theme.Body, s.Theme.Muted)
		s.Describe("about", ui.RoleText, f.Title+". "+about)
	}
	if s.layout.charts.Empty() && len(f.Metrics) > 0 {
		s.foldedCharts(c)
	}
	s.relations(c)
	c.Section("The whole pool")
	s.figures(c)
	c.Space(theme.Gap)
	c.Paragraphs(f.Panes[0].Summary, theme.Small, s.Theme.Muted)
}

// censusBar stands where a run has its timeline.
func (s *Screen) censusBar(row paint.Rect) {
	if s.f.Remote == nil {
		from := "Start a scenario from " + map[bool]string{true: "it", false: paneName(s.f.Active)}[len(s.f.Panes) == 1]
		s.useAll(&row, []tool{
			{Button: ui.Button{ID: "start-from", Label: from}, act: s.sending(frame.Command{Do: frame.StartFrom, N: int64(s.f.Active)})},
			{Button: ui.Button{ID: "relations", Label: "Save as CSV"}, act: func() { s.Save(s.source.Export(frame.CensusCSV)) }},
		})
	}
	s.Text(s.f.Census.Status, row.Inset(theme.Gap, 0), theme.Small, paint.Left, s.Theme.Muted)
	s.Describe("polling", ui.RoleText, s.f.Census.Status)
}

// relations gives each a line of figures, and for each snapshot a bar of its usage counts.
func (s *Screen) relations(c *ui.Column) {
	const bar, dot = 5, 4
	census, largest := s.f.Census, 1
	c.Section(map[bool]string{true: "By relation, in the colours of usage", false: "The most changed, with bars for A and B"}[len(s.f.Panes) == 1])
	for _, r := range census.Relations {
		for _, h := range r.Panes {
			largest = max(largest, h.Buffers)
		}
	}
	var spoken []string
	for i, r := range census.Relations {
		if i == shownRelations && !s.allRelations {
			break
		}
		now := r.Panes[len(r.Panes)-1]
		figure := number.Size(now.Buffers)
		if len(r.Panes) > 1 {
			switch change := now.Buffers - r.Panes[0].Buffers; {
			case change > 0:
				figure = "+" + number.Size(change)
			case change < 0:
				figure = number.Size(change)
			default:
				figure = "still " + figure
			}
		}
		if now.Dirty > 0 {
			figure += fmt.Sprintf(" · %.0f%% dirty", max(100*number.Ratio(int64(now.Dirty), int64(now.Buffers)), 1))
		}
		row := c.Row(theme.Small.Line())
		if s.f.Colouring == frame.ByRelation {
			s.Disc(paint.Point{row.CutLeft(3*dot).X + dot, row.Centre().Y()}, dot, s.Theme.Shade(s.f.Panes[0].ShadeOf(frame.Cell(r.Shade))))
		}
		s.Text(figure, row.CutRight(s.Width(figure, theme.Small)+theme.Gap), theme.Small, paint.Right, s.Theme.Muted)
		s.Text(r.Name, row, theme.Small, paint.Left, s.Theme.Text)
		for _, h := range r.Panes {
			track := c.Row(bar + 2)
			track.H = bar
			s.Fill(track, 0, s.Theme.Track)
			for usage, n := range h.UsageCounts {
				s.Fill(track.CutLeft(c.W*float64(n)/float64(largest)), 0, s.Theme.Heat[usage])
			}
		}
		c.Space(theme.Gap / 2)
		spoken = append(spoken, r.Name+", "+figure)
	}
	s.Describe("census", ui.RoleText, strings.Join(spoken, "; "))
	if len(census.Relations) > shownRelations && !s.allRelations {
		s.allRelations = s.Button(c.Row(smallButton), ui.Button{ID: "all-relations", Label: "More relations", Style: ui.Quiet})
	} else if census.More > 0 {
		c.Paragraphs(fmt.Sprintf("%s smaller ones are not listed.", number.Count(int64(census.More))), theme.Small, s.Theme.Muted)
	}
}

const shownRelations = 8
