package pool

import (
	"image"
	"math/bits"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/render/internal/paint"
)

const (
	textureWidth = 1024 // texels run on from one row to the next; pool.kage has the same figure
	texelBytes   = 4
)

// texture is a list of texels for the shader.
type texture struct {
	pixels []byte
	image  *ebiten.Image
}

// texelOf packs a fill and its marks as they lie in memory.
func texelOf(c paint.Colour, marks uint32) uint32 {
	return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | marks<<24
}

// resize makes room for so many texels.
func (t *texture) resize(texels int) {
	size := (texels/textureWidth + 1) * textureWidth * texelBytes
	t.pixels = slices.Grow(t.pixels[:0], size)[:size]
}

func (t *texture) upload() {
	rows := len(t.pixels) / texelBytes / textureWidth
	if t.image == nil || t.image.Bounds().Dy() < rows {
		if t.image != nil {
			t.image.Deallocate()
		}
		bounds := image.Rect(0, 0, textureWidth, 1<<bits.Len(uint(rows)))
		t.image = ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})
	}
	used := t.image.RecyclableSubImage(image.Rect(0, 0, textureWidth, rows))
	used.WritePixels(t.pixels)
	used.Recycle()
}
