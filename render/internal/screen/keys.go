package screen

import (
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// shortcut is one line of the list that ? shows. It gets the position of the key pressed.
type shortcut struct {
	label, does string
	keys        []ui.Key
	act         func(s *Screen, which int)
}

// direction turns the first of two keys into −1 and the second into 1.
func direction(which int) int { return which%2*2 - 1 }

func cycle[T comparable](all []T, now T) T { return all[(slices.Index(all, now)+1)%len(all)] }

func shortcuts() []shortcut {
	return []shortcut{
		{"Space", "Play or pause; also a clicker's blank key", []ui.Key{ui.KeySpace, ".", "b"}, func(s *Screen, _ int) { s.togglePlay() }},
		{"←  →", "Step back or forward", []ui.Key{ui.KeyLeft, ui.KeyRight}, (*Screen).arrow},
		{"PgUp  PgDn", "A clicker: turn a lesson's page and reveal its answer, or else step", []ui.Key{ui.KeyPageUp, ui.KeyPageDown}, (*Screen).click},
		{"U", "Step by atomic step, access or eviction", []ui.Key{"u"}, func(s *Screen, _ int) { s.unit = cycle(frame.Units, s.unit) }},
		{"↓  ↑", "Slower or faster", []ui.Key{ui.KeyDown, ui.KeyUp}, func(s *Screen, which int) {
			s.setSpeed(s.f.Speed * []float64{1. / speedKey, speedKey}[which])
		}},
		{"Home  End", "Go to the end of the warm-up, or of the run", []ui.Key{ui.KeyHome, ui.KeyEnd}, func(s *Screen, which int) {
			s.send(frame.Command{Do: frame.Seek, N: []int64{s.f.Warmup, s.f.Steps}[which]})
		}},
		{"−  +  0", "Zoom out, zoom in, or fit; also the wheel or a pinch", []ui.Key{"-", "+", "_", "=", "0"}, func(s *Screen, which int) {
			for i := range s.f.Panes {
				if s.zoom(i, []float64{1. / zoomStep, zoomStep}[which%2]); which == 4 {
					s.pools[i].Fit()
				}
			}
		}},
		{"1 … 9", "Answer a lesson's question", digits(), func(s *Screen, which int) {
			if s.f.Lesson != nil {
				s.send(frame.Command{Do: frame.Answer, N: int64(which)})
			}
		}},
		{"G", "Ring or grid", []ui.Key{"g"}, func(s *Screen, _ int) { s.view.Grid = !s.view.Grid }},
		{"C", "Colour by state, kind, node or age", []ui.Key{"c"}, func(s *Screen, _ int) {
			s.send(frame.Command{Do: frame.Colour, Name: string(cycle(s.f.Offered(), s.f.Colouring))})
		}},
		{"T", "Dark or light theme", []ui.Key{"t"}, func(s *Screen, _ int) { s.view.Light = !s.view.Light }},
		{"P", "Presenter mode", []ui.Key{"p"}, func(s *Screen, _ int) { s.view.Presenter = !s.view.Presenter }},
		{"F", "Full screen", []ui.Key{"f"}, func(*Screen, int) { toggleFullscreen() }},
		{"Tab", "Go to the next control; Enter or Space presses it. On a pool, the arrows choose a buffer", nil, nil},
		{"Shift ↓  ↑", "Scroll this panel", nil, nil},
		{"Esc", "Stop a long seek, or close what is open", []ui.Key{ui.KeyEscape}, func(s *Screen, _ int) { s.escape() }},
		{"?", "This list", []ui.Key{"?"}, func(s *Screen, _ int) { s.togglePanel(keysPanel) }},
	}
}

func digits() (keys []ui.Key) {
	for n := 1; n <= 9; n++ {
		keys = append(keys, ui.Key(fmt.Sprint(n)))
	}
	return keys
}

// keys answers a key that no widget has taken.
func (s *Screen) keys() {
	if !s.Muted() || len(s.f.Panes) == 0 {
		return
	}
	for _, shortcut := range shortcuts() {
		for which, key := range shortcut.keys {
			if s.Pressed(key) {
				shortcut.act(s, which)
			}
		}
	}
}

// arrow is a clicker's key in presenter mode, since some clickers send arrows.
func (s *Screen) arrow(which int) {
	if s.view.Presenter {
		s.click(which)
	} else {
		s.step(int64(direction(which)))
	}
}

func (s *Screen) click(which int) {
	switch by := int64(direction(which)); {
	case s.f.Lesson == nil:
		s.step(by)
	case by > 0:
		s.nextPage()
	default:
		s.send(frame.Command{Do: frame.TurnPage, N: by})
	}
}

func (s *Screen) escape() {
	switch f := s.f; {
	case f.Busy != nil && f.Busy.CanCancel:
		s.send(frame.Command{Do: frame.Cancel})
	case f.Notice.Text != "" || s.notice.Text != "":
		s.send(frame.Command{Do: frame.Dismiss})
	case s.panel != mainPanel:
		s.togglePanel(s.panel)
	case f.Inspection != nil:
		s.send(frame.Command{Do: frame.SelectBuffer, N: -1})
	}
}

func (s *Screen) keysPanel(c *ui.Column) {
	const keyWidth = 84
	s.panelHeading(c, "Keys")
	var spoken string
	for _, shortcut := range shortcuts() {
		c.Space(theme.Gap / 2)
		s.pair(c, shortcut.label, shortcut.does, keyWidth)
		spoken += shortcut.label + ": " + shortcut.does + ". "
	}
	s.Describe("shortcuts", ui.RoleText, spoken)
}
