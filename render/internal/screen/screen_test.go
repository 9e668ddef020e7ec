package screen

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/ui"
	"github.com/coolclock/coolclock/scenarios"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// desk is a platform with no file dialog, as the window is.
type desk struct{ copied string }

func (*desk) Save(f frame.File) (string, error) { return f.Name, nil }
func (d *desk) Copy(text string) error          { d.copied = text; return nil }
func (*desk) CanPick() bool                     { return false }
func (*desk) PickFile()                         {}
func (*desk) Page() string                      { return "page" }
func (*desk) OpenPage(string)                   {}

func (*desk) OpenFile(string) (*io.SectionReader, error) {
	text := strings.NewReader("buffers = 77\nwarmup = 0")
	return io.NewSectionReader(text, 0, text.Size()), nil
}

// app is a screen on a player, with no display.
type app struct {
	*Screen
	player *player.Player
	desk   desk
	size   paint.Rect
}

func start(t testing.TB, link string) *app {
	a := &app{player: player.New(runner.Sim), size: paint.Rect{W: 1280, H: 720}}
	t.Cleanup(a.player.Close)
	var err error
	if a.Screen, err = New(a.player, &a.desk); err != nil {
		t.Fatal(err)
	}
	a.player.KeepStill()
	a.player.Send(frame.Command{Do: frame.OpenLink, Text: link})
	a.give()
	return a
}

// give answers events as the renderer does, and then draws.
func (a *app) give(events ...ui.Event) {
	for _, e := range append(events, ui.Event{Kind: ui.Settle}) {
		a.Pass(e, a.size, 1)
		a.Pass(ui.Event{Kind: ui.Settle}, a.size, 1)
		a.Show(a.player.Settle(), 0)
		a.Pass(ui.Event{}, a.size, 1)
	}
}

func press(k ui.Key) ui.Event { return ui.Event{Kind: ui.Press, Key: k} }

func (a *app) tabTo(t *testing.T, id ui.ID) {
	t.Helper()
	for range 200 {
		if a.give(press(ui.KeyTab)); a.Focused() == id {
			return
		}
	}
	t.Fatalf("Tab never reaches %s", id)
}

var sizes = []paint.Rect{{W: 1600, H: 900}, {W: 1280, H: 720}, {W: 1024, H: 768}, {W: 844, H: 390}, {W: 768, H: 1024}, {W: 390, H: 844}, {W: 320, H: 568}}

// checkLayout wants no control over another, and text never over a pool.
func (a *app) checkLayout(t *testing.T, what string) {
	t.Helper()
	for _, a.size = range sizes {
		a.give()
		for i, n := range a.Nodes {
			for _, other := range a.Nodes[:i] {
				zoom := other.Role == ui.RolePicture && strings.HasPrefix(string(n.ID), "in")
				if overlap := n.Rect.Intersect(other.Rect); overlap.W > 1 && overlap.H > 1 && !zoom || n.ID == other.ID {
					t.Errorf("%s at %v: %s lies on %s", what, a.size, n.ID, other.ID)
				}
			}
			if n.Role == ui.RolePicture && (n.Rect.W < 60 || n.Rect.H < 20 || !n.Rect.Intersect(a.layout.sidebar).Empty()) || n.Label == "" {
				t.Errorf("%s at %v: %+v", what, a.size, n)
			}
		}
	}
}

func TestEveryLessonAndPanelFitsEverySize(t *testing.T) {
	for _, name := range scenarios.LessonNames() {
		a := start(t, "lesson="+name)
		for a.f.Lesson != nil && a.f.Lesson.Name == name {
			a.checkLayout(t, fmt.Sprint(name, " page ", a.f.Lesson.Page+1))
			a.give(press(ui.KeyPageDown))
		}
	}
	for _, link := range []string{"buffers=200&policy=stock,cooling", "scenario=reference&policy=arc&step=9", "buffers=200&embed=1&layout=grid"} {
		a := start(t, link)
		for a.panel = range keysPanel + 1 {
			a.checkLayout(t, fmt.Sprint(link, " panel ", a.panel))
		}
	}
}

func TestButtonsStayPutWhileTheNarrationChanges(t *testing.T) {
	a := start(t, "scenario=tpcb&policy=stock,cooling&buffers=64&warmup=0&step=500")
	find := func(id ui.ID) ui.Node {
		return a.Nodes[slices.IndexFunc(a.Nodes, func(n ui.Node) bool { return n.ID == id })]
	}
	button, narration := find("scan").Rect, find("narration").Label
	for range 40 {
		if a.give(press(ui.KeyRight)); find("scan").Rect != button {
			t.Fatalf("at step %d the button moved from %v to %v", a.f.Step, button, find("scan").Rect)
		}
	}
	if find("narration").Label == narration {
		t.Error("the narration never changed")
	}
}

