package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/clip"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/part"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	pictureSide = 2560 // the longer side of a PNG
	largestSide = 4096 // of one that a long table makes taller; some graphics cards take no more
	filmSide    = 1000
	filmFrames  = 40
	filmPeriod  = 100 * time.Millisecond
)

// film is an animation being made. Each of its frames gets the same time on the
// screen's clock, however long it takes to draw.
type film struct {
	clip       *clip.Clip
	bounds     paint.Rect
	wasPlaying bool
}

// capture draws the screen once more, off screen, at a size of its own.
func (g *game) capture(bounds paint.Rect, side float64) *image.RGBA {
	scale := side / max(bounds.W, bounds.H)
	picture := image.NewRGBA(image.Rect(0, 0, max(int(math.Round(bounds.W*scale)), 1), max(int(math.Round(bounds.H*scale)), 1)))
	offscreen := ebiten.NewImageWithOptions(picture.Rect, &ebiten.NewImageOptions{Unmanaged: true})
	defer offscreen.Deallocate()

	g.screen.Posing = true
	g.screen.Pass(ui.Event{}, bounds, scale)
	g.screen.Draw(offscreen, scale)
	g.screen.Posing, g.stale, g.described = false, true, time.Time{}
	offscreen.ReadPixels(picture.Pix)
	return picture
}

func (g *game) takePicture() {
	wanted := g.screen.Wanted
	g.screen.Wanted = part.NoPicture
	if wanted == part.GIF {
		g.film = &film{clip.New(filmPeriod), g.bounds(), g.frame.Playing}
		g.source.Send(frame.Command{Do: frame.Play})
		return
	}
	g.savePNG()
}

// savePNG takes a picture of the screen, made larger if the frame table needs that.
func (g *game) savePNG() {
	bounds, whole := g.screen.PictureBounds(g.bounds(), largestSide)
	side := float64(pictureSide)
	if bounds.H > bounds.W && bounds != g.bounds() {
		side = min(pictureSide*bounds.H/bounds.W, largestSide)
	}
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, g.capture(bounds, side))
	g.screen.Save(frame.File{Name: fmt.Sprintf("coolclock-%d.png", g.frame.Step), MediaType: "image/png", Data: data.Bytes()}, err)
	if !whole {
		g.screen.Told.Text += " The table is too long for one picture; Table (CSV) has all of it."
	}
}

// shoot adds one frame to the film, and saves it after the last.
func (g *game) shoot() {
	f := g.film
	g.frame = g.source.Update(filmPeriod, filmPeriod)
	g.screen.Show(g.frame, filmPeriod)
	f.clip.Add(g.capture(f.bounds, filmSide))
	if f.clip.Frames() < filmFrames {
		g.screen.Tell(fmt.Sprintf("Recording the animation: %d of %d frames.", f.clip.Frames(), filmFrames), nil)
		return
	}
	g.film = nil
	if !f.wasPlaying {
		g.source.Send(frame.Command{Do: frame.Pause})
	}
	data, err := f.clip.GIF()
	g.screen.Save(frame.File{Name: fmt.Sprintf("coolclock-%d.gif", g.frame.Step), MediaType: "image/gif", Data: data}, err)
}
