package screen

import (
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// layout is where each part of the screen goes. A part that has no room is
// empty, and the sidebar takes it in.
type layout struct {
	top, sidebar, transport paint.Rect
	panes, legend, charts   paint.Rect

	narrow       bool // the sidebar is below the panes
	chartColumns int
	chartRows    int
}

const (
	barHeight     = 48
	narrowWidth   = 700 // below it there is no room for a sidebar
	stackedWidth  = 860 // below it the timeline has a row of its own
	timelineRow   = 34
	leastForChart = 520 // the height of stage from which charts fit under the panes

	leastPane, leastSheet = 170, 110 // on a small phone

	chartStrip  = 148
	chartColumn = 280
	chartWidth  = 230
	chartHeight = 128
)

func (s *Screen) arrange(r paint.Rect) (l layout) {
	l.narrow = r.W < narrowWidth && r.H > r.W*0.8 || r.H > r.W*1.2
	s.layout.narrow = l.narrow // the legend is measured below, and depends on it
	if l.transport = r.CutBottom(barHeight); r.W < stackedWidth && r.H > leastForChart {
		r.CutBottom(timelineRow)
		l.transport.Y, l.transport.H = r.Bottom(), barHeight+timelineRow
	}
	if !s.view.Embed {
		l.top = r.CutTop(barHeight)
	}
	r = r.Inset(theme.Gap, theme.Gap)

	switch {
	case s.view.Embed && s.f.Lesson == nil && s.f.Inspection == nil && s.panel == mainPanel && l.narrow:
	case l.narrow:
		l.sidebar = r.CutBottom(min(r.H*s.sheetShare(), max(r.H-s.legend(r, false)-leastPane, leastSheet)))
		r.CutBottom(theme.Gap / 2)
	default:
		l.sidebar = r.CutRight(min(max(r.W*0.26, 250), 360))
		r.CutRight(theme.Gap)
	}
	if s.showsCurve() {
		l.panes = r
		return l
	}
	if !l.narrow && len(s.f.Panes) > 0 && len(s.f.Metrics) > 0 {
		s.arrangeCharts(&l, &r)
	}
	l.legend = r.CutBottom(s.legend(r, false))
	l.panes = r
	return l
}

// sheetShare is the part of a narrow screen that goes to text.
func (s *Screen) sheetShare() float64 {
	switch {
	case s.panel != mainPanel:
		return 0.55
	case len(s.f.Panes) > 2 || s.longestLists() > 2:
		return 0.36
	case len(s.f.Panes) > 1 && s.longestLists() == 0 || s.hasTable():
		return 0.54
	case s.f.Lesson != nil:
		return 0.42
	default:
		return 0.32
	}
}

// longestLists is the most lists that any pane draws.
func (s *Screen) longestLists() (n int) {
	for _, p := range s.f.Panes {
		if p.Structure != nil {
			n = max(n, len(p.Structure.Lists))
		} else if p.Probation != nil {
			n = max(n, probationRows)
		}
	}
	return n
}

// arrangeCharts puts the charts beside the panes if that costs the pools no size, or else below.
func (s *Screen) arrangeCharts(l *layout, stage *paint.Rect) {
	panes, most := float64(len(s.f.Panes)), min(len(s.usefulMetrics()), 4)
	switch {
	case s.hasTable():
		if height := s.tableHeight(); height < stage.H*0.45 {
			l.charts = stage.CutBottom(height)
			stage.CutBottom(theme.Gap / 2)
		}
	case (stage.W-chartColumn)/panes > stage.H-chartStrip-barHeight && stage.H > 2*chartHeight && stage.W > 2.5*chartColumn:
		l.charts = stage.CutLeft(min(max(stage.W-stage.H*panes, chartColumn), 1.4*chartColumn))
		stage.CutLeft(theme.Gap)
		l.chartColumns, l.chartRows = 1, min(int(stage.H/chartHeight), most)
	case stage.H >= leastForChart:
		l.charts = stage.CutBottom(min(max(stage.H*0.22, chartStrip), 1.3*chartStrip))
		stage.CutBottom(theme.Gap / 2)
		l.chartColumns, l.chartRows = min(max(int(stage.W/chartWidth), 1), most), 1
	}
}

// paneGrid is the columns and rows that make the pools largest.
func paneGrid(r paint.Rect, panes int) (columns, rows int) {
	const header, preferOneRow = theme.Control + theme.Gap, 1.1
	best := -1.
	for c := panes; c >= 1; c-- {
		n := (panes + c - 1) / c
		if side := min(r.W/float64(c), r.H/float64(n)-header); side > best*preferOneRow {
			best, columns, rows = side, c, n
		}
	}
	return max(columns, 1), max(rows, 1)
}