func TestTheWindowsOwnKeyboard(t *testing.T) {
	a := start(t, "buffers=200&step=100")
	a.tabTo(t, "settings")
	a.give(press(ui.KeyEnter))
	a.tabTo(t, "set-vacuum.dirty")
	if i := slices.IndexFunc(a.Nodes, func(n ui.Node) bool { return n.ID == a.Focused() }); a.Nodes[i].Rect.Empty() {
		t.Error("the focus is out of view")
	}
	a.tabTo(t, "set-buffers")
	a.give(ui.Event{Kind: ui.Type, Text: "1MBg"}, press("g"), press(ui.KeyBackspace), press(ui.KeyEnter))
	if len(a.f.Panes[0].Cells) != 128 || a.view.Grid {
		t.Errorf("typing gave %d buffers, and grid %v", len(a.f.Panes[0].Cells), a.view.Grid)
	}

	a.tabTo(t, "poolA")
	if a.give(press(ui.KeyRight), press(ui.KeyDown)); a.f.Inspection == nil || a.f.Inspection.Selection.Index != 1 {
		t.Errorf("the arrows selected %+v", a.f.Inspection)
	}
	a.tabTo(t, "share")
	a.give(press(ui.KeySpace))
	a.tabTo(t, "embed")
	if a.give(press(ui.KeyEnter)); !strings.Contains(a.desk.copied, "&amp;buffers=128&amp;") || !strings.Contains(a.desk.copied, "embed=1") {
		t.Errorf("copied %q", a.desk.copied)
	}
	a.tabTo(t, "open")
	a.give(press(ui.KeyEnter))
	a.tabTo(t, "path")
	if a.give(ui.Event{Kind: ui.Type, Text: "mine.toml"}, press(ui.KeyEnter)); a.f.Scenario != "mine.toml" || len(a.f.Panes[0].Cells) != 77 {
		t.Errorf("opened %q: %q", a.f.Scenario, a.f.Notice.Text)
	}
}

// Whatever is pressed, at whatever size, there is no panic and there is still a pool.
func TestRandomInput(t *testing.T) {
	a := start(t, "")
	rapid.Check(t, func(t *rapid.T) {
		a.player.Send(frame.Command{Do: frame.OpenLink, Text: rapid.SampledFrom([]string{
			"scenario=tpcb&buffers=32&backends=3&warmup=50&accesses=400&bgwriter.delay=1", "scenario=reference", "lesson=pins",
		}).Draw(t, "link")})
		a.size = paint.Rect{W: rapid.Float64Range(1, 1800).Draw(t, "width"), H: rapid.Float64Range(1, 1000).Draw(t, "height")}
		a.give()
		for _, choice := range rapid.SliceOfN(rapid.Uint32(), 5, 25).Draw(t, "choices") {
			n := a.Nodes[int(choice>>2)%len(a.Nodes)]
			keys := []ui.Key{ui.KeyLeft, ui.KeyRight, ui.KeyEnd, ui.KeyEscape, "u", "g", "c", "+", "?", "1"}
			switch at := n.Rect.Centre().Add(paint.Point{n.Rect.W / 3, 0}); {
			case n.ID == "scenario" || n.ID == "lessons" || n.ID == "tour" || n.ID == "more" || n.ID == "view": // these lead to long runs or need a window
			case choice%4 == 0:
				a.give(press(keys[int(choice>>2)%len(keys)]))
			default:
				a.give(ui.Event{Kind: ui.Move, At: at}, ui.Event{Kind: ui.Down, At: at}, ui.Event{Kind: ui.Up, At: at})
			}
			if len(a.f.Panes) == 0 {
				t.Fatalf("no pool is left: %s", a.f.Notice.Text)
			}
		}
		a.menu = ui.Menu{}
	})
}

func TestOneOfAThingIsSingular(t *testing.T) {
	for step, want := range []string{"0 misses · 0 hits", "1 miss · 0 hits", "1 miss · 1 hit", "1 miss · 2 hits"} {
		a := start(t, fmt.Sprint("scenario=reference&policy=stock&reference=A+A+A&step=", step))
		if got := headline(a.f.Panes[0]); got != want {
			t.Errorf("step %d: %q, want %q", step, got, want)
		}
	}
}

func TestARingTooSmallForItsPagesNamesBecomesARow(t *testing.T) {
	a := start(t, "lesson=ghost&page=2")
	if !a.pools[1].IsRing() {
		t.Error("a laptop has room for ghost's ring")
	}
	a.size = paint.Rect{W: 390, H: 844}
	if a.give(); !a.pools[0].IsRing() || a.pools[1].IsRing() {
		t.Error("a phone has room for in-place's ring, and not for ghost's")
	}
}
