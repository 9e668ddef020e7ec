//go:build !js

package e2e

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// smallPhone has few pixels to draw, for tests that tap a great deal.
var smallPhone = device{390, 844, 0.2, true}

// watching stands in for whatever would leave the page, and keeps a list of it. It also notes errors and fingers.
const watching = `{
	window.seen = {effects: [], faults: [], fingers: []};
	addEventListener("error", (e) => seen.faults.push(e.message));
	addEventListener("unhandledrejection", (e) => seen.faults.push(String(e.reason)));
	addEventListener("pointerdown", (e) => seen.fingers.push(e.pointerType + e.pointerId), true);
	HTMLAnchorElement.prototype.click = function () { seen.effects.push("saved " + this.download) };
	HTMLInputElement.prototype.click = () => seen.effects.push("asked for a file");
	navigator.clipboard.writeText = async (text) => seen.effects.push("copied " + text);
	window.open = (url) => seen.effects.push("opened " + url);
}`

// looking reads the page. It first waits until the app has taken all input, and has had a frame in which to answer.
const looking = `async () => {
	const frame = () => new Promise(requestAnimationFrame);
	const stopped = () => !document.getElementById("loading").hidden;
	do await frame(); while (coolclockShell.pending > 0 && !stopped());
	await frame();
	const {scenario, step, atomic, paused, busy, notice, policies, panes} = coolclock.state();
	const widgets = [...document.querySelectorAll("#controls > *")].map((e) => ({
		id: e.dataset.id, tag: e.localName, label: e.ariaLabel ?? e.textContent, detail: e.title, value: e.value,
		pressed: e.ariaPressed == "true", disabled: e.disabled, whyNot: e.ariaDescription, cut: "cut" in e.dataset,
		x: e.offsetLeft, y: e.offsetTop, w: e.offsetWidth, h: e.offsetHeight,
	}));
	return JSON.stringify({
		scenario, step, atomic, paused, busy, notice, policies, widgets, digests: panes.map((p) => p.digest), link: coolclock.link(),
		effects: seen.effects, faults: seen.faults, fullScreen: Boolean(document.fullscreenElement), stopped: stopped(),
	});
}`

// widget is a control or a text, as the page mirrors it.
type widget struct {
	ID, Tag, Label, Detail, Value, WhyNot string
	Pressed, Disabled, Cut                bool
	X, Y, W, H                            float64
}

func (w widget) isItem() bool { return strings.HasPrefix(w.ID, "item") }

func (w widget) inView() bool { return w.H > 12 && w.W > 12 }

// sight is all that a user could notice of the app, apart from its pixels.
type sight struct {
	Scenario, Notice, Link             string
	Step, Atomic                       int64
	Paused, Busy, FullScreen, Stopped  bool
	Policies, Digests, Effects, Faults []string
	Widgets                            []widget
}

func (s sight) find(wanted func(widget) bool) (w widget, found bool) {
	i := slices.IndexFunc(s.Widgets, wanted)
	if i < 0 {
		return w, false
	}
	return s.Widgets[i], true
}

// widget is the zero value if there is none.
func (s sight) widget(id string) widget {
	w, _ := s.find(func(w widget) bool { return w.ID == id })
	return w
}

func (s sight) hasMenu() bool { return slices.ContainsFunc(s.Widgets, widget.isItem) }

// finger uses a page by touch alone. The browser gives each of its touches a new pointer id.
type finger struct {
	*tab
	sight sight // after the last thing that it did

	tapped   [2]float64
	tappedAt time.Time
}

// newFinger opens a link on a phone. The app is asked to keep still, since a moving picture takes all of a processor.
func newFinger(t testing.TB, d device, fragment string) *finger {
	t.Helper()
	server, _ := host(t)
	b := newTab(t, d)
	b.preferStill()
	b.MustEvalOnNewDocument(watching)
	f := &finger{tab: b.visit(server.URL + subPath + "index.html#" + fragment)}
	f.look()
	return f
}

