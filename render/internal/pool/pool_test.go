package pool

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var shades = []frame.Shade{{}, {Scale: frame.ScaleHeat}, {Scale: frame.ScaleHeat, At: 1}}

// Zooming must reach any one buffer, keep it under the pointer, and have it in the sheet.
func TestZoomingReachesAnyBuffer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.OneOf(rapid.IntRange(2, 3000), rapid.Just(1<<20), rapid.Just(999_983)).Draw(t, "buffers")
		pane, buf := &frame.Pane{Size: count, Cells: make([]frame.Cell, count)}, rapid.IntRange(0, count-1).Draw(t, "buffer")
		area := paint.Rect{X: 30, Y: 50, W: rapid.Float64Range(150, 1500).Draw(t, "width"), H: rapid.Float64Range(150, 1000).Draw(t, "height")}
		v, grid := NewView(nil), rapid.Bool().Draw(t, "grid")
		pane.Cells[buf] = 2
		v.Place(area, pane, 2, 1, grid)
		at := v.Centre(buf)
		for range 10 {
			v.Steer(ui.Gesture{Zoom: 2, At: at})
			v.Animate(time.Minute)
			v.Place(area, pane, 2, 1, grid)
			v.sheet.setPalette(shades, theme.Dark)
			v.sheet.fill(v.layout, v.window(1), pane.Cells, everything)
			if v.BufferAt(at) != buf || v.sheet.texel(v.layout, buf) == nil {
				t.Fatalf("at zoom %v the pointer is on %d, and the window is %+v", v.camera.now.zoom, v.BufferAt(at), v.sheet.window)
			}
		}
		if texel := v.sheet.texel(v.layout, buf); !v.labelled() || texel[0] != theme.Dark.Heat[5].R {
			t.Fatalf("cells are %v pixels, and the texel is %v", v.cellSize(), texel)
		}
	})
}

func TestAMixIsTheExactAverage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 2), func(n int) frame.Cell { return frame.Cell(n) }), 50, 900).Draw(t, "cells")
		l, block := ringLayout(len(cells)), rapid.IntRange(2, 7).Draw(t, "block")
		var s sheet
		s.setPalette(shades, theme.Dark)
		for first := range 3 {
			s.fill(l, l.visible(l.bounds(), block), cells, part{first, 3})
		}
		s.part = everything

		reds, counts := map[*byte]float64{}, map[*byte]float64{}
		for buf, cell := range cells {
			red := &s.texel(l, buf)[0]
			reds[red], counts[red] = reds[red]+float64(theme.Dark.Shade(shades[cell]).R), counts[red]+1
		}
		for red, sum := range reds {
			if math.Abs(float64(*red)-sum/counts[red]) > 1 {
				t.Fatalf("a texel has red %d for a mean of %v", *red, sum/counts[red])
			}
		}
	})
}
