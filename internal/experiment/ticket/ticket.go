// Package ticket draws advice as a plot, and as one page that can go on a change ticket.
package ticket

import (
	_ "embed" // for the page's template
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"

	"github.com/coolclock/coolclock/internal/experiment/plot"
	"github.com/coolclock/coolclock/internal/run/advice"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Figure is the hit ratio and the reads against the pool's size. The advice must have sizes.
func Figure(a *advice.Advice) *plot.Figure {
	hitRatio := plot.Chart{Title: "hit ratio, %", LeastSpan: 2, Points: make([][]plot.Point, 2)}
	reads := plot.Chart{Title: "reads a second", FromZero: true, Points: make([][]plot.Point, 2)}
	f := &plot.Figure{
		Title: "Other sizes of pool for " + usertext.Shorten(a.Server), Note: table.Wrap(a.Heading()), XTitle: "shared_buffers",
		Series: []string{"estimated, with its range", "measured"},
	}
	for x, s := range a.Sizes {
		f.Xs = append(f.Xs, fmt.Sprint(a.Size(s.Buffers), "\n×", s.Factor))
		f.Places = append(f.Places, math.Log(s.Factor))
		series := []int{0}
		if s.Factor == 1 {
			series = []int{0, 1}
			s.Low, s.High, s.FewestReads, s.MostReads = s.HitRatio, s.HitRatio, s.ReadsPerSecond, s.ReadsPerSecond
		}
		for _, i := range series {
			hitRatio.Points[i] = append(hitRatio.Points[i], plot.Point{X: x, Y: 100 * s.HitRatio, Low: 100 * s.Low, High: 100 * s.High})
			reads.Points[i] = append(reads.Points[i], plot.Point{X: x, Y: s.ReadsPerSecond, Low: s.FewestReads, High: s.MostReads})
		}
	}
	f.Charts = []plot.Chart{hitRatio, reads}
	return f
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Parse(pageText))

const relationsOnPage = 8

// WritePage writes an HTML page that needs no other file, and prints on one sheet.
func WritePage(w io.Writer, a *advice.Advice, version string) error {
	content := struct {
		*advice.Advice
		Version          string
		Plot             template.URL
		SizeTable, Churn [][]string
	}{Advice: a, Version: version, Churn: a.RelationRows(relationsOnPage)}
	if a.Refusal == nil {
		figure := Figure(a)
		figure.Title, figure.Note = "", "" // The page says both.
		figure.Charts = figure.Charts[1:]  // The reads alone leave room for the rest on the sheet.
		svg, err := figure.SVG()
		if err != nil {
			return err
		}
		content.Plot = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		content.SizeTable = a.SizeRows()
	}
	return page.Execute(w, content)
}
