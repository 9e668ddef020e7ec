package ui

import (
	"io"

	"github.com/coolclock/coolclock/render/internal/paint"
)

// Event is one piece of input. The window and the browser's shell both make them.
type Event struct {
	Kind    EventKind   `json:"kind"`
	At      paint.Point `json:"at"`
	Pointer int         `json:"pointer"`
	Touch   bool        `json:"touch"`
	Joins   bool        `json:"joins"`  // of Down: another finger is down already
	TimeMs  float64     `json:"time"`   // of Down, from any fixed moment; 0 if it is not known
	Amount  float64     `json:"amount"` // of a wheel, in pixels downwards; of Slide, from 0 to 1
	Key     Key         `json:"key"`
	Shift   bool        `json:"shift"`
	ID      ID          `json:"id"`
	Name    string      `json:"name"`
	Text    string      `json:"text"`

	Content *io.SectionReader `json:"-"` // of a File
}

// EventKind says what an Event is. The zero kind is no event.
type EventKind string

// The kinds.
const (
	Move  EventKind = "move"
	Down  EventKind = "down"
	Up    EventKind = "up"
	Leave EventKind = "leave" // the pointer has gone, or the system has taken it
	Wheel EventKind = "wheel"
	Press EventKind = "press" // a Key
	Type  EventKind = "type"  // Text for the field that has the focus

	// The browser's own controls, which stand in for the widget ID.
	Focus    EventKind = "focus"
	Activate EventKind = "activate"
	Slide    EventKind = "slide"
	Commit   EventKind = "commit" // a field's Text

	File    EventKind = "file"    // one was dropped or picked: Name and Content
	Refused EventKind = "refused" // the platform could not do something: Text

	// Settle is no input. It lets the widgets follow an event before the next one.
	Settle EventKind = "settle"
)

// Key is a key's name as browsers give it: a character, or a word.
type Key string

// The keys that are words.
const (
	KeyTab       Key = "Tab"
	KeyEnter     Key = "Enter"
	KeyEscape    Key = "Escape"
	KeyBackspace Key = "Backspace"
	KeyDelete    Key = "Delete"
	KeyLeft      Key = "ArrowLeft"
	KeyRight     Key = "ArrowRight"
	KeyUp        Key = "ArrowUp"
	KeyDown      Key = "ArrowDown"
	KeyHome      Key = "Home"
	KeyEnd       Key = "End"
	KeyPageUp    Key = "PageUp"
	KeyPageDown  Key = "PageDown"
	KeySpace     Key = " "
	KeySelectAll Key = "SelectAll"
)

// ID names a widget from one frame to the next.
type ID string

// Node describes a widget or a text to a screen reader.
type Node struct {
	ID      ID         `json:"id"`
	Role    Role       `json:"role"`
	Label   string     `json:"label"`
	Value   string     `json:"value,omitempty"`
	Level   float64    `json:"level,omitempty"` // of a slider
	Toggle  bool       `json:"toggle,omitempty"`
	Pressed bool       `json:"pressed,omitempty"`
	WhyNot  string     `json:"whyNot,omitempty"` // If it is set the widget is disabled, for this reason.
	Rect    paint.Rect `json:"rect"`             // the part that is in view
	Cut     bool       `json:"cut,omitempty"`    // Some or all of it is out of view.
}

// Role is what a Node is.
type Role string

// The roles. The first four take the focus.
const (
	RoleButton  Role = "button"
	RoleSlider  Role = "slider"
	RoleField   Role = "field"
	RolePicture Role = "picture"
	RoleText    Role = "text"
	RoleStatus  Role = "status" // read out when it changes
	RoleAlert   Role = "alert"
)

func (n *Node) focusable() bool {
	return n.WhyNot == "" && (n.Role == RoleButton || n.Role == RoleSlider || n.Role == RoleField || n.Role == RolePicture)
}
