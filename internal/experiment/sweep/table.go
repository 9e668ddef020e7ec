package sweep

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/run/measure"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// column is one figure for each cell. Its text is empty where the cell lacks the figure.
type column struct {
	title string
	text  func(*cell) string
}

func median(title string, m measure.Measure, format func(float64) string) column {
	return column{title, func(c *cell) string {
		if s, ok := c.spread(m); ok {
			return format(s.Median)
		}
		return ""
	}}
}

func hundredths(v float64) string { return fmt.Sprintf("%.2f", v) }

func (p *Plan) columns(cells []cell, all []report.Result) [][]column {
	first := map[int]*cell{}
	for i := range cells {
		if cells[i].policy == 0 {
			first[cells[i].point] = &cells[i]
		}
	}
	throughput := []column{
		median("TPS", measure.TPS, number.Brief),
		{"spread", func(c *cell) string {
			if s, ok := c.spread(measure.TPS); ok && len(c.runs) > 1 && s.Median > 0 {
				return fmt.Sprintf("%.1f%%", 100*(s.Most-s.Least)/s.Median)
			}
			return ""
		}},
		{"vs " + p.policyNames()[0], func(c *cell) string {
			if s, ok := c.spread(measure.TPS); ok && c.policy > 0 && first[c.point] != nil {
				if base, _ := first[c.point].spread(measure.TPS); base.Median > 0 {
					return fmt.Sprintf("%+.1f%%", 100*(s.Median/base.Median-1))
				}
			}
			return ""
		}},
		median("hit %", measure.HitPercent, hundredths),
		median("ticks", measure.MeanTicks, number.Brief),
	}
	latencies := []column{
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
	return [][]column{throughput, latencies, byNode}
}

// Print writes the medians as plain-text tables that fit an email.
func (p *Plan) Print(w io.Writer, done Results) error {
	cells, all := p.cells(done), p.Sorted(done)
	if len(all) == 0 {
		return nil
	}
	var labels [][]string
	for _, a := range p.Axes {
		labels = append(labels, texts(cells, column{a.Key, func(c *cell) string { return p.values(c.point)[a.Key] }}))
	}
	labels = append(labels, texts(cells, column{"policy", func(c *cell) string { return p.policyNames()[c.policy] }}))
	parts := []string{report.Caption(all)}
	for _, group := range p.columns(cells, all) {
		var figures [][]string
		for _, c := range group {
			if list := texts(cells, c); strings.Join(list[1:], "") != "" {
				figures = append(figures, list)
			}
		}
		parts = append(parts, table.Columns(labels, figures)...)
	}
	parts = append(parts, p.method(cells)+"\n"+report.Provenance(all))
	_, err := fmt.Fprintln(w, usertext.Printable(strings.Join(parts, "\n\n")))
	return err
}

func texts(cells []cell, c column) []string {
	list := []string{c.title}
	for i := range cells {
		list = append(list, c.text(&cells[i]))
	}
	return list
}

// method says how the figures were made.
func (p *Plan) method(cells []cell) string {
	var counts []int
	for _, c := range cells {
		counts = append(counts, len(c.runs))
	}
	text := "Each figure is from one run."
	if least, most := slices.Min(counts), slices.Max(counts); most > 1 {
		runs := fmt.Sprint(most)
		if least < most {
			runs = fmt.Sprint(least, " to ", most)
		}
		text = "Medians of " + runs + " interleaved runs with successive seeds; the spread is their range."
	}
	r := &cells[0].runs[0]
	if r.Timing != nil {
		text += " Times are " + string(r.TimeBasis) + "."
	}
	switch placed := r.Placement; {
	case placed == nil:
	case slices.ContainsFunc(cells, func(c cell) bool { return c.runs[0].Placement == nil || !c.runs[0].Placement.Pinned }):
		text += " Not all runs were pinned."
	case r.Cache == nil:
		text += " The kernel confirmed each thread's CPU, and offered no cache counters."
	default:
		text += " The kernel confirmed each thread's CPU."
	}
	return table.Wrap(text)
}
