package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/experiment/plot"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Cell is one figure of an answer.
type Cell struct {
	Question string   `json:"question"`
	Measure  string   `json:"measure"`
	Load     string   `json:"load"`
	Arm      string   `json:"arm"`
	Value    float64  `json:"value"`
	Relative *float64 `json:"relative,omitempty"` // to the first arm's
	Basis    string   `json:"time_basis,omitempty"`
	Link     string   `json:"link,omitempty"` // the part after #
}

// shown is the figure that tables and plots have, or NaN.
func (m *Measure) shown(row *Row, arm int) float64 {
	value, base := m.of(row.Results[arm]), m.of(row.Results[0])
	switch {
	case !m.relative:
		return value
	case base == 0:
		return math.NaN()
	}
	return value / base
}

func (a *Answer) title(m *Measure) string {
	if m.relative {
		return m.Title + " ÷ " + a.Arms[0].Label + "'s"
	}
	return m.Title
}

// Cells lists the figures that have a meaning.
func (a *Answer) Cells() (cells []Cell) {
	for _, m := range a.Measures {
		for _, row := range a.Rows {
			for i, r := range row.Results {
				c := Cell{Question: a.Name, Measure: m.Name, Load: row.Load, Arm: a.Arms[i].Label, Value: m.of(r)}
				if ratio := m.shown(&row, i); m.relative && !math.IsNaN(ratio) {
					c.Relative = &ratio
				}
				if row.Links != nil {
					c.Link = row.Links[i]
				}
				if r.Timing != nil {
					c.Basis = string(r.TimeBasis)
				}
				if !math.IsNaN(c.Value) {
					cells = append(cells, c)
				}
			}
		}
	}
	return cells
}

// Text is a table for each measure.
func (a *Answer) Text() string {
	text := table.Wrap(a.Name + ": " + a.Title)
	for _, m := range a.Measures {
		format := func(value float64) string {
			if math.IsNaN(value) {
				return ""
			}
			return fmt.Sprintf("%.*f", m.decimals, value)
		}
		grid, means := [][]string{{""}}, []string{"geometric mean"}
		for _, row := range a.Rows {
			grid = append(grid, []string{usertext.Shorten(row.Load)})
		}
		for i, arm := range a.Arms {
			if i == 0 && m.relative {
				continue
			}
			var logs, n float64
			grid[0] = append(grid[0], arm.Label)
			for r := range a.Rows {
				value := m.shown(&a.Rows[r], i)
				grid[r+1] = append(grid[r+1], format(value))
				if value > 0 {
					logs += math.Log(value)
					n++
				}
			}
			means = append(means, format(math.Exp(logs/n)))
		}
		grid = slices.DeleteFunc(grid, func(line []string) bool { return strings.Join(line[1:], "") == "" })
		if m.relative && a.Traces {
			grid = append(grid, means)
		}
		text += "\n\n" + strings.Replace(a.title(&m), "÷", "/", 1) + "\n" + table.Grid(grid, 1)
	}
	return text
}

// Figure has a chart for each measure.
func (a *Answer) Figure(note string) *plot.Figure {
	f := &plot.Figure{Title: a.Title, Note: note, Apart: true, Tall: len(a.Measures) == 1}
	for _, row := range a.Rows {
		f.Xs = append(f.Xs, row.Load)
	}
	for _, arm := range a.Arms {
		f.Series = append(f.Series, arm.Label)
	}
	for _, m := range a.Measures {
		title := strings.Replace(a.title(&m), " in 1,000", "\nin 1,000", 1)
		chart := plot.Chart{Title: title, FromZero: !m.relative, Log: m.wide, Points: make([][]plot.Point, len(a.Arms))}
		for x := range a.Rows {
			for i := range a.Arms {
				if y := m.shown(&a.Rows[x], i); !math.IsNaN(y) {
					chart.Points[i] = append(chart.Points[i], plot.Point{X: x, Y: y, Low: y, High: y})
				}
			}
		}
		f.Charts = append(f.Charts, chart)
	}
	return f
}
