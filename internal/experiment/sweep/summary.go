package sweep

import (
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/experiment/plot"
	"github.com/coolclock/coolclock/internal/run/measure"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/number"
)

// cell is the finished repeats of one policy at one point.
type cell struct {
	point, policy int
	runs          []report.Result
}

func (p *Plan) cells(done Results) (cells []cell) {
	for point := range p.points() {
		for policy := range p.Scenario.Policies {
			c := cell{point: point, policy: policy}
			for repeat := range p.Repeats {
				if r, found := done[key{point, repeat, policy}]; found {
					c.runs = append(c.runs, r)
				}
			}
			if c.runs != nil {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

func (c *cell) spread(m measure.Measure) (number.Spread, bool) {
	var values []float64
	for i := range c.runs {
		if value := m(&c.runs[i]); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return number.SpreadOf(values), values != nil
}

// Figure plots the medians and ranges against the first axis, with a series for
// each policy and each combination of the other axes.
func (p *Plan) Figure(done Results) *plot.Figure {
	cells, all := p.cells(done), p.Sorted(done)
	note := report.Caption(all) + "\n" + report.Provenance(all) + "\n" + p.method(cells)
	f := &plot.Figure{Title: p.Scenario.Title, Xs: []string{""}, Note: note}
	var others []Axis
	if len(p.Axes) > 0 {
		f.XTitle, f.Xs, others = p.Axes[0].Key, p.Axes[0].Values, p.Axes[1:]
	}
	perX := p.points() / len(f.Xs)
	for point := range perX {
		for _, policy := range p.policyNames() {
			f.Series = append(f.Series, policy+" "+p.describe(point, others))
		}
	}
	basis := " (" + string(p.Options.Driver.Basis()) + ")"
	for _, c := range []struct {
		plot.Chart
		of measure.Measure
	}{
		{plot.Chart{Title: "TPS" + basis, FromZero: true}, measure.TPS},
		{plot.Chart{Title: "hit ratio, %", LeastSpan: 1}, measure.HitPercent},
		{plot.Chart{Title: "p99 latency, µs" + basis, FromZero: true}, measure.P99LatencyUs},
	} {
		c.Points = make([][]plot.Point, len(f.Series))
		for _, cell := range cells {
			if s, ok := cell.spread(c.of); ok {
				series := &c.Points[cell.point%perX*len(p.Scenario.Policies)+cell.policy]
				*series = append(*series, plot.Point{X: cell.point / perX, Y: s.Median, Low: s.Least, High: s.Most})
			}
		}
		if len(slices.Concat(c.Points...)) > 0 {
			f.Charts = append(f.Charts, c.Chart)
		}
	}
	return f
}
