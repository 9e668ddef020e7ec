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
	Disabled      bool
	Choose        func()
}

// Menu is a list that drops from a button. The zero value is closed.
type Menu struct {
	opener ID
	anchor paint.Rect
	items  []Item
	fresh  bool
}

const menuScroll ID = "menu"

// IsOpen reports whether the menu is showing.
func (m *Menu) IsOpen() bool { return m.items != nil }

// Open shows items by the button that was pressed.
func (m *Menu) Open(opener ID, anchor paint.Rect, items []Item) {
	*m = Menu{opener, anchor, items, true}
}

// Replace shows other items in the same place, as a submenu.
func (m *Menu) Replace(items []Item) { m.Open(m.opener, m.anchor, items) }

// Menu draws an open menu inside bounds. Call it last.
func (u *UI) Menu(m *Menu, bounds paint.Rect) {
	const padding, rowHeight, tickWidth = 5, 30, 26
	if !m.IsOpen() {
		return
	}
	var labels, details float64
	for i, item := range m.items {
		labels, details = max(labels, u.Width(item.Label, theme.Body)), max(details, u.Width(item.Detail, theme.Small))
		if m.fresh && (i == 0 || item.Checked) {
			u.SetFocus(itemID(i))
		}
	}
	if m.fresh {
		u.ScrollToTop(menuScroll)
		m.fresh, u.event, u.Nodes = false, Event{Kind: Settle}, u.Nodes[:0]
	}
	if details > 0 {
		details += theme.Padding
	}
	box := placeMenu(bounds.Inset(theme.Gap, theme.Gap), m.anchor,
		max(tickWidth+labels+details+theme.Padding+2*padding, m.anchor.W), float64(len(m.items))*rowHeight+2*padding)

	u.Inert = false
	u.Fill(box.Inset(-2, -2), theme.Corner+4, u.Theme.Background.Fade(0.6))
	u.Fill(box, theme.Corner+2, u.Theme.Panel)
	u.Stroke(box, theme.Corner+2, 1, u.Theme.Hover)
	var chosen func()
	u.Scroll(box.Inset(0, 1), menuScroll, padding-1, func(c *Column) {
		for i, item := range m.items {
			if u.menuItem(c.Row(rowHeight), itemID(i), &item, tickWidth, labels) {
				chosen = item.Choose
			}
		}
	})
	switch {
	case chosen != nil || u.PressedOutside(box) || u.Pressed(KeyEscape):
		m.items, u.active, u.needsRepass = nil, "", true
		if chosen != nil {
			chosen()
		}
		if !m.IsOpen() && u.showFocus {
			u.SetFocus(m.opener)
			u.Nodes = append(u.Nodes, Node{ID: m.opener, Role: RoleButton}) // so that the focus outlives this pass
		}
	case u.Pressed(KeyDown):
		u.MoveFocus(1)
	case u.Pressed(KeyUp):
		u.MoveFocus(-1)
	}
	u.taken = true
}

func itemID(i int) ID { return ID(fmt.Sprint("item", i)) }

// placeMenu goes below the anchor, or above if there is more room there.
func placeMenu(bounds, anchor paint.Rect, w, h float64) paint.Rect {
	const gap = 4
	box := paint.Rect{W: min(w, bounds.W), Y: anchor.Bottom() + gap}
	box.X = max(min(anchor.X, bounds.Right()-box.W), bounds.X)
	below, above := bounds.Bottom()-box.Y, anchor.Y-gap-bounds.Y
	if box.H = min(h, below); h > below && above > below {
		box.H = min(h, above)
		box.Y = anchor.Y - gap - box.H
	}
	return box
}

func (u *UI) menuItem(r paint.Rect, id ID, item *Item, tickWidth, labelWidth float64) bool {
	n := Node{ID: id, Label: item.Label, Value: item.Detail, Disabled: item.Disabled, Toggle: item.Checked, Pressed: item.Checked, Rect: r.Inset(2, 2)}
	if u.hot == id && u.hovering && !item.Disabled {
		u.Fill(r, theme.Corner, u.Theme.Control)
	}
	pressed, _ := u.Pressable(n)
	ink := u.Theme.Text
	if item.Disabled {
		ink = u.Theme.Muted.Fade(0.6)
	}
	if tick := r.CutLeft(tickWidth); item.Checked {
		u.Icon(IconTick, tick.Centre(), u.Theme.Accent)
	}
	u.Text(item.Label, r.CutLeft(labelWidth+theme.Padding), theme.Body, paint.Left, ink)
	u.Text(item.Detail, r, theme.Small, paint.Left, u.Theme.Muted)
	return pressed
}
