package sweep

import (
	"fmt"
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/run/measure"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/number"
)

// column is one figure for each cell. Its text is empty where the cell lacks the figure.
type column struct {
	title string
	text  func(*cell) string
}

func (c column) texts(cells []cell) []string {
	list := []string{c.title}
	for i := range cells {
		list = append(list, c.text(&cells[i]))
	}
	return list
}

// columns gives the figures of each table.
func (p *Plan) columns(cells []cell, all []report.Result) [][]column {
	first := firstPolicy{name: p.policyNames()[0], cells: map[int]*cell{}}
	for i := range cells {
		if cells[i].policy == 0 {
			first.cells[cells[i].point] = &cells[i]
		}
	}
	misses := []column{
		median("hit %", measure.HitPercent, hundredths),
		median("misses", measure.Misses, whole),
		first.medianChange(measure.Misses),
		first.rangeOfChange(measure.Misses),
	}
	throughput := []column{
		median("TPS", measure.TPS, number.Brief),
		{"spread", throughputSpread},
		first.medianChange(measure.TPS),
		first.rangeOfChange(measure.TPS),
	}
	details := []column{
		median("ticks", measure.MeanTicks, number.Brief),
		median("p50 us", measure.P50LatencyUs, number.Brief),
		median("p99 us", measure.P99LatencyUs, number.Brief),
		median("p99.9 us", measure.P999LatencyUs, number.Brief),
		median("CPU cache miss %", measure.CPUCacheMissPercent, hundredths),
	}
	var byNode []column
	if nodes := report.NodeNames(all); len(nodes) > 1 {
		for _, node := range nodes {
			byNode = append(byNode, median("node "+node+" TPS", measure.NodeTPS(node), number.Brief))
		}
	}
	return [][]column{misses, throughput, details, byNode}
}

func median(title string, m measure.Measure, format func(float64) string) column {
	return column{title, func(c *cell) string {
		s, ok := c.spread(m)
		if !ok {
			return ""
		}
		return format(s.Median)
	}}
}

func hundredths(v float64) string { return fmt.Sprintf("%.2f", v) }

func whole(v float64) string { return number.Count(int64(math.Round(v))) }

func throughputSpread(c *cell) string {
	s, ok := c.spread(measure.TPS)
	if !ok || len(c.runs) < 2 || s.Median <= 0 {
		return ""
	}
	return fmt.Sprintf("%.1f%%", 100*(s.Most-s.Least)/s.Median)
}

// firstPolicy is what the other policies are compared with.
type firstPolicy struct {
	name  string
	cells map[int]*cell // by point
}

// changes compares each of a cell's runs, in percent, with the first policy's run on the same seed.
// The two share their load, so the difference varies less than either figure does.
func (f firstPolicy) changes(c *cell, m measure.Measure) (percents []float64) {
	base := f.cells[c.point]
	if c.policy == 0 || base == nil {
		return nil
	}
	for i := range c.runs {
		run := &c.runs[i]
		pair := slices.IndexFunc(base.runs, func(r report.Result) bool { return r.Repeat == run.Repeat })
		if pair >= 0 && m(&base.runs[pair]) > 0 && !math.IsNaN(m(run)) {
			percents = append(percents, 100*(m(run)/m(&base.runs[pair])-1))
		}
	}
	return percents
}

func (f firstPolicy) medianChange(m measure.Measure) column {
	return column{"vs " + f.name, func(c *cell) string {
		changes := f.changes(c, m)
		if len(changes) == 0 {
			return ""
		}
		return fmt.Sprintf("%+.1f%%", number.SpreadOf(changes).Median)
	}}
}

func (f firstPolicy) rangeOfChange(m measure.Measure) column {
	return column{"range", func(c *cell) string {
		changes := f.changes(c, m)
		if len(changes) < 2 {
			return ""
		}
		return fmt.Sprintf("%+.1f to %+.1f", slices.Min(changes), slices.Max(changes))
	}}
}