func (f *finger) look() {
	f.t.Helper()
	result, err := f.Timeout(patience).Eval(looking)
	f.must(err)
	f.sight = sight{}
	f.must(json.Unmarshal([]byte(result.Value.Str()), &f.sight))
	if f.sight.Stopped || len(f.sight.Faults) > 0 {
		f.t.Fatalf("the app has died at %s: %q", f.sight.Link, f.sight.Faults)
	}
}

// await looks until it sees something.
func (f *finger) await(what string, seen func(sight) bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !seen(f.sight); f.look() {
		if time.Now().After(deadline) {
			f.t.Fatalf("%s: it did not happen. The app is at %s, with the notice %q", what, f.sight.Link, f.sight.Notice)
		}
		time.Sleep(40 * time.Millisecond)
	}
}

// rest waits until the app has finished its work, and shows the outcome.
func (f *finger) rest() {
	f.t.Helper()
	if f.sight.Busy || f.sight.widget("busy").ID != "" {
		f.await("the end of the work", func(s sight) bool { return !s.Busy && s.widget("busy").ID == "" })
		f.look()
	}
}

// tapAt first waits, if the tap would otherwise be the second of a double tap.
func (f *finger) tapAt(x, y float64) {
	f.t.Helper()
	const near, doubleTap = 30, 450 * time.Millisecond
	if math.Hypot(x-f.tapped[0], y-f.tapped[1]) < near {
		time.Sleep(doubleTap - time.Since(f.tappedAt))
	}
	f.must(f.Touch.Tap(x, y))
	f.tapped, f.tappedAt = [2]float64{x, y}, time.Now()
	f.look()
}

func (f *finger) swipe(x, y, down float64) {
	f.t.Helper()
	f.Touch.MustStart(&proto.InputTouchPoint{X: x, Y: y}).MustMove(&proto.InputTouchPoint{X: x, Y: y + down}).MustEnd()
	f.look()
}

// scrollingPoint is a point in the menu if one is open, and otherwise in the margin of the sidebar.
func (f *finger) scrollingPoint() (x, y float64) {
	if item, found := f.sight.find(func(w widget) bool { return w.isItem() && !w.Cut && w.inView() }); found {
		return item.X + item.W/2, item.Y + item.H/2
	}
	y = f.sight.widget("play").Y - 60 // The timeline is between the buttons and the sidebar.
	for _, id := range []string{"timeline", "start-from", "previous", "busy", "notice"} {
		if w := f.sight.widget(id); w.inView() && (y < 0 || w.Y-50 < y) {
			y = w.Y - 50
		}
	}
	return 14, y
}

// reach swipes until a widget is in view. Menu items are found by their labels, and others by their IDs.
func (f *finger) reach(wanted widget) widget {
	f.t.Helper()
	const leastSwipe, farUp = 40, 20000
	for range 5 {
		w, found := f.sight.find(func(w widget) bool {
			return w.isItem() == wanted.isItem() && (w.isItem() && w.Label == wanted.Label || !w.isItem() && w.ID == wanted.ID)
		})
		if !found {
			break
		}
		if w.inView() {
			return w
		}
		x, y := f.scrollingPoint()
		if w.Y > y {
			f.swipe(x, y, -max(w.Y-y, leastSwipe))
		} else {
			f.swipe(x, y, farUp)
		}
	}
	f.t.Fatalf("a finger cannot reach %s %q at %s", wanted.ID, wanted.Label, f.sight.Link)
	return wanted
}

func (f *finger) use(wanted widget) {
	f.t.Helper()
	w := f.reach(wanted)
	f.tapAt(w.X+w.W/2, w.Y+w.H/2)
}

func button(id string) widget { return widget{ID: id} }

func menuItem(label string) widget { return widget{ID: "item", Label: label} }

func (f *finger) key(k input.Key) {
	f.t.Helper()
	f.Keyboard.MustType(k)
	f.look()
}

// checkFingers fails unless every press was a touch with a pointer id of its own. It returns their number.
func (f *finger) checkFingers() int {
	f.t.Helper()
	if !f.MustEval(`() => new Set(seen.fingers).size == seen.fingers.length && seen.fingers.every((f) => f.startsWith("touch"))`).Bool() {
		f.t.Error("the presses were not all touches with different pointer ids")
	}
	return f.MustEval("() => seen.fingers.length").Int()
}
