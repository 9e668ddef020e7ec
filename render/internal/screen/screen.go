// Package screen lays the whole app out and answers input with commands. It is
// the same in the window and in the browser, and needs no display until its
// canvas is drawn.
package screen

import (
	"io"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/pool"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// Services is what the screen needs from the platform.
type Services interface {
	// Save hands the user a file, and says where it went.
	Save(frame.File) (string, error)

	// Copy puts text on the clipboard.
	Copy(text string) error

	// CanPick reports whether the platform has a file dialog. PickFile opens it,
	// and the file arrives as an event.
	CanPick() bool
	PickFile()

	// OpenFile opens a path, where there is no dialog.
	OpenFile(path string) (*io.SectionReader, error)

	// Page is the URL of the app, without a fragment.
	Page() string

	// OpenPage opens the full app from an embedded one.
	OpenPage(url string)
}

// Picture is an export that the renderer makes itself.
type Picture uint8

// The pictures.
const (
	NoPicture Picture = iota
	PNG
	GIF
)

// Screen is the app's state, apart from the runs.
type Screen struct {
	*ui.UI
	source   frame.Source
	services Services
	f        *frame.Frame
	layout   layout

	view       frame.View
	viewSerial int
	epoch      int64
	revision   int64
	pools      [frame.MaxPanes]*pool.View

	unit         frame.Unit
	panel        panel
	menu         ui.Menu
	notice       frame.Notice // the screen's own, such as "saved"
	link         string       // shown in the share panel
	tip          []string
	charts       []int // which metric each chart shows
	lesson       frame.LessonPage
	allRelations bool
	traceFlags   string

	linkRevision int64
	focusNext    ui.ID // to get the focus once it is on the screen

	// Wanted is a picture that the user has asked for. The renderer clears it.
	Wanted Picture

	// Posing hides what should not be in an exported picture.
	Posing bool
}

// New makes the screen of a source.
func New(source frame.Source, services Services) (*Screen, error) {
	canvas, err := paint.NewCanvas()
	if err != nil {
		return nil, err
	}
	shader, err := pool.NewShader()
	if err != nil {
		return nil, err
	}
	s := &Screen{UI: ui.New(canvas), source: source, services: services, f: new(frame.Frame), unit: frame.Access}
	for i := range s.pools {
		s.pools[i] = pool.NewView(shader)
	}
	return s, nil
}

// Show takes the latest frame, lets time pass, and reports whether the picture has changed.
func (s *Screen) Show(f *frame.Frame, elapsed time.Duration) (changed bool) {
	s.f, changed = f, f.Revision != s.revision
	if f.ViewSerial != s.viewSerial {
		s.view, s.viewSerial, s.panel = f.View, f.ViewSerial, mainPanel
	}
	for i, p := range f.Panes {
		if f.Epoch != s.epoch {
			s.pools[i].Reset()
		}
		if f.Revision != s.revision {
			s.pools[i].Follow(p)
		}
		changed = s.pools[i].Animate(elapsed) || changed
	}
	if s.panel == curvePanel && !f.HasTrace || s.panel == settingsPanel && f.Census != nil {
		s.panel = mainPanel
	}
	if len(f.Panes) > 0 {
		s.epoch = f.Epoch
	}
	s.revision = f.Revision
	return changed
}

// Magnification is how much larger than usual everything is drawn in a window of some size.
func (s *Screen) Magnification(width, height float64) float64 {
	// A presenter's screen is laid out as if it were this small.
	const presenterWidth, presenterHeight, least = 960, 540, 1.15
	// Beyond this size the app grows with the window, so that text stays in proportion.
	const usualWidth, usualHeight = 1600, 900
	if s.view.Presenter {
		return max(min(width/presenterWidth, height/presenterHeight), least)
	}
	return max(min(width/usualWidth, height/usualHeight), 1)
}

// Pass describes the screen once. With an event it answers that and draws
// nothing. It reports whether another pass would show something new.
func (s *Screen) Pass(e ui.Event, bounds paint.Rect, scale float64) (again bool) {
	if s.Theme = theme.Dark; s.view.Light {
		s.Theme = theme.Light
	}
	s.Begin(bounds, scale, e.Kind != "")
	s.BeginPass(e)
	s.Inert, s.tip = s.menu.IsOpen() || s.Posing, nil
	if e.Kind == ui.File {
		s.panel = mainPanel
		s.send(frame.Opening(e.Name, e.Content))
	}
	if e.Kind == ui.Refused {
		s.notice = frame.Notice{Text: e.Text, IsError: true}
	}

	s.layout = s.arrange(bounds)
	s.Fill(bounds.Inset(-1, -1), 0, s.Theme.Background)
	s.topBar()
	if s.showsCurve() {
		s.curve(s.layout.panes)
	} else if len(s.f.Panes) > 0 {
		s.panes()
		s.legend(s.layout.legend, true)
		s.pointAt("legend", s.layout.legend)
		s.chartArea(s.layout.charts)
	}
	s.sidebar()
	s.transport()
	if !s.Posing {
		s.banners()
	}
	s.Menu(&s.menu, bounds)
	s.keys()
	if at, hovering := s.Pointer(); hovering && s.tip != nil && !s.Posing {
		s.Tip(bounds, at, s.tip...)
	}
	return s.EndPass(bounds)
}

// IsLight reports whether the light theme is on.
func (s *Screen) IsLight() bool { return s.view.Light }

// Pool is the view of one pane.
func (s *Screen) Pool(pane int) *pool.View { return s.pools[pane] }

func (s *Screen) send(c frame.Command) {
	s.notice = frame.Notice{}
	s.source.Send(c)
}

// sending is send as a menu item's action.
func (s *Screen) sending(c frame.Command) func() { return func() { s.send(c) } }

// Tell shows the outcome of something that the screen or the renderer did.
func (s *Screen) Tell(text string, err error) {
	if s.notice = (frame.Notice{Text: text}); err != nil {
		s.notice = frame.Notice{Text: err.Error(), IsError: true}
	}
}

// Save hands over a file, and tells the user.
func (s *Screen) Save(file frame.File, err error) {
	var where string
	if err == nil {
		where, err = s.services.Save(file)
	}
	s.Tell("Saved "+where+".", err)
}

func toggleFullscreen() { ebiten.SetFullscreen(!ebiten.IsFullscreen()) }

// paneName is the letter that charts, lessons and tables call a pane by.
func paneName(i int) string { return string(rune('A' + i)) }
