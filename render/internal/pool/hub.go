package pool

import (
	"math"
	"strconv"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	roomyHub = 96 // the radius from which the hub shows everything
	tinyHub  = 22 // and below which it shows nothing
	chipSize = 17
)

// hubRadius is the free room in the middle of a ring.
func (v *View) hubRadius() float64 {
	if !v.layout.ring || v.camera.now.zoom > 1.6 {
		return 0
	}
	return v.radius(LeadLane) - theme.Gap
}

// HasHub reports whether the ring has room for the headline figure.
func (v *View) HasHub() bool { return v.hubRadius() >= tinyHub }

// HasRoomyHub reports whether it has room for the hand's cache line too.
func (v *View) HasRoomyHub() bool { return v.hubRadius() >= roomyHub }

// drawHub puts the headline figures in the middle of a ring.
func (v *View) drawHub(u *ui.UI, s *Scene) {
	if !v.HasHub() {
		return
	}
	radius, t := v.hubRadius(), u.Theme
	big := paint.Font{Size: math.Round(min(max(radius*0.3, 13), 44)), Bold: true}
	small := paint.Font{Size: math.Round(min(max(radius*0.105, theme.Tiny.Size), 14))}

	var lines []string
	for _, f := range s.Headline[1:] {
		if line := f.Value + " " + f.Label; u.Width(line, small) < 1.8*radius {
			lines = append(lines, line)
		}
	}
	withLine := v.HasRoomyHub() && v.ShowsLine(s)
	height := big.Size*1.1 + float64(1+len(lines))*small.Line()
	if withLine {
		height += LineHeight
	}
	column := paint.Around(v.origin(), 2*radius, height)
	u.Text(s.Headline[0].Value, column.CutTop(big.Size*1.1), big, paint.Middle, t.Text)
	label, colour := s.Headline[0].Label, t.Muted
	if v.Forcing(s.Pane) {
		label, colour, small.Bold = "force-cool fallback", t.Bad, true
	}
	for _, shorter := range []string{label, map[bool]string{true: "fallback", false: "hits"}[small.Bold]} {
		if u.Width(shorter, small) < 1.9*radius {
			u.Text(shorter, column.CutTop(small.Line()), small, paint.Middle, colour)
			break
		}
	}
	small.Bold = false
	for _, line := range lines {
		u.Text(line, column.CutTop(small.Line()), small, paint.Middle, t.Text)
	}
	if withLine {
		v.DrawLine(u, s, column.Inset(0.3*radius, 0))
	}
}

// LineHeight is the room that DrawLine takes.
const LineHeight = 54

// ShowsLine reports whether the hand's cache line has nodes to move between.
func (v *View) ShowsLine(s *Scene) bool {
	return s.HandNode >= 0 && (v.lanes.count > 1 || s.Locked) && s.Races
}

// DrawLine shows which node holds the hand's cache line, and under each node a
// pip for every backend that is queued for it.
func (v *View) DrawLine(u *ui.UI, s *Scene, r paint.Rect) {
	const pip, mostPips = 1.8, 8
	caption := "hand's cache line"
	if s.Locked {
		caption = "BufFreelistLock"
	}
	nodes, t := v.lanes.count, u.Theme
	pitch := min(chipSize+4, r.W/float64(nodes))
	r.CutTop(theme.Gap)
	u.Text(caption, r.CutTop(theme.Tiny.Line()).Inset(-theme.Gap, 0), theme.Tiny, paint.Middle, t.Muted)
	centre := func(node float64) paint.Point {
		return paint.Point{r.Centre().X() + (node-float64(nodes-1)/2)*pitch, r.Y + chipSize/2 + 2}
	}
	side := min(chipSize, pitch-1)
	v.lineRect = paint.Around(centre(float64(nodes-1)/2), max(float64(nodes)*pitch, u.Width(caption, theme.Tiny)), chipSize+2*theme.Tiny.Line())
	v.lineRect.Y -= 3

	queued := make([]int, nodes)
	for _, b := range s.Backends {
		if b.WantsHand {
			queued[b.Node]++
		}
	}
	for node := range nodes {
		u.Fill(paint.Around(centre(float64(node)), side, chipSize), 4, t.Track)
	}
	u.Fill(paint.Around(centre(v.lineAt), side, chipSize), 4, t.Node(s.HandNode))
	for node, waiting := range queued {
		at, ink := centre(float64(node)), t.Node(node)
		if math.Abs(v.lineAt-float64(node)) < 0.3 {
			ink = t.Background
		}
		if side > theme.Tiny.Size {
			u.TextAt(strconv.Itoa(node), at, paint.Font{Size: theme.Tiny.Size, Bold: true}, paint.Middle, ink)
		}
		for n := range min(waiting, mostPips) {
			u.Disc(at.Add(paint.Point{(float64(n%4) - 1.5) * side / 4, chipSize/2 + 4 + float64(n/4)*2.5*pip}), pip, t.Node(node))
		}
	}
}

// LineRect is where DrawLine last put the nodes.
func (v *View) LineRect() paint.Rect { return v.lineRect }
