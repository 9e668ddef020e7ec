package pool

import (
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	tagHeight  = 18
	taggedArea = 200 // the side of the smallest area in which tags are always shown

	// taggedHeight is the height below which the room for tags would cost the ring too much of its size.
	taggedHeight = 260
)

// tag names a part of the picture from outside the pool, so that it covers no buffer.
// A lesson points at a part by lighting its tag up.
type tag struct {
	text    string
	box     paint.Rect
	colour  paint.Colour
	pointed bool
}

// tagRoom is the height that a ring leaves above and below itself.
func (v *View) tagRoom() float64 {
	if v.area.W < taggedArea || v.area.H < taggedHeight {
		return margin
	}
	return tagHeight + 3
}

// placeTags names the hand and the bgwriter where they stand, and the batches if a lesson is about them.
func (v *View) placeTags(u *ui.UI, s *Scene) {
	v.tags = v.tags[:0]
	if s.Hand < 0 || v.camera.now != home {
		return
	}
	add := func(part, text string, colour paint.Colour) {
		pointed := s.Point == part
		at, found := v.Part(part, s.Pane)
		if !found || !pointed && (v.tagRoom() < tagHeight || !v.layout.ring) {
			return
		}
		box := v.besidePart(at, u.Width(text, theme.SmallStrong)+theme.Padding)
		v.tags = append(v.tags, tag{text, box, colour, pointed})
	}
	add("hand", "hand", v.handColour(u, s))
	if s.Lead.Cools && s.Lead.Length > 0 && v.area.W > v.area.H+taggedArea {
		add("lead", "bgwriter cools here", u.Theme.Lead)
	} else {
		add("lead", "bgwriter", u.Theme.Lead)
	}
	if s.Point == "lanes" {
		add("lanes", "batches", u.Theme.Text)
	}
}

// besidePart finds a box next to a part that is clear of the ring and of the other tags.
// If there is no room straight outwards, it goes round the ring to the nearest place that has.
func (v *View) besidePart(at paint.Point, width float64) paint.Rect {
	const turnPerTry, tries = 1. / 180, 60
	if !v.layout.ring {
		return v.confined(paint.Around(at.Sub(paint.Point{0, tagHeight/2 + 2}), width, tagHeight))
	}
	outwards := at.Sub(v.origin())
	turns := math.Atan2(outwards.X(), -outwards.Y()) / (2 * math.Pi)
	boxAt := func(turns float64) paint.Rect {
		direction := paint.OnCircle(paint.Point{}, 1, turns)
		reach := math.Abs(direction.X())*width/2 + math.Abs(direction.Y())*tagHeight/2
		return paint.Around(v.origin().Add(direction.Mul(v.rim()+reach)), width, tagHeight)
	}
	for try := range tries {
		for _, sense := range [...]float64{1, -1} {
			box := v.confined(boxAt(turns + sense*float64(try)*turnPerTry))
			taken := slices.ContainsFunc(v.tags, func(t tag) bool { return !t.box.Intersect(box).Empty() })
			if !taken && v.distanceTo(box) >= v.camera.scale()+1 {
				return box
			}
		}
	}
	return v.confined(boxAt(turns))
}

// distanceTo is how near a box comes to the middle of the ring.
func (v *View) distanceTo(box paint.Rect) float64 {
	centre := v.origin()
	nearest := paint.Point{min(max(centre.X(), box.X), box.Right()), min(max(centre.Y(), box.Y), box.Bottom())}
	return nearest.Sub(centre).Len()
}

// confined moves a box into the view's area.
func (v *View) confined(box paint.Rect) paint.Rect {
	box.X = max(min(box.X, v.area.Right()-box.W), v.area.X)
	box.Y = max(min(box.Y, v.area.Bottom()-box.H), v.area.Y)
	return box
}

func (v *View) drawTags(u *ui.UI) {
	for _, t := range v.tags {
		fill, ink := u.Theme.Background.Fade(0.8), t.colour
		if t.pointed {
			fill, ink = u.Theme.Accent, u.Theme.OnAccent
		}
		u.Fill(t.box, tagHeight/2, fill)
		u.Text(t.text, t.box, theme.SmallStrong, paint.Middle, ink)
	}
}

// Tagged reports whether a tag lies over a point.
func (v *View) Tagged(p paint.Point) bool {
	return slices.ContainsFunc(v.tags, func(t tag) bool { return t.box.Inset(-1, -1).Has(p) })
}

// Part is where a named part of the picture is, for a lesson to point at.
func (v *View) Part(name string, p *frame.Pane) (at paint.Point, ok bool) {
	switch {
	case name == "hand" && p.Hand >= 0 && v.layout.ring:
		return paint.OnCircle(v.origin(), v.camera.scale(), v.handTurns(v.handPosition(p, p.Hands()[0]))), true
	case name == "hand" && p.Hand >= 0:
		return v.at(float64(int(p.Hand)/v.layout.minors), float64(int(p.Hand)%v.layout.minors)), true
	case name == "lanes" && v.lanes.count > 0 && p.Batch > 1:
		return v.OnLane(v.lanes.count/2, float64(int(p.Hand)+2*(v.layout.count-p.Batch))), true
	case name == "lead" && v.lanes.lead:
		return v.OnLane(LeadLane, float64(p.Lead.Cursor)), true
	}
	return at, false
}
