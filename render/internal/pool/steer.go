package pool

import (
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// Steer follows a drag, a pinch or the wheel.
func (v *View) Steer(g ui.Gesture) {
	if g.Pan != (paint.Point{}) {
		v.camera.pan(g.Pan)
	}
	if g.Zoom != 1 {
		v.camera.zoomAbout(g.At, g.Zoom)
	}
	if g.Direct {
		v.camera.now = v.camera.target
	}
}

// Zoom goes in or out by a factor. From the whole view it heads for a buffer,
// since the middle of a ring is empty.
func (v *View) Zoom(factor float64, towards int) {
	whole := v.camera.target.zoom < 2
	v.camera.zoomAbout(v.camera.fit.Centre(), factor)
	if whole && factor > 1 {
		v.camera.lookAt(v.layout.centre(max(towards, 0)))
	}
}

// Fit shows the whole pool.
func (v *View) Fit() { v.camera.target = home }

// Zoomed reports whether it shows less than that.
func (v *View) Zoomed() bool { return v.camera.target != home }

// CanZoom reports whether there is anything to go in to.
func (v *View) CanZoom() bool { return v.camera.deepest > 2.5 && v.layout.count > 4*numberedPool }

// Show brings a buffer into view.
func (v *View) Show(buf int) {
	if !v.field.Inset(labelledCell, labelledCell).Has(v.Centre(buf)) {
		v.camera.lookAt(v.layout.centre(buf))
	}
}

// Pose is the zoom, and how far the picture is shifted as a multiple of its fitted width.
func (v *View) Pose() (zoom float64, shift paint.Point) {
	if v.wanted != nil {
		return v.wanted.zoom, v.wanted.shift
	}
	return v.camera.target.zoom, v.camera.target.shift
}

// SetPose goes to what Pose once gave, as far as the pool allows, when the pool is next placed.
func (v *View) SetPose(zoom float64, shift paint.Point) { v.wanted = &pose{zoom, shift} }

func (v *View) takeWantedPose() {
	if v.wanted == nil {
		return
	}
	v.camera.target = pose{min(max(v.wanted.zoom, 1), v.camera.deepest), v.wanted.shift}
	v.camera.confine(&v.camera.target)
	v.camera.now, v.wanted = v.camera.target, nil
}
