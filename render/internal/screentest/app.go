// Package screentest drives the whole screen with no display, as a user would,
// for the tests of its parts.
package screentest

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/screen"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// Size is that of a window.
type Size struct{ W, H float64 }

// Some usual windows.
var (
	Laptop     = Size{1280, 720}
	Phone      = Size{390, 844}
	SmallPhone = Size{320, 568}
	Projectors = []Size{{1024, 768}, {1280, 720}, {1920, 1080}}
	AllSizes   = []Size{{1600, 900}, Laptop, {1024, 768}, {844, 390}, {768, 1024}, Phone, SmallPhone}
)

// Desk is a platform with no file dialog, as the window is. It keeps what it is given.
type Desk struct {
	Copied string
	Saved  []frame.File
}

// Save implements [part.Services].
func (d *Desk) Save(f frame.File) (string, error) {
	d.Saved = append(d.Saved, f)
	return f.Name, nil
}

// Copy implements [part.Services].
func (d *Desk) Copy(text string) error {
	d.Copied = text
	return nil
}

// CanPick implements [part.Services].
func (*Desk) CanPick() bool { return false }

// PickFile implements [part.Services].
func (*Desk) PickFile() {}

// Page implements [part.Services].
func (*Desk) Page() string { return "page" }

// OpenPage implements [part.Services].
func (*Desk) OpenPage(string) {}

// OpenFile finds at any path a scenario with 77 buffers.
func (*Desk) OpenFile(string) (*io.SectionReader, error) {
	return File("buffers = 77\nwarmup = 0"), nil
}

// File makes some text into the content of a file.
func File(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

// App is a screen on a player.
type App struct {
	*screen.Screen
	Player *player.Player
	Desk   Desk
	Window Size

	t       testing.TB
	fingers int
	timeMs  float64
}

// Start opens a link in a window, paused.
func Start(t testing.TB, window Size, link string) *App {
	t.Helper()
	a := &App{Player: player.New(runner.Sim), Window: window, t: t}
	t.Cleanup(a.Player.Close)
	var err error
	a.Screen, err = screen.New(a.Player, &a.Desk)
	if err != nil {
		t.Fatal(err)
	}
	a.Player.KeepStill()
	a.Player.Send(frame.Command{Do: frame.OpenLink, Text: link})
	a.Give()
	if a.Frame.Notice.IsError {
		t.Fatalf("%s: %s", link, a.Frame.Notice.Text)
	}
	return a
}

// Give answers events as the renderer does, letting the player finish after each, and then draws.
func (a *App) Give(events ...ui.Event) {
	const mostPasses = 4
	for _, e := range events {
		a.Answer(e, a.Window.W, a.Window.H)
		a.Show(a.Player.Settle(), 0)
	}
	a.Show(a.Player.Settle(), 0)
	for range mostPasses {
		if !a.Pass(ui.Event{}, a.Bounds(a.Window.W, a.Window.H), 1) {
			return
		}
	}
	a.t.Fatal("the screen never comes to rest")
}

// Resize changes the window.
func (a *App) Resize(window Size) {
	a.Window = window
	a.Give()
}

// Key is the event of pressing a key.
func Key(k ui.Key) ui.Event { return ui.Event{Kind: ui.Press, Key: k} }

// Press presses keys, one after another.
func (a *App) Press(keys ...ui.Key) {
	for _, k := range keys {
		a.Give(Key(k))
	}
}

// TabTo presses Tab until a widget has the focus.
func (a *App) TabTo(id ui.ID) {
	a.t.Helper()
	for range 200 {
		a.Press(ui.KeyTab)
		if a.Focused() == id {
			return
		}
	}
	a.t.Fatalf("Tab never reaches %s", id)
}

// Has reports whether the last pass had a node, in view or not.
func (a *App) Has(id ui.ID) bool {
	return slices.ContainsFunc(a.Nodes, func(n ui.Node) bool { return n.ID == id })
}

// Node is one that the last pass must have had.
func (a *App) Node(id ui.ID) ui.Node {
	a.t.Helper()
	i := slices.IndexFunc(a.Nodes, func(n ui.Node) bool { return n.ID == id })
	if i < 0 {
		a.t.Fatalf("at %v there is no %s", a.Window, id)
	}
	return a.Nodes[i]
}

// Item is the open menu's item whose label starts with some text.
func (a *App) Item(label string) ui.ID {
	a.t.Helper()
	i := slices.IndexFunc(a.Nodes, func(n ui.Node) bool { return strings.HasPrefix(n.Label, label) })
	if i < 0 || !a.MenuIsOpen() {
		a.t.Fatalf("no menu offers %q", label)
	}
	return a.Nodes[i].ID
}

// Centre is the middle of a node, in the window's units.
func (a *App) Centre(id ui.ID) paint.Point {
	a.t.Helper()
	n := a.Node(id)
	if n.Rect.Empty() {
		a.t.Fatalf("at %v, %s is out of view", a.Window, id)
	}
	return n.Rect.Centre().Mul(a.Magnification(a.Window.W, a.Window.H))
}

// Touch puts a new finger down, so long after the last one, moves it through some points and lifts it.
func (a *App) Touch(afterMs float64, path ...paint.Point) {
	a.fingers++
	a.timeMs += afterMs
	finger := func(kind ui.EventKind, at paint.Point) ui.Event {
		return ui.Event{Kind: kind, At: at, Pointer: a.fingers, Touch: true, TimeMs: a.timeMs}
	}
	events := []ui.Event{finger(ui.Down, path[0])}
	for _, at := range path[1:] {
		events = append(events, finger(ui.Move, at))
	}
	a.Give(append(events, finger(ui.Up, path[len(path)-1]))...)
}

// Tap taps widgets, a second apart.
func (a *App) Tap(ids ...ui.ID) {
	a.t.Helper()
	for _, id := range ids {
		a.Touch(1000, a.Centre(id))
	}
}
