package pool

import (
	_ "embed"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

//go:embed pool.kage
var shaderSource []byte

// NewShader compiles the shader that all views share.
func NewShader() (*ebiten.Shader, error) { return ebiten.NewShader(shaderSource) }

const (
	// A pool whose cells are smaller than stackedCell, in logical pixels, is stacked. Zooming begins to dissolve
	// the stack at dissolvingCell, or at once if the cells are larger, and has done so when they have grown by half.
	stackedCell    = 2.4
	dissolvingCell = 1.2

	mostSingly = 1 << 18
	shapedCell = 4 // device pixels; from it cells have gaps and marks
)

// look is what decides the fills.
type look struct {
	theme  *theme.Theme
	picked int // the shade that stands out, or 0
}

// fill is the colour of one of a pane's shades.
func (l look) fill(shades []frame.Shade, shade int) paint.Colour {
	const dimming = 0.86
	if shade >= len(shades) {
		shade = 0
	}
	colour := l.theme.Shade(shades[shade])
	if l.picked != 0 && shade != l.picked {
		return colour.Mix(l.theme.Background, dimming)
	}
	return colour
}

// singly is how far the stack has dissolved into single buffers, from 0 to 1.
// A picture that is not zoomed is one or the other, so that it holds no blend.
func (v *View) singly() float64 {
	const growth = 0.5
	size := v.cellSize()
	fitted := size / v.camera.now.zoom
	begins := max(dissolvingCell, fitted*1.01)
	switch {
	case size < dissolvingCell || v.window().buffers() > v.mostSingly:
		return 0
	case fitted >= stackedCell:
		return 1
	}
	return min(max(size/begins-1, 0)/growth, 1)
}

// Stacked reports whether the buffers are too small to be drawn singly, so that each spoke is sorted by state.
func (v *View) Stacked() bool { return v.singly() < 0.5 }

func (v *View) drawCells(dst *ebiten.Image, density float64, p *frame.Pane, look look) {
	singly := v.singly()
	if singly < 1 {
		v.stack.paint(p.Shades, look, v.layout.ring)
		uniforms := map[string]any{"Stack": [2]float32{float32(len(v.stack.spokes)), stackLevels}, "Opacity": float32(1)}
		v.drawTexture(dst, density, &v.stack.texture, uniforms)
	}
	if singly == 0 {
		return
	}
	w := v.window()
	v.refreshSheet(sheetKey{v.layout, w, look, p.Shades[1]}, p)
	v.drawTexture(dst, density, &v.sheet.texture, map[string]any{
		"Window":     [3]float32{float32(w.major), float32(w.minor), float32(w.minors)},
		"Opacity":    float32(singly),
		"Density":    float32(density),
		"Shaped":     oneIf(v.cellSize()*density >= shapedCell),
		"Labelled":   oneIf(v.labelled()),
		"GlowColour": look.theme.Lead.Floats(),
		"RingColour": look.theme.Ring.Floats(),
	})
}

func oneIf(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// drawTexture runs the shader over the part of the pool that is in view.
func (v *View) drawTexture(dst *ebiten.Image, density float64, t *texture, uniforms map[string]any) {
	l, origin := v.layout, v.origin().Mul(density)
	uniforms["Origin"] = [2]float32{float32(origin.X()), float32(origin.Y())}
	uniforms["Scale"] = float32(v.camera.scale() * density)
	uniforms["Inner"] = float32(l.inner)
	uniforms["Size"] = [3]float32{float32(l.majors), float32(l.minors), float32(l.count - (l.majors-1)*l.minors)}

	world := l.bounds()
	from := apply(v.toScreen, paint.Point{world.X, world.Y})
	to := apply(v.toScreen, paint.Point{world.Right(), world.Bottom()})
	r := paint.Rect{X: from.X(), Y: from.Y(), W: to.X() - from.X(), H: to.Y() - from.Y()}.Intersect(v.field).Inset(-1, -1)
	var corners [4]ebiten.Vertex
	for i := range corners {
		x, y := float32((r.X+r.W*float64(i%2))*density), float32((r.Y+r.H*float64(i/2))*density)
		corners[i] = ebiten.Vertex{DstX: x, DstY: y, SrcX: x, SrcY: y}
	}
	options := &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{t.image}, Uniforms: uniforms}
	dst.DrawTrianglesShader32(corners[:], []uint32{0, 1, 2, 1, 2, 3}, v.shader, options)
}

// refreshSheet fills the sheet again if the buffers, the glows or the part in view have changed.
func (v *View) refreshSheet(key sheetKey, p *frame.Pane) {
	s := &v.sheet
	if key == s.key && !s.stale {
		return
	}
	s.fill(key, p)
	for _, g := range v.glows {
		if texel := s.texel(int(g.buf)); texel != nil {
			strength := float64(g.ends-v.clock) / float64(glowTime)
			texel[3] = texel[3]%markGlow + markGlow*byte(math.Round(strength*glowLevels))
		}
	}
	for _, b := range p.Backends {
		for _, buf := range b.Ring {
			if texel := s.texel(int(buf)); texel != nil {
				texel[3] |= markRing
			}
		}
	}
	s.upload()
}
