package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/experiment/plot"
	"github.com/coolclock/coolclock/internal/run/replay"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

type curveFlags struct {
	Curve   bool     `help:"Print miss ratios by size, with opt as the bound. Without --buffers the sizes span the trace's pages, and with one size they lie around it." group:"Curves"`
	Plot    []string `help:"Also draw the curve to an .svg or .png file. May be repeated." placeholder:"FILE" sep:"none" group:"Curves"`
	NoBound bool     `help:"Leave opt out of the curve, for a trace too long for it." group:"Curves"`
}

func (f *curveFlags) wanted() bool { return f.Curve || f.Plot != nil || f.NoBound }

// parseSizes reads pool sizes, and ranges such as 128MB..4GB.
func parseSizes(texts []string) (sizes []int, err error) {
	const pointsInRange, mostSizes = 12, 200
	for _, text := range texts {
		var ends []int
		for end := range strings.SplitSeq(text, "..") {
			var v settings.Values
			if err := v.Set("buffers", end); err != nil {
				return nil, err
			}
			ends = append(ends, v.Buffers)
		}
		if len(ends) > 2 || !slices.IsSorted(ends) {
			return nil, badinput.Errorf("--buffers %s is no range; write the smaller size first, as in 128MB..4GB", usertext.Quote(text))
		}
		if sizes = append(sizes, replay.Between(ends[0], ends[len(ends)-1], pointsInRange)...); len(sizes) > mostSizes {
			return nil, badinput.Errorf("--buffers has more than the limit of %d sizes; give fewer", mostSizes)
		}
	}
	return sizes, nil
}

func (f *curveFlags) shape(job *replay.Job) {
	if !f.NoBound && !slices.Contains(job.Policies, replay.Bound) {
		job.Policies = append(job.Policies, replay.Bound)
	}
	if slices.Sort(job.Sizes); len(job.Sizes) == 1 {
		job.Sizes = replay.Around(job.Sizes[0], engine.MaxBuffers)
	}
	job.Sizes = slices.Compact(job.Sizes)
}

func printCurve(w io.Writer, name string, c *frame.Curve) error {
	records := c.Records()
	copy(records[0][2:], c.Policies)
	for i, size := range c.Sizes {
		records[i+1][0] = number.Count(int64(size))
	}
	_, err := fmt.Fprintln(w, usertext.Printable(fmt.Sprintf("%s\n\n%s\n\n%s", table.Wrap(name+": miss ratio in percent"), table.Grid(records, 2),
		table.Wrap(c.Note+" coolclock "+buildVersion()))))
	return err
}

func curveFigure(name string, c *frame.Curve) *plot.Figure {
	chart := plot.Chart{Title: "miss ratio, %", FromZero: true, Points: make([][]plot.Point, len(c.Policies))}
	f := &plot.Figure{Title: "Miss ratio of " + usertext.Shorten(name), Note: table.Wrap(c.Note), XTitle: "buffers, and their size", Series: c.Policies, Tall: true}
	for n, size := range c.Sizes {
		f.Xs, f.Places = append(f.Xs, number.Count(int64(size))+"\n"+number.Size(size)), append(f.Places, math.Log(float64(size)))
		for i := range c.Policies {
			y := c.Percent(i, n)
			chart.Points[i] = append(chart.Points[i], plot.Point{X: n, Y: y, Low: y, High: y})
		}
	}
	f.Charts = []plot.Chart{chart}
	return f
}
