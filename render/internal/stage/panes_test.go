package stage_test

import (
	"testing"

	"github.com/coolclock/coolclock/render/internal/screentest"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const twoPanes = "scenario=tpcb&policy=stock,cooling&buffers=512&backends=4&warmup=0&step=300"

func TestAPhoneNeverShrinksTwoRingsToFit(t *testing.T) {
	const legible = 200
	a := screentest.Start(t, screentest.Phone, twoPanes)
	for size, shown := range map[screentest.Size][]ui.ID{screentest.Phone: {"poolA", "poolB"}, {W: 390, H: 664}: {"poolA"}} {
		a.Resize(size)
		for _, id := range shown {
			if r := a.Node(id).Rect; min(r.W, r.H+ui.SmallButton) < legible {
				t.Errorf("at %v, %s has only %v", size, id, r)
			}
		}
	}
}

func TestPanesThatTakeTurnsAreChosenByATap(t *testing.T) {
	a := screentest.Start(t, screentest.SmallPhone, twoPanes)
	a.Tap("activateB")
	if a.Has("poolA") || !a.Has("poolB") || a.Frame.Active != 1 {
		t.Fatalf("pane %d is followed", a.Frame.Active)
	}
	a.Tap("policyB")
	a.Tap(a.Item("Close this pane"))
	if len(a.Frame.Panes) != 1 || !a.Has("poolA") {
		t.Errorf("%d panes are left", len(a.Frame.Panes))
	}
}

func TestARingTooSmallForItsPagesNamesBecomesARow(t *testing.T) {
	a := screentest.Start(t, screentest.Size{W: 1600, H: 900}, "lesson=ghost&page=2")
	if !a.Pool(1).IsRing() {
		t.Error("a monitor has room for ghost's ring")
	}
	a.Resize(screentest.SmallPhone)
	if a.Pool(1).IsRing() {
		t.Error("a small phone has no room for ghost's ring")
	}
}
