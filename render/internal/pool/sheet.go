package pool

import (
	"encoding/binary"
	"image"
	"math/bits"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
)

const (
	sheetWidth = 1024 // texels run on from one row to the next
	texelBytes = 4
)

// A texel's colour is its fill, and its alpha holds these marks. pool.kage reads them.
const (
	markPinned = 1 << iota
	markDirty
	markReading
	markRef
	markRing
	markGlow // and the two bits above: a level from 0 to glowLevels

	glowLevels = 7
)

// sumBits is the width of each channel in a packed sum of colours.
const sumBits = 21

// sheet is the texture of the buffers in view: one texel for each, or where they
// are smaller than a pixel, one for the exact average of a block of them.
type sheet struct {
	window  window
	part    part // that was last filled
	columns int  // texels for each major

	texels [256]uint32 // by Cell
	sums   [256]uint64 // the fills again, spaced so that they can be added up
	row    []uint64
	pixels []byte
	image  *ebiten.Image
}

func (s *sheet) setPalette(shades []frame.Shade, t *theme.Theme) {
	for i := range s.texels {
		cell, shade := frame.Cell(i), shades[0]
		if int(cell&frame.CellShade) < len(shades) {
			shade = shades[cell&frame.CellShade]
		}
		marks := uint32(cell / frame.CellPinned) // the cell's marks are the texel's first three
		if shade.Ref {
			marks |= markRef
		}
		c := t.Shade(shade)
		s.texels[i] = uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | marks<<24
		s.sums[i] = uint64(c.R) | uint64(c.G)<<sumBits | uint64(c.B)<<(2*sumBits)
	}
}

// part is every nth row of texels, from some row. The zero part is not valid.
type part struct{ first, n int }

var everything = part{0, 1}

func (s *sheet) prepare(w window, p part) {
	s.window, s.part, s.columns = w, p, (w.minors+w.block-1)/w.block
	size := (w.texels()/sheetWidth + 1) * sheetWidth * texelBytes
	s.pixels = slices.Grow(s.pixels[:0], size)[:size]
}

// fillSampled gives each texel its sample. Until the samples of this window come,
// or if they never will, a dot takes the nearest there is, and a single buffer is left blank.
func (s *sheet) fillSampled(l layout, w window, p *frame.Pane, blank paint.Colour) {
	s.prepare(w, everything)
	wanted, latest := l.sampled(w), &p.Patches[len(p.Patches)-1]
	if latest.Window == wanted {
		for i, cell := range latest.Cells {
			binary.LittleEndian.PutUint32(s.pixels[i*texelBytes:], s.texels[cell])
		}
		return
	}
	for i := range w.texels() {
		texel := uint32(blank.R) | uint32(blank.G)<<8 | uint32(blank.B)<<16
		buf := wanted.Sampled(i/s.columns, i%s.columns)
		if buf < 0 {
			buf = l.count - 1
		}
		if cell, exact := p.CellAt(buf); exact || w.block > 1 {
			texel = s.texels[cell]
		}
		binary.LittleEndian.PutUint32(s.pixels[i*texelBytes:], texel)
	}
}

// fill rewrites a part of the texels. A new window needs everything.
func (s *sheet) fill(l layout, w window, cells []frame.Cell, p part) {
	s.prepare(w, p)

	// line is the visible cells of one major; the last major may be short.
	line := func(n int) []frame.Cell {
		first := (w.major+n)%l.majors*l.minors + w.minor
		return cells[min(first, len(cells)):min(first+w.minors, len(cells))]
	}
	for n := p.first * w.block; n < w.majors; n += p.n * w.block {
		out := s.pixels[n/w.block*s.columns*texelBytes:]
		if w.block > 1 {
			s.mix(out, line, n, min(n+w.block, w.majors))
			continue
		}
		for i, cell := range line(n) {
			binary.LittleEndian.PutUint32(out[i*texelBytes:], s.texels[cell])
		}
	}
}

// mix averages some majors into one row of texels. A sum holds 8,192 colours, so
// a bigger block is sampled at even intervals.
func (s *sheet) mix(out []byte, line func(int) []frame.Cell, from, to int) {
	const most, channel = 1 << (sumBits - 8), 1<<sumBits - 1
	w := s.window
	s.row = slices.Grow(s.row[:0], w.minors)[:w.minors]
	clear(s.row)
	whole, ragged := 0, 0 // lines added in full; the length of a short one
	for n := from; n < to; n += 1 + w.block*w.block/most {
		cells := line(n)
		if s.addLine(cells); len(cells) == w.minors {
			whole++
		} else {
			ragged = len(cells)
		}
	}
	for column := range s.columns {
		first, end := column*w.block, min((column+1)*w.block, w.minors)
		var sum uint64
		for _, some := range s.row[first:end] {
			sum += some
		}
		const one = 1 << 32
		share := one/uint64(max(whole*(end-first)+max(min(ragged, end)-first, 0), 1)) + 1
		mean := func(shift int) uint32 { return uint32(sum >> shift & channel * share / one) }
		binary.LittleEndian.PutUint32(out[column*texelBytes:], mean(0)|mean(sumBits)<<8|mean(2*sumBits)<<16)
	}
}

// addLine is the loop that a million buffers go through. It is unrolled because
// in WebAssembly each turn of a loop costs more than the work.
func (s *sheet) addLine(cells []frame.Cell) {
	row, sums := s.row[:len(cells)], &s.sums
	i := 0
	for ; i+8 <= len(cells); i += 8 {
		r, c := (*[8]uint64)(row[i:]), (*[8]frame.Cell)(cells[i:])
		r[0], r[1], r[2], r[3] = r[0]+sums[c[0]], r[1]+sums[c[1]], r[2]+sums[c[2]], r[3]+sums[c[3]]
		r[4], r[5], r[6], r[7] = r[4]+sums[c[4]], r[5]+sums[c[5]], r[6]+sums[c[6]], r[7]+sums[c[7]]
	}
	for ; i < len(cells); i++ {
		row[i] += sums[cells[i]]
	}
}

// texel returns a buffer's four bytes, or nil if they were not in the last fill.
func (s *sheet) texel(l layout, buf int) []byte {
	w := s.window
	major, minor := (buf/l.minors-w.major+l.majors)%l.majors, buf%l.minors-w.minor
	if major >= w.majors || minor < 0 || minor >= w.minors || major/w.block%s.part.n != s.part.first {
		return nil
	}
	at := (major/w.block*s.columns + minor/w.block) * texelBytes
	return s.pixels[at : at+texelBytes]
}

// tint moves a mixed texel towards a colour by one buffer's share of it.
func (s *sheet) tint(texel []byte, to paint.Colour, strength float64) {
	c := paint.Colour{R: texel[0], G: texel[1], B: texel[2]}.Mix(to, strength/float64(s.window.block*s.window.block))
	texel[0], texel[1], texel[2] = c.R, c.G, c.B
}

func (s *sheet) upload() {
	rows := len(s.pixels) / texelBytes / sheetWidth
	if s.image == nil || s.image.Bounds().Dy() < rows {
		if s.image != nil {
			s.image.Deallocate()
		}
		s.image = ebiten.NewImageWithOptions(image.Rect(0, 0, sheetWidth, 1<<bits.Len(uint(rows))), &ebiten.NewImageOptions{Unmanaged: true})
	}
	used := s.image.RecyclableSubImage(image.Rect(0, 0, sheetWidth, rows))
	used.WritePixels(s.pixels)
	used.Recycle()
}
