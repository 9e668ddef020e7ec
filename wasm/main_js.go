// Command wasm is the browser app. viz web builds and serves it.
package main

import (
	"syscall/js"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/app/source"
	"github.com/coolclock/coolclock/internal/app/stream"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/render"
)

// longestOpening is how long the page's API waits for a link's seek or a warm-up.
const longestOpening = 2 * time.Second

func main() {
	shell := js.Global().Get("coolclockShell")
	p := player.New(runner.Sim)
	if shell.Call("prefersStill").Bool() {
		p.KeepStill()
	}
	location := js.Global().Get("location")
	v := source.New(p, source.Options{
		Reaches: func(a stream.Address) bool {
			return shell.Get("served").Bool() && a.Page.Host == location.Get("host").String()
		},
		Wake: func() { shell.Call("wake") },
	})
	v.Send(frame.Command{Do: frame.OpenLink, Text: location.Get("href").String()})

	a := &api{source: v}
	var firstDrawn time.Time
	err := render.Run(v, render.Options{Drawn: func(f *frame.Frame, link func() string, took time.Duration) {
		if firstDrawn.IsZero() {
			firstDrawn = time.Now()
			shell.Call("started")
		}
		a.frames, a.drawing = a.frames+1, a.drawing+took+f.Composing
		if a.link == nil && (len(f.Panes) > 0 || f.Remote != nil) && (p.Idle() || time.Since(firstDrawn) > longestOpening) {
			a.link = link
			a.install(shell)
		}
	}})
	if err != nil {
		shell.Call("fail", err.Error())
	}
}
