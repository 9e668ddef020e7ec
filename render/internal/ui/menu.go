package ui

import (
	"fmt"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

// Item is one line of a menu.
type Item struct {
	Label, Detail string
	Checked       bool
	WhyNot        string // If it is set the item is disabled, for this reason.
	Choose        func()
}

// menu is a list that drops from a button. The zero value is closed.
type menu struct {
	opener ID
	anchor paint.Rect
	items  []Item
	fresh  bool // It was opened in this pass.
}

const (
	menuScroll ID = "menu"

	menuPadding = 5
	itemHeight  = 30
	tickWidth   = 26
)

// MenuIsOpen reports whether a menu is showing.
func (u *UI) MenuIsOpen() bool { return u.menu.items != nil }

// OpenMenu shows items by the button that was pressed.
func (u *UI) OpenMenu(opener ID, anchor paint.Rect, items []Item) {
	u.menu = menu{opener, anchor, items, true}
}

// OpenSubmenu shows other items in the place of the menu whose item was chosen.
func (u *UI) OpenSubmenu(items []Item) { u.OpenMenu(u.menu.opener, u.menu.anchor, items) }

// CloseMenu closes the menu, if one is open.
func (u *UI) CloseMenu() { u.menu.items = nil }

// Menu draws the open menu, if there is one, inside bounds. Call it after every other widget.
func (u *UI) Menu(bounds paint.Rect) {
	m := &u.menu
	if !u.MenuIsOpen() {
		return
	}
	if m.fresh {
		u.enterMenu()
	}
	var labels, details float64
	for _, item := range m.items {
		labels = max(labels, u.Width(item.Label, theme.Body))
		details = max(details, u.Width(item.Detail, theme.Small))
	}
	if details > 0 {
		details += theme.Padding
	}
	width := max(tickWidth+labels+details+theme.Padding+2*menuPadding, m.anchor.W)
	box := placeMenu(bounds.Inset(theme.Gap, theme.Gap), m.anchor, width, float64(len(m.items))*itemHeight+2*menuPadding)

	u.Inert = false
	u.Fill(box.Inset(-2, -2), theme.Corner+4, u.Theme.Background.Fade(0.6))
	u.Fill(box, theme.Corner+2, u.Theme.Panel)
	u.Stroke(box, theme.Corner+2, 1, u.Theme.Hover)
	var chosen func()
	u.Scroll(box.Inset(0, 1), menuScroll, menuPadding-1, func(c *Column) {
		for i, item := range m.items {
			if u.menuItem(c.Row(itemHeight), itemID(i), &item, labels) {
				chosen = item.Choose
			}
		}
	})

	pressedOutside := u.event.Kind == Down && !box.Has(u.event.At)
	switch {
	case chosen != nil || pressedOutside || u.Pressed(KeyEscape):
		u.leaveMenu(chosen)
	case u.Pressed(KeyDown):
		u.MoveFocus(1)
	case u.Pressed(KeyUp):
		u.MoveFocus(-1)
	}
	u.taken = true
}

// enterMenu moves the focus into a menu that has just been opened.
func (u *UI) enterMenu() {
	for i, item := range u.menu.items {
		if i == 0 || item.Checked {
			u.SetFocus(itemID(i))
		}
	}
	u.ScrollToTop(menuScroll)
	u.menu.fresh = false
	u.event = Event{Kind: Settle} // The press that opened the menu must not choose from it.
	u.Nodes = u.Nodes[:0]
}

// leaveMenu closes the menu, and carries out the item that was chosen, if one was.
func (u *UI) leaveMenu(chosen func()) {
	u.CloseMenu()
	u.active, u.needsRepass = "", true
	if chosen != nil {
		chosen()
	}
	if !u.MenuIsOpen() && u.showFocus {
		u.SetFocus(u.menu.opener)
		u.Nodes = append(u.Nodes, Node{ID: u.menu.opener, Role: RoleButton}) // This lets the focus outlive the pass.
	}
}

func itemID(i int) ID { return ID(fmt.Sprint("item", i)) }

// placeMenu goes below the anchor, or above if there is more room there.
func placeMenu(bounds, anchor paint.Rect, w, h float64) paint.Rect {
	const gap = 4
	box := paint.Rect{W: min(w, bounds.W), Y: anchor.Bottom() + gap}
	box.X = max(min(anchor.X, bounds.Right()-box.W), bounds.X)
	below, above := bounds.Bottom()-box.Y, anchor.Y-gap-bounds.Y
	box.H = min(h, below)
	if h > below && above > below {
		box.H = min(h, above)
		box.Y = anchor.Y - gap - box.H
	}
	return box
}

func (u *UI) menuItem(r paint.Rect, id ID, item *Item, labelWidth float64) bool {
	ink := u.Theme.Text
	if item.WhyNot != "" {
		ink = u.Theme.Muted.Fade(0.6)
	} else if u.hot == id && u.pointer.hovering {
		u.Fill(r, theme.Corner, u.Theme.Control)
	}
	pressed, _ := u.Pressable(Node{
		ID: id, Label: item.Label, Value: item.Detail, WhyNot: item.WhyNot,
		Toggle: item.Checked, Pressed: item.Checked, Rect: r.Inset(2, 0),
	})
	tick := r.CutLeft(tickWidth)
	if item.Checked {
		u.Icon(IconTick, tick.Centre(), u.Theme.Accent)
	}
	u.Text(item.Label, r.CutLeft(labelWidth+theme.Padding), theme.Body, paint.Left, ink)
	u.Text(item.Detail, r, theme.Small, paint.Left, u.Theme.Muted)
	return pressed
}
