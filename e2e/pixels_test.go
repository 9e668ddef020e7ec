//go:build !js

package e2e

import (
	"image"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/render/rendertest"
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

// laidOut pairs a screenshot with the frame that it should show.
func laidOut(t *testing.T, shot image.Image, density float64, f *frame.Frame) rendertest.Picture {
	t.Helper()
	picture, err := rendertest.LayOut(shot, density, f)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}
