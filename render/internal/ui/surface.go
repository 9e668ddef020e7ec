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
	Direct  bool // the zoom follows fingers, so it must not lag
	Tapped  bool
	Hovered bool
	Focused bool
}

// Surface is an area to drag, pinch, scroll and tap.
func (u *UI) Surface(r paint.Rect, id ID, label string) Gesture {
	const pixelsToDouble = 240
	state := u.interact(Node{ID: id, Role: RolePicture, Label: label, Rect: r})
	g := Gesture{Zoom: 1, At: u.at, Tapped: state.clicked && !u.dragged, Hovered: state.hovered && len(u.pointers) == 0, Focused: state.focused}
	switch {
	case u.event.Kind == Wheel && u.next == id && u.hot == id:
		g.Zoom = math.Exp2(-u.event.Amount / pixelsToDouble)
	case u.event.Kind == Move && state.held && u.dragged:
		g.Pan = u.at.Sub(u.before)
		for pointer, other := range u.pointers {
			if apart := u.before.Sub(other).Len(); pointer != u.event.Pointer && apart > dragSlop {
				g.Pan, g.Zoom, g.At, g.Direct = g.Pan.Mul(0.5), u.at.Sub(other).Len()/apart, u.at.Add(other).Mul(0.5), true
				break
			}
		}
	}
	u.ring(r.Inset(4, 4), state.focused)
	return g
}
