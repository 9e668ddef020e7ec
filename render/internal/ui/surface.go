package ui

import (
	"math"

	"github.com/coolclock/coolclock/render/internal/paint"
)

// Gesture is what an event did to a surface.
type Gesture struct {
	Pan     paint.Point
	Zoom    float64 // a factor about At; 1 for none
	At      paint.Point
	Direct  bool // The zoom follows fingers, so it must not lag.
	Tapped  bool
	Hovered bool
	Focused bool
}

// Surface is an area to drag, pinch, scroll and tap.
func (u *UI) Surface(r paint.Rect, id ID, label string) Gesture {
	const pixelsToDouble = 240
	state, p := u.interact(Node{ID: id, Role: RolePicture, Label: label, Rect: r}), &u.pointer
	g := Gesture{Zoom: 1, At: p.at, Tapped: state.clicked && !p.dragged, Hovered: state.hovered && !p.isDown(), Focused: state.focused}
	switch {
	case u.event.Kind == Wheel && u.next == id && u.hot == id:
		g.Zoom = math.Exp2(-u.event.Amount / pixelsToDouble)
	case u.event.Kind == Move && state.held && p.dragged:
		g.Pan = p.at.Sub(p.before)
		u.pinch(&g)
	}
	u.ring(r.Inset(4, 4), state.focused)
	return g
}

// pinch turns the move of one finger into a zoom, if another is down.
func (u *UI) pinch(g *Gesture) {
	p := &u.pointer
	for finger, other := range p.down {
		wasApart := p.before.Sub(other).Len()
		if finger == u.event.Pointer || wasApart <= touchSlop {
			continue
		}
		g.At = p.at.Add(other).Mul(0.5)
		g.Pan = g.Pan.Mul(0.5) // The point between the fingers moves half as far as one of them.
		g.Zoom = p.at.Sub(other).Len() / wasApart
		g.Direct = true
		return
	}
}
