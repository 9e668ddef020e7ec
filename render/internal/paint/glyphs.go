package paint

import (
	"image"
	"image/draw"
	"math"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	atlasSide = 2048

	// phases is how many horizontal positions within a pixel a glyph is drawn at.
	phases = 3

	// unitSize is the size at which advances are measured.
	unitSize = 1024
)

// glyphs is an atlas that shares a draw call with the shapes. Ebitengine's text
// package would shape every changing number anew, which in a browser costs
// more than the rest of the frame.
type glyphs struct {
	fonts    [2]*opentype.Font
	advances [2]map[rune]float64 // at size 1
	lacking  map[rune]bool
	faces    map[faceKey]font.Face
	placed   map[glyphKey]glyph

	atlas     *ebiten.Image
	pending   []*image.RGBA // rasterised, and positioned in the atlas
	shelf     image.Point
	shelfSize int
}

type faceKey struct {
	weight   uint8
	quarters uint16 // of a device pixel, in the size
}

// glyphKey packs a faceKey, a phase and a rune; an integer key is the fastest.
type glyphKey uint64

type glyph struct {
	area   image.Rectangle // in the atlas
	offset image.Point     // from the pen
}

func newGlyphs() (*glyphs, error) {
	g := &glyphs{lacking: map[rune]bool{}, faces: map[faceKey]font.Face{}, placed: map[glyphKey]glyph{}}
	for weight, data := range [][]byte{goregular.TTF, gomedium.TTF} {
		var err error
		if g.fonts[weight], err = opentype.Parse(data); err != nil {
			return nil, err
		}
		g.advances[weight] = map[rune]float64{}
	}
	return g, nil
}

func (g *glyphs) face(key faceKey) font.Face {
	if g.faces[key] == nil {
		// NewFace has no way to fail.
		g.faces[key], _ = opentype.NewFace(g.fonts[key.weight], &opentype.FaceOptions{Size: float64(key.quarters) / 4, DPI: 72})
	}
	return g.faces[key]
}

// lacks reports whether the fonts have no glyph for a character. The two weights have the same ones.
func (g *glyphs) lacks(r rune) bool {
	if r >= ' ' && r <= '~' {
		return false
	}
	lacks, known := g.lacking[r]
	if !known {
		index, _ := g.fonts[0].GlyphIndex(nil, r) // An error also gives index 0, which is the font's box.
		lacks = index == 0 || unicode.IsControl(r)
		g.lacking[r] = lacks
	}
	return lacks
}

// advance is the width of a character at size 1, or of what is drawn in its place.
func (g *glyphs) advance(weight uint8, r rune) float64 {
	advance, known := g.advances[weight][r]
	if known {
		return advance
	}
	if g.lacks(r) {
		text, _ := replacement(r)
		for _, char := range text {
			advance += g.advance(weight, char)
		}
	} else {
		width, _ := g.face(faceKey{weight, 4 * unitSize}).GlyphAdvance(r)
		advance = float64(width) / 64 / unitSize
	}
	g.advances[weight][r] = advance
	return advance
}

func (g *glyphs) find(face faceKey, phase int, r rune) glyph {
	key := glyphKey(face.weight)<<56 | glyphKey(face.quarters)<<40 | glyphKey(phase)<<32 | glyphKey(r)
	found, known := g.placed[key]
	if known {
		return found
	}
	bounds, mask, at, _, _ := g.face(face).Glyph(fixed.Point26_6{X: fixed.Int26_6(phase * 64 / phases)}, r)
	if g.shelf.X+bounds.Dx() > atlasSide {
		g.shelf, g.shelfSize = image.Pt(0, g.shelf.Y+g.shelfSize), 0
	}
	area := bounds.Sub(bounds.Min).Add(g.shelf)
	if mask != nil && !area.Empty() && area.Max.Y <= atlasSide {
		pixels := image.NewRGBA(area)
		draw.Draw(pixels, area, mask, at, draw.Src)
		embolden(pixels.Pix)
		g.pending, found = append(g.pending, pixels), glyph{area, bounds.Min}
		g.shelf.X, g.shelfSize = area.Max.X+1, max(g.shelfSize, area.Dy()+1)
	}
	g.placed[key] = found
	return found
}

// embolden raises partial coverage, which blending in sRGB would leave looking thin.
func embolden(coverage []byte) {
	const gamma = 0.8
	for i, c := range coverage {
		if c != 0 {
			coverage[i] = byte(math.MaxUint8 * math.Pow(float64(c)/math.MaxUint8, gamma))
		}
	}
}

// makeRoom empties an atlas that zooming and resizing have nearly filled.
func (g *glyphs) makeRoom() {
	if g.shelf.Y > atlasSide*3/4 {
		clear(g.placed)
		clear(g.faces)
		g.shelf, g.shelfSize, g.pending = image.Point{}, 0, nil
	}
}

func (g *glyphs) upload() *ebiten.Image {
	if g.atlas == nil {
		g.atlas = ebiten.NewImageWithOptions(image.Rect(0, 0, atlasSide, atlasSide), &ebiten.NewImageOptions{Unmanaged: true})
	}
	for _, pixels := range g.pending {
		part := g.atlas.RecyclableSubImage(pixels.Rect)
		part.WritePixels(pixels.Pix)
		part.Recycle()
	}
	g.pending = nil
	return g.atlas
}
