package ui

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

const longestText = 1 << 18

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// editor is the field being typed in. In a browser the shell's own input element
// lies over the field and does this instead, since it alone has the clipboard
// and the phone's keyboard.
type editor struct {
	id       ID
	text     []rune
	caret    int
	selected bool // all of it, so that typing replaces it
	changed  bool
}

// Field draws a line of text to edit. It returns the new text when the user
// presses Enter, or leaves it changed. Escape cancels the edit. Both keys give
// up the focus, so that a clicker works again.
func (u *UI) Field(r paint.Rect, id ID, label, text string) (edited string, done bool) {
	state := u.interact(Node{ID: id, Role: RoleField, Label: label, Value: text, Rect: r})
	e := &u.editor
	if state.clicked && !u.pointer.dragged {
		u.SetFocus(id)
		e.selected = false
	}
	switch {
	case u.event.Kind == Commit && u.event.ID == id:
		edited, done = u.event.Text, true
		e.id = ""
	case !state.focused && e.id == id:
		edited, done = string(e.text), e.changed
		e.id = ""
	case state.focused && e.id != id && (e.id == "" || !e.changed):
		*e = editor{id: id, text: []rune(text), caret: len([]rune(text)), selected: true}
	case state.focused && e.id == id && u.Pressed(KeyEnter):
		edited, done = string(e.text), true
		e.id, u.focus = "", ""
	case state.focused && e.id == id:
		if !e.changed && text != string(e.text) {
			e.text, e.caret = []rune(text), len([]rune(text))
		}
		u.edit()
	}

	u.Fill(r, theme.Corner, u.Theme.Background)
	u.Stroke(r, theme.Corner, 1, u.Theme.Hover)
	inside := r.Inset(theme.Gap, 0)
	if state.focused && e.id == id {
		u.Stroke(r, theme.Corner, 2, u.Theme.Focus)
		u.drawEditor(inside)
	} else {
		u.Text(text, inside, theme.Body, paint.Left, u.Theme.Text)
	}
	return edited, done
}

func (u *UI) edit() {
	e := &u.editor
	replace := func(from, to int, with string) {
		if e.selected {
			from, to = 0, len(e.text)
		}
		from, to = max(from, 0), min(to, len(e.text))
		typed := []rune(oneLine.Replace(with))
		if len(e.text)+len(typed) <= longestText {
			e.text = slices.Replace(e.text, from, to, typed...)
			e.caret = from + len(typed)
			e.selected, e.changed = false, true
		}
	}
	move := func(to int) { e.caret, e.selected = min(max(to, 0), len(e.text)), false }
	switch {
	case u.event.Kind == Type:
		replace(e.caret, e.caret, u.event.Text)
	case u.Pressed(KeyBackspace):
		replace(e.caret-1, e.caret, "")
	case u.Pressed(KeyDelete):
		replace(e.caret, e.caret+1, "")
	case u.Pressed(KeyLeft):
		move(e.caret - 1)
	case u.Pressed(KeyRight):
		move(e.caret + 1)
	case u.Pressed(KeyHome):
		move(0)
	case u.Pressed(KeyEnd):
		move(len(e.text))
	case u.Pressed(KeySelectAll):
		e.selected = true
	case u.Pressed(KeyEscape):
		e.id, u.focus = "", ""
	default:
		u.taken = true // a letter is no shortcut here
	}
}

func (u *UI) drawEditor(r paint.Rect) {
	const mostShown = 400
	e := &u.editor
	first := max(e.caret-mostShown, 0)
	text := string(e.text[first:min(e.caret+mostShown, len(e.text))])
	caret, width := u.Width(string(e.text[first:e.caret]), theme.Body), u.Width(text, theme.Body)
	x := r.X - max(caret-r.W+2, 0)
	line := paint.Rect{X: x, Y: r.Centre().Y() - theme.Body.Line()/2, W: width, H: theme.Body.Line()}
	u.Clipped(r, func() {
		if e.selected {
			u.Fill(line, 2, u.Theme.Focus.Fade(0.3))
		}
		u.Text(text, line, theme.Body, paint.Left, u.Theme.Text)
		u.Fill(paint.Rect{X: x + caret, Y: line.Y, W: 1.5, H: line.H}, 0, u.Theme.Text)
	})
}
