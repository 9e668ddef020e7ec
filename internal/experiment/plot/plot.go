// Package plot draws line charts, stacked in one SVG or PNG file.
package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/coolclock/coolclock/internal/host/safefile"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Figure is some charts that share their x axis and their series.
type Figure struct {
	Title, Note string
	XTitle      string
	Xs          []string  // the values along the axis
	Places      []float64 // where they lie; without it they are evenly spaced
	Tall        bool
	Apart       bool // the Xs are unrelated, so no line joins them and the series stand side by side
	Series      []string
	Charts      []Chart
}

// Chart is one quantity.
type Chart struct {
	Title     string
	FromZero  bool
	Log       bool      // its values are 1 or more, and its axis has powers of ten
	LeastSpan float64   // of the axis, so that noise does not fill it
	Points    [][]Point // for each series
}

// Point is a value at one of the Xs, with the range of its repeats.
type Point struct {
	X            int
	Y, Low, High float64
}

// Check fails if a figure could not be saved at a path.
func Check(path string, inputs ...string) error {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".svg" && ext != ".png" {
		return badinput.Errorf("--plot %s must end in .svg or .png", path)
	}
	return safefile.Check(path, inputs...)
}

// Okabe and Ito's colours. Each series also has its own marker, so that none is told by hue alone.
var (
	colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}
	markers = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
	faint   = color.Gray{225}
	muted   = color.Gray{90}
)

const (
	width, chartHeight = 560, 185
	margin, lineHeight = 14, 13
	legendColumns      = 3
	slantedLabels      = 70
)

func textStyle(size vg.Length, colour color.Color) draw.TextStyle {
	return draw.TextStyle{Color: colour, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, YAlign: draw.YTop, Handler: plot.DefaultTextHandler}
}

// Save writes the figure in the format that the path's ending names.
func (f *Figure) Save(path string) error {
	drawn, err := f.draw(strings.EqualFold(filepath.Ext(path), ".png"))
	if err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	return safefile.WriteBytes(path, drawn)
}

// SVG is the figure as a file's contents.
func (f *Figure) SVG() ([]byte, error) { return f.draw(false) }

func (f *Figure) draw(asPNG bool) ([]byte, error) {
	note := strings.Split(usertext.Printable(f.Note), "\n")
	heading := vg.Length(2+(len(f.Series)+legendColumns-1)/legendColumns) * lineHeight
	height := 3*margin + heading + vg.Length(len(f.Charts)*chartHeight*map[bool]int{false: 2, true: 3}[f.Tall]/2+len(note)*(lineHeight-3))
	if f.Apart {
		height += slantedLabels
	}
	var out vg.CanvasWriterTo = vgsvg.New(width, height)
	if asPNG {
		out = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(160))}
	}
	c := draw.New(out)
	c.FillPolygon(color.White, []vg.Point{c.Min, {X: c.Max.X}, c.Max, {Y: c.Max.Y}})
	c = draw.Crop(c, margin, -margin, margin, -margin)
	c.FillText(textStyle(14, color.Black), vg.Point{X: c.Min.X, Y: c.Max.Y}, usertext.Printable(f.Title))
	for i, name := range f.Series {
		at := vg.Point{X: c.Min.X + c.Size().X*vg.Length(i%legendColumns)/legendColumns, Y: c.Max.Y - vg.Length(2+i/legendColumns)*lineHeight + 2}
		line, marker := styles(i)
		if !f.Apart {
			c.StrokeLine2(line, at.X, at.Y-6, at.X+22, at.Y-6)
		}
		c.DrawGlyph(marker, vg.Point{X: at.X + 11, Y: at.Y - 6})
		c.FillText(textStyle(10, color.Black), vg.Point{X: at.X + 28, Y: at.Y}, usertext.Printable(name))
	}
	for i, line := range note {
		c.FillText(textStyle(8, muted), vg.Point{X: c.Min.X, Y: c.Min.Y + vg.Length((len(note)-i)*(lineHeight-3))}, line)
	}

	c = draw.Crop(c, 0, 0, margin/2+vg.Length(len(note)*(lineHeight-3)), -heading-margin/2)
	var rows [][]*plot.Plot
	for i := range f.Charts {
		p, err := f.chart(i)
		if err != nil {
			return nil, err
		}
		rows = append(rows, []*plot.Plot{p})
	}
	for i, row := range plot.Align(rows, draw.Tiles{Rows: len(rows), Cols: 1, PadY: margin}, c) {
		rows[i][0].Draw(row[0])
	}
	var drawn bytes.Buffer
	_, err := out.WriteTo(&drawn)
	return drawn.Bytes(), err
}

