// Package ui is a small set of immediate-mode widgets. The screen is described
// once for each event, and once more to be drawn, so no click or key is lost to
// a slow frame.
package ui

import (
	"slices"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// dragSlop is how far a pointer may move and still click.
const dragSlop = 6

// UI is the state that widgets keep between passes.
type UI struct {
	*paint.Canvas
	Theme *theme.Theme
	Nodes []Node

	// Inert makes the widgets that follow ignore input, as those under a menu do.
	Inert bool

	event Event
	taken bool // a widget has used the event's key

	pointers    map[int]paint.Point // those that are down
	at, before  paint.Point         // the pointer now, and before the event
	origin      paint.Point         // where it went down
	hovering    bool
	dragged     bool
	hot, next   ID // under the pointer in the last pass, and so far in this one
	active      ID // where the pointer went down
	hint        string
	hintFor     paint.Rect
	focus       ID
	focusRect   paint.Rect
	focusMoved  bool
	showFocus   bool
	editor      editor
	scrolls     map[ID]*scroll
	needsRepass bool
}

// New makes a UI that draws on a canvas.
func New(canvas *paint.Canvas) *UI {
	return &UI{Canvas: canvas, Theme: theme.Dark, pointers: map[int]paint.Point{}, scrolls: map[ID]*scroll{}}
}

// BeginPass starts describing the screen, with one event to answer or none.
func (u *UI) BeginPass(e Event) {
	u.event, u.taken, u.Inert, u.hint, u.next, u.before = e, false, false, "", "", u.at
	switch e.Kind {
	case Down:
		if u.pointers[e.Pointer] = e.At; len(u.pointers) == 1 {
			u.at, u.before, u.origin, u.active, u.dragged, u.showFocus = e.At, e.At, e.At, u.hot, false, false
			if u.focus != u.hot {
				u.focus = ""
			}
		} else {
			u.dragged = true
		}
	case Move, Wheel:
		if old, down := u.pointers[e.Pointer]; down && e.Kind == Move {
			u.before, u.pointers[e.Pointer] = old, e.At
			u.dragged = u.dragged || e.At.Sub(u.origin).Len() > dragSlop
		}
		u.at, u.hovering = e.At, !e.Touch
	case Leave:
		clear(u.pointers)
		u.hovering, u.active = false, ""
	case Focus:
		u.SetFocus(e.ID)
		u.showFocus = u.showFocus || e.ID != "" && len(u.pointers) == 0
	case Press:
		if u.showFocus = true; e.Key == KeyTab {
			u.MoveFocus(map[bool]int{false: 1, true: -1}[e.Shift])
			u.taken = true
		}
	default:
	}
	u.Nodes = u.Nodes[:0]
}

// EndPass draws what goes over everything, and reports whether the pass has
// changed something that the next will show.
func (u *UI) EndPass(bounds paint.Rect) (again bool) {
	if u.event.Kind == Up {
		if delete(u.pointers, u.event.Pointer); len(u.pointers) == 0 {
			u.active = ""
		}
	}
	if u.hint != "" {
		u.Tip(bounds, paint.Point{u.hintFor.Centre().X(), u.hintFor.Y}, u.hint)
	}
	if !slices.ContainsFunc(u.Nodes, func(n Node) bool { return n.ID == u.focus && n.focusable() }) {
		u.focus = ""
	}
	again, u.needsRepass, u.hot = u.needsRepass || u.hot != u.next, false, u.next
	return again
}

// Focused is the widget that has the keyboard, if any.
func (u *UI) Focused() ID { return u.focus }

// ByKeyboard reports whether the focus was last moved with keys.
func (u *UI) ByKeyboard() bool { return u.showFocus }

// SetFocus gives a widget the keyboard.
func (u *UI) SetFocus(id ID) { u.focus, u.focusMoved = id, u.focusMoved || id != u.focus }

// MoveFocus goes so many widgets on in the order of the pass so far, or of the last one.
func (u *UI) MoveFocus(by int) {
	var order []ID
	for _, n := range u.Nodes {
		if n.focusable() {
			order = append(order, n.ID)
		}
	}
	if len(order) > 0 {
		at := slices.Index(order, u.focus)
		if at < 0 && by < 0 {
			at = 0
		}
		u.SetFocus(order[(at+by+len(order))%len(order)])
		u.showFocus = true
	}
}

// Pressed takes the event if it is one of these keys and no widget has taken it.
func (u *UI) Pressed(keys ...Key) bool {
	if u.event.Kind != Press || u.taken || !slices.Contains(keys, u.event.Key) {
		return false
	}
	u.taken = true
	return true
}

// PressedOutside reports whether the event is the pointer going down outside a rectangle.
func (u *UI) PressedOutside(r paint.Rect) bool { return u.event.Kind == Down && !r.Has(u.event.At) }

// Pointer is where the mouse is, if there is one over the screen.
func (u *UI) Pointer() (paint.Point, bool) { return u.at, u.hovering }

// Cover keeps the pointer from the widgets drawn before, under a rectangle.
func (u *UI) Cover(r paint.Rect) {
	if r.Has(u.at) {
		u.next = "cover"
	}
}

// Describe gives a screen reader some text.
func (u *UI) Describe(id ID, role Role, text string) {
	if text != "" && !u.Inert {
		u.Nodes = append(u.Nodes, Node{ID: id, Role: role, Label: text})
	}
}

// response is how the user is treating a widget.
type response struct{ hovered, held, clicked, focused bool }

func (u *UI) interact(n Node) (r response) {
	if u.Inert {
		return r
	}
	whole := n.Rect
	n.Rect = whole.Intersect(u.Visible())
	u.Nodes = append(u.Nodes, n)
	if n.Rect.Has(u.at) {
		u.next = n.ID
	}
	if n.Disabled {
		return r
	}
	r = response{hovered: u.hot == n.ID && u.hovering && (u.active == "" || u.active == n.ID), held: u.active == n.ID, focused: u.focus == n.ID}
	if r.focused {
		u.focusRect = whole
	}
	r.clicked = u.event.Kind == Up && r.held && n.Rect.Has(u.event.At) || u.event.Kind == Activate && u.event.ID == n.ID
	return r
}

func (u *UI) ring(r paint.Rect, focused bool) {
	const clearance, width = 3, 2
	if focused && u.showFocus {
		u.Stroke(r.Inset(-clearance, -clearance), theme.Corner+clearance, width, u.Theme.Focus)
	}
}

// Tip draws lines of text in a box near a point, inside bounds. The first is a title.
func (u *UI) Tip(bounds paint.Rect, at paint.Point, lines ...string) {
	const lift = 10
	box := paint.Rect{H: float64(len(lines))*theme.Small.Line() + theme.Gap}
	for _, line := range lines {
		box.W = min(max(box.W, u.Width(line, theme.Small)+2*theme.Gap+2), bounds.W)
	}
	box.X, box.Y = min(max(at.X()-box.W/2, bounds.X+2), bounds.Right()-box.W-2), at.Y()-lift-box.H
	if box.Y < bounds.Y {
		box.Y = at.Y() + lift + theme.Control
	}
	u.Fill(box, theme.Corner, u.Theme.Control)
	u.Stroke(box, theme.Corner, 1, u.Theme.Hover)
	box = box.Inset(theme.Gap, theme.Gap/2)
	for i, line := range lines {
		colour := u.Theme.Text
		if i > 0 {
			colour = u.Theme.Muted
		}
		u.Text(line, box.CutTop(theme.Small.Line()), theme.Small, paint.Left, colour)
	}
}
