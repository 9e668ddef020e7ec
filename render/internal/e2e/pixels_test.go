//go:build !js

package e2e

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/pool"
	"github.com/coolclock/coolclock/render/internal/screen"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// replayed runs a link in this process, apart from the app that is being tested.
func replayed(t *testing.T, link string) (*player.Player, *frame.Frame) {
	t.Helper()
	p := player.New(runner.Sim)
	t.Cleanup(p.Close)
	p.Send(frame.Command{Do: frame.OpenLink, Text: link})
	f := p.Settle()
	if f.Notice.Text != "" {
		t.Fatal(f.Notice.Text)
	}
	return p, f
}

// picture is a screenshot, with where the app's layout puts things in it.
type picture struct {
	image.Image
	scale  float64
	screen *screen.Screen
}

func laidOut(t *testing.T, shot image.Image, density float64, f *frame.Frame) picture {
	t.Helper()
	s, err := screen.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Show(f, 0)
	w, h := float64(shot.Bounds().Dx())/density, float64(shot.Bounds().Dy())/density
	zoom := s.Magnification(w, h)
	s.Pass(ui.Event{}, paint.Rect{W: w / zoom, H: h / zoom}, density*zoom)
	return picture{shot, density * zoom, s}
}

func (p picture) is(at paint.Point, want paint.Colour) bool {
	const tolerance = 14
	r, g, b, _ := p.At(int(at.X()*p.scale), int(at.Y()*p.scale)).RGBA()
	return max(math.Abs(float64(r>>8)-float64(want.R)), math.Abs(float64(g>>8)-float64(want.G)), math.Abs(float64(b>>8)-float64(want.B))) <= tolerance
}

// fill works a buffer's colour out from the engine's state word.
func fill(t *theme.Theme, policy string, s engine.State) paint.Colour {
	switch {
	case !s.Used():
		return t.Empty
	case engine.PolicyNamed(policy).HotCool():
		return map[engine.Usage]paint.Colour{engine.Cool: t.Heat[0], engine.Hot: t.Heat[3], engine.HotRef: t.Heat[5]}[s.Usage()]
	}
	return t.Heat[s.Usage()]
}

// mismatch compares a pane of the picture with the engine's state.
func (p picture) mismatch(f *frame.Frame, pane int) error {
	for _, check := range []func(*frame.Frame, int) error{p.buffers, p.batches, p.lead} {
		if err := check(f, pane); err != nil {
			return fmt.Errorf("pane %d: %w", pane, err)
		}
	}
	return nil
}

func (p picture) buffers(f *frame.Frame, i int) error {
	pane, view, t := f.Panes[i], p.screen.Pool(i), p.screen.Theme
	n, checked := len(pane.Buffers), 0
	for buf, b := range pane.Buffers {
		at := view.Centre(buf)
		// The hand, the mark of the last step and a pin or a read are drawn over cells.
		underHand := view.IsRing() && math.Abs(math.Remainder(float64(buf-int(pane.Hand)), float64(n))) < 2*float64(view.Stride())
		if underHand || b.Word.Pins() > 0 || at.Sub(view.Centre(int(pane.Hand))).Len() < 22 ||
			pane.Focus >= 0 && at.Sub(view.Centre(int(pane.Focus))).Len() < 28 {
			continue
		}
		// A quarter of the way to a neighbour is clear of both the dot and the dirty corner.
		neighbour := buf - 1
		if buf%view.Stride() == 0 {
			neighbour = buf + 1
		}
		want, hasRef := fill(t, pane.Policy, b.Word), pane.Levels[b.Level] == "HOT+ref"
		if beside := at.Add(view.Centre(neighbour).Sub(at).Mul(0.27 * float64(buf-neighbour))); !p.is(beside, want) && !b.Word.Dirty() {
			return fmt.Errorf("buffer %d has state %#x, but at %v it is not %v", buf, b.Word, beside, want)
		}
		if p.is(at, want) == hasRef {
			return fmt.Errorf("buffer %d has state %#x, but its centre at %v does not show that", buf, b.Word, at)
		}
		checked++
	}
	if checked < n*3/4 {
		return fmt.Errorf("only %d of %d buffers could be checked", checked, n)
	}
	return nil
}

// batches checks every lane at every position that is clear of an arc's end.
func (p picture) batches(f *frame.Frame, i int) error {
	pane, view, t := f.Panes[i], p.screen.Pool(i), p.screen.Theme
	n, bright := len(pane.Buffers), 0
	for node := range f.Nodes {
		colours := make([]paint.Colour, n)
		mark := func(from, to uint32, c paint.Colour) {
			for position := from; position < to; position++ {
				colours[int(position)%n] = c
			}
		}
		mark(0, uint32(n), t.Track)
		for _, swept := range []bool{true, false} {
			for _, b := range pane.Backends {
				if b.Node == node && swept {
					mark(b.Batch.Start, b.Batch.Next, t.Track.Mix(t.Node(node), 0.36))
				} else if b.Node == node {
					mark(b.Batch.Next, b.Batch.End, t.Node(node))
				}
			}
		}
		clearance := int(5/view.OnLane(node, 0).Sub(view.OnLane(node, 1)).Len()) + 1
		for position := 3 * clearance; position < n-3*clearance; position++ { // the lanes' names are at the start
			uniform := math.Abs(float64(position-int(pane.Hand))) > float64(clearance)
			for near := position - clearance; near <= position+clearance; near++ {
				uniform = uniform && colours[near] == colours[position]
			}
			if at := view.OnLane(node, float64(position)+0.5); uniform && !p.is(at, colours[position]) {
				return fmt.Errorf("the lane of node %d at buffer %d, %v, is not %v", node, position, at, colours[position])
			}
			if uniform && colours[position] == t.Node(node) {
				bright++
			}
		}
	}
	if bright == 0 && pane.Batch > 1 {
		return fmt.Errorf("no batch was long enough to check")
	}
	return nil
}

func (p picture) lead(f *frame.Frame, i int) error {
	pane, view := f.Panes[i], p.screen.Pool(i)
	n := len(pane.Buffers)
	clearance := int(9/view.OnLane(pool.LeadLane, 0).Sub(view.OnLane(pool.LeadLane, 1)).Len()) + 1
	if pane.Lead.Length > 0 && (int(pane.Hand)+pane.Lead.Length)%n != int(pane.Lead.Cursor) && pane.Lead.Length < n {
		return fmt.Errorf("a lead of %d does not reach from the hand at %d to the cursor at %d", pane.Lead.Length, pane.Hand, pane.Lead.Cursor)
	}
	for ahead := clearance; ahead < n-clearance; ahead++ {
		position := (int(pane.Hand) + ahead) % n
		if math.Abs(math.Remainder(float64(position-int(pane.Lead.Cursor)), float64(n))) < float64(clearance) || position < clearance || position > n-clearance {
			continue
		}
		if at := view.OnLane(pool.LeadLane, float64(position)); p.is(at, p.screen.Theme.Lead) != (ahead < pane.Lead.Length) {
			return fmt.Errorf("the bgwriter leads by %d, but %d ahead of the hand, at %v, the picture disagrees", pane.Lead.Length, ahead, at)
		}
	}
	return nil
}
