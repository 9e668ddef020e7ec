package paint

import (
	_ "embed"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

//go:embed shape.kage
var shapeSource []byte

// Canvas is the drawing of one frame.
type Canvas struct {
	scale   float64
	mute    bool
	clip    Rect
	missing rune // the first character of this frame that the font lacks

	vertices []ebiten.Vertex
	indices  []uint32
	batches  []batch

	glyphs *glyphs
	shader *ebiten.Shader
}

// batch is a run of triangles under one clip, or something that draws itself.
type batch struct {
	clip                    Rect
	firstVertex, firstIndex int
	custom                  func(dst *ebiten.Image, scale float64)
}

// NewCanvas loads the fonts and compiles the shader.
func NewCanvas() (*Canvas, error) {
	shader, err := ebiten.NewShader(shapeSource)
	if err != nil {
		return nil, err
	}
	glyphs, err := newGlyphs()
	return &Canvas{shader: shader, glyphs: glyphs, scale: 1}, err
}

// Begin starts a frame. A muted one lays out and measures, but keeps nothing.
func (c *Canvas) Begin(bounds Rect, scale float64, mute bool) {
	c.scale, c.mute, c.clip = scale, mute, bounds
	if !mute {
		c.vertices, c.indices, c.batches = c.vertices[:0], c.indices[:0], c.batches[:0]
		c.missing = 0
		c.glyphs.makeRoom()
		c.split(nil)
	}
}

// Scale is the device pixels in a logical one.
func (c *Canvas) Scale() float64 { return c.scale }

// Muted reports whether drawing is being thrown away.
func (c *Canvas) Muted() bool { return c.mute }

// Silently runs draw muted, so that it only measures.
func (c *Canvas) Silently(draw func()) {
	wasMuted := c.mute
	c.mute = true
	draw()
	c.mute = wasMuted
}

// Visible is the area that drawing now reaches.
func (c *Canvas) Visible() Rect { return c.clip }

// Clipped confines draw to a rectangle.
func (c *Canvas) Clipped(r Rect, draw func()) {
	outer := c.clip
	c.clip = r.Intersect(outer)
	c.split(nil)
	draw()
	c.clip = outer
	c.split(nil)
}

// Custom has draw called at this place in the order, when the frame is drawn.
func (c *Canvas) Custom(draw func(dst *ebiten.Image, scale float64)) {
	c.split(draw)
	c.split(nil)
}

func (c *Canvas) split(custom func(*ebiten.Image, float64)) {
	if !c.mute {
		c.batches = append(c.batches, batch{c.clip, len(c.vertices), len(c.indices), custom})
	}
}

// Draw draws the last frame that was not muted, at the scale that it was begun with.
func (c *Canvas) Draw(dst *ebiten.Image, scale float64) {
	options := &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{c.glyphs.upload()}}
	for i, b := range c.batches {
		end := batch{firstVertex: len(c.vertices), firstIndex: len(c.indices)}
		if i+1 < len(c.batches) {
			end = c.batches[i+1]
		}
		device := func(v float64) int { return int(math.Round(v * scale)) }
		area := image.Rect(device(b.clip.X), device(b.clip.Y), device(b.clip.Right()), device(b.clip.Bottom())).Intersect(dst.Bounds())
		if area.Empty() || b.custom == nil && b.firstIndex == end.firstIndex {
			continue
		}
		target := dst.RecyclableSubImage(area)
		if b.custom != nil {
			b.custom(target, scale)
		} else {
			target.DrawTrianglesShader32(c.vertices[b.firstVertex:end.firstVertex], c.indices[b.firstIndex:end.firstIndex], c.shader, options)
		}
		target.Recycle()
	}
}

// vertex adds a corner, in device pixels, and returns its index in the batch.
func (c *Canvas) vertex(at, src Point, colour *[4]float32, shape *[4]float32) uint32 {
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: float32(at[0]), DstY: float32(at[1]), SrcX: float32(src[0]), SrcY: float32(src[1]),
		ColorR: colour[0], ColorG: colour[1], ColorB: colour[2], ColorA: colour[3],
		Custom0: shape[0], Custom1: shape[1], Custom2: shape[2], Custom3: shape[3],
	})
	return uint32(len(c.vertices) - 1 - c.batches[len(c.batches)-1].firstVertex)
}

// join makes a quadrilateral of the last four vertices, which are two pairs.
func (c *Canvas) join(last uint32) {
	c.indices = append(c.indices, last-3, last-2, last-1, last-2, last-1, last)
}
