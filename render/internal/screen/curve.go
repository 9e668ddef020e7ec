package screen

import (
	"fmt"
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func (s *Screen) showsCurve() bool { return s.panel == curvePanel && s.f.Curve != nil }

func (s *Screen) curveButton(c *ui.Column) {
	c.Space(theme.Gap)
	if s.Button(c.Row(theme.Control), ui.Button{ID: "curve", Label: "Miss-ratio curve", Style: ui.Accent}) {
		if s.panel = curvePanel; s.f.Curve == nil {
			s.send(frame.Command{Do: frame.DrawCurve})
		}
	}
}

// curveColour is that of the pane with the policy, and grey for the bound.
func (s *Screen) curveColour(policy string) paint.Colour {
	if i := slices.IndexFunc(s.f.Panes, func(p *frame.Pane) bool { return p.Policy == policy }); i >= 0 {
		return s.Theme.Series[i]
	}
	return s.Theme.Muted
}

func (s *Screen) curvePanel(c *ui.Column) {
	const sizeWidth = 58
	s.panelHeading(c, "Miss-ratio curve")
	curve := s.f.Curve
	if curve == nil {
		if s.f.Busy == nil && s.f.HasTrace {
			s.curveButton(c)
		}
		return
	}
	if now := slices.Index(curve.Sizes, s.f.Panes[0].Size); now > 0 && now+1 < len(curve.Sizes) {
		answer := fmt.Sprintf("At %s, %s misses %.3g%% of this trace. Half the pool would miss %.3g%%, and double %.3g%%.",
			number.Size(curve.Sizes[now]), curve.Policies[0], curve.Percent(0, now), curve.Percent(0, now-1), curve.Percent(0, now+1))
		c.Paragraphs(answer, theme.Body, s.Theme.Text)
		s.Describe("answer", ui.RoleStatus, answer)
	}
	c.Section("Misses, in percent")
	row := func(size string, cell func(policy int) (string, paint.Colour)) {
		r := c.Row(theme.Body.Line())
		s.Text(size, r.CutLeft(sizeWidth), theme.Small, paint.Left, s.Theme.Muted)
		for i := range curve.Policies {
			text, colour := cell(i)
			s.Text(text, r.Tile(i, len(curve.Policies), 1, 2), theme.Small, paint.Right, colour)
		}
	}
	row("", func(i int) (string, paint.Colour) { return curve.Policies[i], s.curveColour(curve.Policies[i]) })
	for n, size := range curve.Sizes {
		row(number.Size(size), func(i int) (string, paint.Colour) { return fmt.Sprintf("%.2f", curve.Percent(i, n)), s.Theme.Text })
	}
	c.Space(theme.Gap)
	if s.Button(c.Row(theme.Control), ui.Button{ID: "curve-csv", Label: "Save as CSV"}) {
		s.Save(s.source.Export(frame.CurveCSV))
	}
	c.Space(theme.Gap)
	c.Paragraphs(curve.Note+" Each pool starts empty, so first touches miss at any size. No policy can beat opt.", theme.Small, s.Theme.Muted)
}

// curve takes the place of the pools. Sizes lie on a scale of ratios.
func (s *Screen) curve(r paint.Rect) {
	const gutter, sizeLabel = 40, 64
	curve, t := s.f.Curve, s.Theme
	s.Fill(r, theme.Corner+2, t.Panel)
	r = r.Inset(theme.Padding, theme.Gap)
	s.Text("Miss ratio of "+s.f.Title+", in percent", r.CutTop(theme.Control), theme.Strong, paint.Left, t.Text)
	legend, high := r.CutTop(theme.Control), 0.1
	for i, policy := range curve.Policies {
		key := legend.CutLeft(s.Width(policy, theme.Small) + theme.Control + theme.Padding)
		s.marker(i, key.CutLeft(theme.Control/2).Centre(), s.curveColour(policy))
		s.Text(policy, key.Inset(theme.Gap/2, 0), theme.Small, paint.Left, t.Text)
		for n := range curve.Sizes {
			high = max(high, curve.Percent(i, n))
		}
	}
	foot := r.CutBottom(2*theme.Small.Line() + theme.Gap)
	r.CutLeft(gutter)
	a := axes{Rect: r.Inset(0, theme.Gap), tick: roundUp(high / 5)}
	a.high = math.Ceil(high/a.tick) * a.tick
	for value := 0.; value < a.high+a.tick/2; value += a.tick {
		s.Fill(paint.Rect{X: a.X, Y: a.y(value), W: a.W, H: 1}, 0, t.Rule)
		s.TextAt(compact(value), paint.Point{a.X - theme.Gap, a.y(value)}, theme.Small, paint.Right, t.Muted)
	}
	span, free := math.Log(float64(slices.Max(curve.Sizes))/float64(curve.Sizes[0])), 0.
	x := func(size int) float64 {
		return a.X + sizeLabel/2 + (a.W-sizeLabel)*math.Log(float64(size)/float64(curve.Sizes[0]))/span
	}
	for _, size := range curve.Sizes {
		if size == s.f.Panes[0].Size {
			s.Fill(paint.Rect{X: x(size) - 0.5, Y: a.Y, W: 1, H: a.H}, 0, t.Accent.Fade(0.7))
			s.TextAt("now", paint.Point{x(size) + theme.Gap/2, a.Y + theme.Gap}, theme.Small, paint.Left, t.Accent)
		}
		if label := (paint.Rect{X: x(size) - sizeLabel/2, Y: foot.Y + theme.Gap/2, W: sizeLabel, H: foot.H}); label.X >= free {
			s.Text(number.Size(size), label.CutTop(theme.Small.Line()), theme.Small, paint.Middle, t.Text)
			s.Text(number.Count(int64(size)), label.CutTop(theme.Small.Line()), theme.Tiny, paint.Middle, t.Muted)
			free = label.Right()
		}
	}
	for i, policy := range slices.Backward(curve.Policies) {
		var last paint.Point
		for n, size := range curve.Sizes {
			at := paint.Point{x(size), a.y(curve.Percent(i, n))}
			if n > 0 {
				s.Line(last, at, 2, s.curveColour(policy))
			}
			s.marker(i, at, s.curveColour(policy))
			last = at
		}
	}
}

// marker has a shape for each series, so that none is told by hue alone.
func (s *Screen) marker(series int, at paint.Point, colour paint.Colour) {
	const size = 4.5
	switch series {
	case 0:
		s.Disc(at, size, colour)
	case 1:
		s.Fill(paint.Around(at, 2*size, 2*size), 0, colour)
	case 2, 3:
		up := 1.3 * size * float64(2*series-5)
		s.Triangle(at.Add(paint.Point{0, up}), at.Add(paint.Point{-up, -up * 0.7}), at.Add(paint.Point{up, -up * 0.7}), colour)
	default:
		s.Circle(at, size, 2, colour)
	}
}