func styles(series int) (draw.LineStyle, draw.GlyphStyle) {
	colour := colours[series%len(colours)]
	line := draw.LineStyle{Color: colour, Width: 1.4}
	if series >= len(colours) {
		line.Dashes = []vg.Length{4, 2}
	}
	return line, draw.GlyphStyle{Color: colour, Radius: 2.8, Shape: markers[series%len(markers)]}
}

// place is where one of the Xs lies, from 0 to one less than their number.
func (f *Figure) place(x int) float64 {
	if n := len(f.Places) - 1; n > 0 {
		return float64(n) * (f.Places[x] - f.Places[0]) / (f.Places[n] - f.Places[0])
	}
	return float64(x)
}

type points struct {
	*Figure
	all   []Point
	shift float64
}

func (p points) Len() int                    { return len(p.all) }
func (p points) XY(i int) (float64, float64) { return p.place(p.all[i].X) + p.shift, p.all[i].Y }
func (p points) YError(i int) (float64, float64) {
	return p.all[i].Y - p.all[i].Low, p.all[i].High - p.all[i].Y
}

func (f *Figure) chart(index int) (*plot.Plot, error) {
	const mostLabels = 12
	chart, p := &f.Charts[index], plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = textStyle(10, muted).Font, textStyle(9, muted).Font
		axis.Color, axis.Tick.Color, axis.Padding = muted, muted, 0
	}
	if p.Y.Label.Text = chart.Title; index == len(f.Charts)-1 {
		p.X.Label.Text = f.XTitle
	}
	var ticks plot.ConstantTicks
	for i, x := range f.Xs {
		if ticks = append(ticks, plot.Tick{Value: f.place(i)}); f.Apart && index == len(f.Charts)-1 || !f.Apart && i%(len(f.Xs)/mostLabels+1) == 0 {
			ticks[i].Label = usertext.Printable(usertext.Shorten(x))
		}
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = faint, nil
	p.Add(grid)
	if f.Apart {
		p.Add(stripes(len(f.Xs)))
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/4, draw.XRight, draw.YCenter
	}
	for i, series := range chart.Points {
		if len(series) == 0 {
			continue
		}
		at := points{Figure: f, all: series}
		if f.Apart {
			at.shift = 0.8 * ((float64(i)+0.5)/float64(len(chart.Points)) - 0.5)
		}
		line, marks, err := plotter.NewLinePoints(at)
		if err != nil {
			return nil, err
		}
		bars, err := plotter.NewYErrorBars(at)
		if err != nil {
			return nil, err
		}
		line.LineStyle, marks.GlyphStyle = styles(i)
		bars.Color, bars.Width, bars.CapWidth = line.Color, 0.8, 5
		if !f.Apart {
			p.Add(bars, line)
		}
		p.Add(marks)
	}
	if chart.FromZero {
		p.Y.Min = 0
	}
	if short := chart.LeastSpan - (p.Y.Max - p.Y.Min); short > 0 {
		p.Y.Min = max(p.Y.Min-short, min(p.Y.Min, 0))
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = -0.3, float64(len(f.Xs))-0.7, ticks
	if f.Apart {
		p.X.Min, p.X.Max = -0.5, float64(len(f.Xs))-0.5
	}
	if chart.Log {
		p.Y.Min, p.Y.Max, p.Y.Scale, p.Y.Tick.Marker = 1, math.Pow(10, math.Ceil(math.Log10(max(p.Y.Max, 10)))), plot.LogScale{}, plot.LogTicks{Prec: -1}
		return p, nil
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = roundAxis(p.Y.Min, p.Y.Max)
	return p, nil
}

// stripes shades every other one of so many Xs.
type stripes int

func (n stripes) Plot(c draw.Canvas, p *plot.Plot) {
	toX, _ := p.Transforms(&c)
	for x := 0.; x < float64(n); x += 2 {
		left, right := toX(x-0.5), toX(x+0.5)
		c.FillPolygon(color.NRGBA{A: 12}, []vg.Point{{X: left, Y: c.Min.Y}, {X: right, Y: c.Min.Y}, {X: right, Y: c.Max.Y}, {X: left, Y: c.Max.Y}})
	}
}

// roundAxis widens a range to multiples of 1, 2 or 5 times a power of ten.
func roundAxis(low, high float64) (from, to float64, ticks plot.ConstantTicks) {
	if !(high > low) {
		low, high = 0, max(2*high, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	first, last := math.Floor(low/step), math.Ceil(high/step)
	for n := first; n <= last; n++ {
		label := fmt.Sprintf("%.*f", max(-int(math.Floor(math.Log10(step))), 0), n*step)
		if step >= 1 {
			label = number.Count(int64(math.Round(n * step)))
		}
		ticks = append(ticks, plot.Tick{Value: n * step, Label: label})
	}
	return first * step, last * step, ticks
}
