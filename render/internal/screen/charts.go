package screen

import (
	"fmt"
	"math"
	"sort"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// chartArea fills a part of the screen with charts, or for a reference string with its table.
func (s *Screen) chartArea(r paint.Rect) {
	switch l := &s.layout; {
	case r.Empty():
	case s.hasTable():
		for i := range s.f.Panes {
			s.table(i, r.Tile(i, len(s.f.Panes), 1, theme.Gap))
		}
		s.pointAt("table", r)
	default:
		for slot := range l.chartColumns * l.chartRows {
			s.chart(slot, r.Tile(slot, l.chartColumns, l.chartRows, theme.Gap), s.Theme.Panel)
		}
		s.pointAt("charts", r)
	}
}

// metricIn is the metric that a chart shows. Until the user picks one, the charts
// take in turn those that have a meaning under some policy on the screen.
func (s *Screen) metricIn(slot int) int {
	if slot < len(s.charts) && s.charts[slot] >= 0 && s.charts[slot] < len(s.f.Metrics) {
		return s.charts[slot]
	}
	useful := s.usefulMetrics()
	return useful[slot%len(useful)]
}

func (s *Screen) usefulMetrics() (useful []int) {
	for i, m := range s.f.Metrics {
		for _, p := range s.f.Panes {
			if !m.NeedsHand || p.Structure == nil {
				useful = append(useful, i)
				break
			}
		}
	}
	return useful
}

func (s *Screen) chart(slot int, r paint.Rect, ground paint.Colour) {
	index := s.metricIn(slot)
	m := s.f.Metrics[index]
	s.Fill(r, theme.Corner+2, ground)
	r = r.Inset(theme.Gap+2, theme.Gap-2)

	title := r.CutTop(theme.Strong.Line())
	name := title.CutLeft(s.Width(m.Title, theme.Strong) + 2*theme.Gap)
	id := ui.ID(fmt.Sprint("chart", slot))
	if pressed, _ := s.Pressable(ui.Node{ID: id, Label: "Chart of " + m.Title + "; choose another", Rect: name}); pressed {
		s.menu.Open(id, name, s.metricItems(slot))
	}
	s.Text(m.Title, name, theme.Strong, paint.Left, s.Theme.Text)
	s.Icon(ui.IconChevron, paint.Point{name.Right() - theme.Gap, name.Centre().Y()}, s.Theme.Muted)
	above := r.CutTop(theme.Tiny.Line()) // for the names of phases, and a unit that is too long for the title's line
	if width := s.Width(m.Unit, theme.Tiny); width > title.W {
		title = above.CutRight(width + theme.Gap)
	}
	s.Text(m.Unit, title, theme.Tiny, paint.Right, s.Theme.Muted)
	if !s.Muted() && !r.Intersect(s.Visible()).Empty() {
		s.plot(index, r, above.Right())
	}
}

func (s *Screen) metricItems(slot int) (items []ui.Item) {
	for i, m := range s.f.Metrics {
		items = append(items, ui.Item{Label: m.Title, Detail: m.Unit, Checked: i == s.metricIn(slot), Choose: func() {
			for len(s.charts) <= slot {
				s.charts = append(s.charts, -1)
			}
			s.charts[slot] = i
		}})
	}
	return items
}

// axes maps steps and values into a rectangle.
type axes struct {
	paint.Rect
	from, until     int64
	low, high, tick float64
}

func (a *axes) x(step int64) float64 { return a.X + a.W*number.Ratio(step-a.from, a.until-a.from) }

func (a *axes) y(value float64) float64 { return a.Bottom() - a.H*(value-a.low)/(a.high-a.low) }

func since(samples []frame.Sample, step int64) []frame.Sample {
	return samples[sort.Search(len(samples), func(i int) bool { return samples[i].Step >= step }):]
}

func (s *Screen) axesFor(metric int) (a axes) {
	const leastSpan = 4 // percentage points, so that noise does not fill the chart
	samples, most := s.f.Panes[0].Samples, s.f.Metrics[metric].Most
	if n := len(samples); n > 1 {
		first := max(n-frame.ChartSamples, 0)
		a.from, a.until = samples[first].Step, samples[n-1].Step
		// Until the chart is full, its span goes up in a few jumps, so that it does not keep rescaling.
		span := min(int64(roundUp(float64(n-first))), frame.ChartSamples)
		a.until = min(a.from+(a.until-a.from)*span/int64(n-first), s.f.Steps)
	}

	low, high := math.Inf(1), 0.
	for _, p := range s.f.Panes {
		for _, sample := range since(p.Samples, a.from) {
			if v := sample.Values[metric]; !math.IsNaN(v) {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	switch {
	case high == 0:
		low, high = 0, 1
	case most == 0 || low < high/2:
		low = 0
	case high-low < leastSpan:
		low, high = max((low+high-leastSpan)/2, 0), min((low+high+leastSpan)/2, most)
	}
	a.tick = roundUp((high - low) / 3)
	a.low, a.high = math.Floor(low/a.tick)*a.tick, math.Ceil(high/a.tick)*a.tick
	return a
}

// roundUp goes to the next 1, 2 or 5 times a power of ten.
func roundUp(v float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(v)))
	for _, factor := range []float64{1, 2, 5} {
		if v <= factor*unit {
			return factor * unit
		}
	}
	return 10 * unit
}

func (s *Screen) plot(metric int, r paint.Rect, namesEnd float64) {
	const gutter, endLabels = 30, 12
	t, a := s.Theme, s.axesFor(metric)
	foot := r.CutBottom(theme.Tiny.Line())
	r.CutBottom(2)
	labels := r.CutLeft(gutter)
	if len(s.f.Panes) > 1 {
		r.CutRight(endLabels)
	}
	a.Rect, foot.X, foot.W = r, r.X, r.W

	s.phases(&a, namesEnd)
	ticks := int(math.Round((a.high - a.low) / a.tick))
	for i := range ticks + 1 {
		value := a.low + float64(i)*a.tick
		s.Fill(paint.Rect{X: a.X, Y: a.y(value), W: a.W, H: 1}, 0, t.Rule)
		if a.H/float64(ticks) >= theme.Tiny.Size+2 || i == 0 || i == ticks {
			s.TextAt(compact(value), paint.Point{labels.Right() - theme.Gap/2, a.y(value)}, theme.Tiny, paint.Right, t.Muted)
		}
	}
	if a.until == a.from {
		s.Text("no samples yet", r, theme.Small, paint.Middle, t.Muted)
		return
	}
	digits := 3 + int(math.Log10(float64(a.until)/float64(a.until-a.from)))
	s.Text(withDigits(float64(a.from), digits), foot, theme.Tiny, paint.Left, t.Muted)
	s.Text(s.stepName(), foot, theme.Tiny, paint.Middle, t.Muted)
	s.Text(withDigits(float64(a.until), digits), foot, theme.Tiny, paint.Right, t.Muted)

	ends := map[int]paint.Point{}
	for i, p := range s.f.Panes {
		if end, drawn := s.series(&a, since(p.Samples, a.from), metric, t.Series[i]); drawn {
			ends[i] = end
		}
	}
	if len(s.f.Panes) > 1 {
		s.nameSeries(ends, r)
	}
}

// series draws one pane's line, with a gap where a value has no meaning.
func (s *Screen) series(a *axes, samples []frame.Sample, metric int, colour paint.Colour) (end paint.Point, drawn bool) {
	joined := false
	for _, sample := range samples {
		v := sample.Values[metric]
		if math.IsNaN(v) || sample.Step > a.until {
			joined = false
			continue
		}
		at := paint.Point{a.x(sample.Step), a.y(v)}
		if !joined {
			end = at
		}
		s.Line(end, at, 1.6, colour)
		end, joined, drawn = at, true, true
	}
	if drawn {
		s.Disc(end, 2.6, colour)
	}
	return end, drawn
}

// nameSeries puts each pane's letter at the end of its line, so that none is told by hue alone.
func (s *Screen) nameSeries(ends map[int]paint.Point, r paint.Rect) {
	var order []int
	for i := range s.f.Panes {
		if _, drawn := ends[i]; drawn {
			order = append(order, i)
		}
	}
	sort.SliceStable(order, func(a, b int) bool { return ends[order[a]].Y() < ends[order[b]].Y() })
	font, y := paint.Font{Size: theme.Tiny.Size, Bold: true}, math.Inf(-1)
	for n, i := range order {
		y = min(max(ends[i].Y(), y+font.Size), r.Bottom()-float64(len(order)-1-n)*font.Size)
		s.TextAt(paneName(i), paint.Point{ends[i].X() + 5, y}, font, paint.Left, s.Theme.Series[i])
	}
}

// phases shades the warm-up and the phases, and marks interventions.
func (s *Screen) phases(a *axes, namesEnd float64) {
	free := a.X
	for _, m := range append([]frame.Mark{{Until: s.f.Warmup, Label: "warm-up"}}, s.f.Marks...) {
		if m.Until <= a.from || m.From > a.until {
			continue
		}
		from := a.x(max(m.From, a.from))
		band := paint.Rect{X: from, Y: a.Y, W: max(a.x(min(m.Until, a.until))-from, 1), H: a.H}
		room := band.W
		if s.Fill(band, 0, s.Theme.Muted.Fade(0.11)); m.From == m.Until {
			s.Fill(band, 0, s.Theme.Accent.Fade(0.7))
			room = a.Right() - from
		}
		if width := s.Width(m.Label, theme.Tiny) + theme.Gap; from >= free && width <= min(room, namesEnd-from) {
			s.TextAt(m.Label, paint.Point{from + theme.Gap/2, a.Y - theme.Tiny.Size*0.6}, theme.Tiny, paint.Left, s.Theme.Muted)
			free = from + width
		}
	}
}
