//go:build !js

package render

import (
	"io/fs"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/coolclock/coolclock/internal/host/safefile"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	wheelPixels    = 60 // for one notch
	repeatDelay    = 400 * time.Millisecond
	repeatInterval = 40 * time.Millisecond
)

var namedKeys = map[ebiten.Key]ui.Key{
	ebiten.KeyTab: ui.KeyTab, ebiten.KeyEnter: ui.KeyEnter, ebiten.KeyNumpadEnter: ui.KeyEnter, ebiten.KeyEscape: ui.KeyEscape,
	ebiten.KeyBackspace: ui.KeyBackspace, ebiten.KeyDelete: ui.KeyDelete,
	ebiten.KeyArrowLeft: ui.KeyLeft, ebiten.KeyArrowRight: ui.KeyRight, ebiten.KeyArrowUp: ui.KeyUp, ebiten.KeyArrowDown: ui.KeyDown,
	ebiten.KeyHome: ui.KeyHome, ebiten.KeyEnd: ui.KeyEnd, ebiten.KeyPageUp: ui.KeyPageUp, ebiten.KeyPageDown: ui.KeyPageDown,
}

// windowInput turns the state that Ebitengine polls into events.
type windowInput struct {
	cursor   paint.Point
	down     bool
	held     ebiten.Key
	repeatAt time.Time // zero while no key is held
}

func (h *host) events(events []ui.Event, density float64) []ui.Event {
	return droppedFile(h.input.keyboard(h.input.mouse(events, density)))
}

func (in *windowInput) mouse(events []ui.Event, density float64) []ui.Event {
	x, y := ebiten.CursorPositionF()
	at := paint.Point{x, y}.Mul(1 / density)
	if at != in.cursor {
		in.cursor, events = at, append(events, ui.Event{Kind: ui.Move, At: at})
	}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		in.down, events = true, append(events, ui.Event{Kind: ui.Down, At: at, TimeMs: float64(time.Now().UnixMilli())})
	}
	if in.down && (inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) || !ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)) {
		in.down, events = false, append(events, ui.Event{Kind: ui.Up, At: at})
	}
	if _, notches := ebiten.Wheel(); notches != 0 {
		events = append(events, ui.Event{Kind: ui.Wheel, At: at, Amount: -notches * wheelPixels})
	}
	return events
}

func (in *windowInput) keyboard(events []ui.Event) []ui.Event {
	press := func(key ui.Key) {
		events = append(events, ui.Event{Kind: ui.Press, Key: key, Shift: ebiten.IsKeyPressed(ebiten.KeyShift)})
	}
	command := ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)
	for _, char := range ebiten.AppendInputChars(nil) {
		events = append(events, ui.Event{Kind: ui.Type, Text: string(char)})
		press(ui.Key(strings.ToLower(string(char))))
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		switch name, named := namedKeys[key]; {
		case named:
			press(name)
			in.held, in.repeatAt = key, time.Now().Add(repeatDelay)
		case command && key == ebiten.KeyA:
			press(ui.KeySelectAll)
		case command && key == ebiten.KeyV:
			if text, err := clipboard.ReadAll(); err == nil {
				events = append(events, ui.Event{Kind: ui.Type, Text: text})
			}
		}
	}
	switch {
	case in.repeatAt.IsZero():
	case !ebiten.IsKeyPressed(in.held) || inpututil.IsKeyJustReleased(in.held):
		in.repeatAt = time.Time{}
	case time.Now().After(in.repeatAt):
		press(namedKeys[in.held])
		in.repeatAt = time.Now().Add(repeatInterval)
	}
	return events
}

func droppedFile(events []ui.Event) []ui.Event {
	dropped := ebiten.DroppedFiles()
	if dropped == nil {
		return events
	}
	entries, _ := fs.ReadDir(dropped, ".") // a drop that cannot be listed has nothing to open
	for _, entry := range entries[:min(len(entries), 2)] {
		e := ui.Event{Kind: ui.File, Name: entry.Name()}
		file, err := dropped.Open(entry.Name())
		if err == nil {
			e.Content, err = safefile.Section(file)
		}
		if err != nil {
			e = ui.Event{Kind: ui.Refused, Text: err.Error()}
		}
		events = append(events, e)
	}
	return events
}
