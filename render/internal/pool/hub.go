package pool

import (
	"math"
	"strings"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	roomyHub = 96 // the radius from which the hub shows everything
	tinyHub  = 28 // below it the headline figure and its label would not fit
)

// hubRadius is the free room in the middle of a ring, clear of the hand and the bgwriter's lead.
func (v *View) hubRadius() float64 {
	if !v.layout.ring || v.camera.now.zoom > 1.6 {
		return 0
	}
	if v.layout.minors == 1 {
		return v.layout.inner*v.camera.scale() - v.pointerLength() - 2
	}
	return v.radius(LeadLane) - theme.Gap
}

// HasHub reports whether the ring has room for the headline figure.
func (v *View) HasHub() bool { return v.hubRadius() >= tinyHub }

// HasRoomyHub reports whether it has room for the hand's cache line too.
func (v *View) HasRoomyHub() bool { return v.hubRadius() >= roomyHub }

// caption is one line of the hub.
type caption struct {
	text   string
	font   paint.Font
	colour paint.Colour
}

func (c caption) height() float64 { return c.font.Size + min(0.4*c.font.Size, 5) }

func heightOf(captions []caption) (height float64) {
	for _, c := range captions {
		height += c.height()
	}
	return height
}

// fitCircle reports whether lines that are centred in a circle, above so much other content, lie wholly inside it.
func fitCircle(u *ui.UI, captions []caption, below, radius float64) bool {
	y := -(heightOf(captions) + below) / 2
	for _, c := range captions {
		furthest := math.Abs(y+c.height()/2) + c.font.Size/2
		if math.Hypot(u.Width(c.text, c.font)/2, furthest) > radius {
			return false
		}
		y += c.height()
	}
	return true
}

// hubCaptions is as much of the headline as fits, in whole words. A figure never stands without its own label.
func (v *View) hubCaptions(u *ui.UI, s *Scene, below float64) (captions []caption) {
	radius, t := v.hubRadius(), u.Theme
	big := paint.Font{Size: math.Round(min(max(radius*0.32, 13), 44)), Bold: true}
	small := paint.Font{Size: math.Round(min(max(radius*0.105, theme.Tiny.Size), 14))}

	// add appends the first wording that fits.
	add := func(font paint.Font, colour paint.Colour, wordings ...string) bool {
		for _, text := range wordings {
			if longer := append(captions, caption{text, font, colour}); fitCircle(u, longer, below, radius) {
				captions = longer
				return true
			}
		}
		return false
	}
	first := s.Headline[0]
	if !add(big, t.Text, first.Value) || !add(small, t.Muted, first.Label, strings.TrimPrefix(first.Label, "recent ")) {
		captions = nil
	}
	if v.Forcing(s.Pane) {
		alarm := paint.Font{Size: small.Size, Bold: true}
		if !add(alarm, t.Bad, "a backend is force-cooling", "force-cooling", "fallback") {
			captions = nil
			add(alarm, t.Bad, "fallback")
		}
	}
	for _, f := range s.Headline[1:] {
		add(small, t.Text, f.Value+" "+f.Label)
	}
	return captions
}

// drawHub puts the headline figures in the middle of a ring.
func (v *View) drawHub(u *ui.UI, s *Scene) {
	if !v.HasHub() {
		return
	}
	var below float64
	if v.HasRoomyHub() && v.ShowsLine(s) {
		below = LineHeight
	}
	captions := v.hubCaptions(u, s, below)
	column := paint.Around(v.origin(), 2*v.hubRadius(), heightOf(captions)+below)
	for _, c := range captions {
		u.Text(c.text, column.CutTop(c.height()), c.font, paint.Middle, c.colour)
	}
	if below > 0 {
		v.DrawLine(u, s, column.Inset(0.3*v.hubRadius(), 0))
	}
}
