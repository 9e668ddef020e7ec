package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/app/server"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
)

// reacting calls a function after each write.
type reacting struct {
	strings.Builder
	react func()
}

func (r *reacting) Write(p []byte) (int, error) {
	defer r.react()
	return r.Builder.Write(p)
}

func TestAServedRunPrintsItsResultEachTimeThatItEnds(t *testing.T) {
	p := player.New(runner.Sim)
	defer p.Close()
	p.Shared = true
	p.Send(frame.Command{Do: frame.OpenLink, Text: "scenario=uniform&buffers=64&warmup=0&accesses=500&bgwriter.delay=1ms"})

	// At the first result a viewer changes the run, and at the second the owner presses Ctrl-C.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	out := new(reacting)
	out.react = func() {
		if strings.Contains(out.String(), `"accesses": 700`) {
			interrupt()
			return
		}
		p.Send(frame.Command{Do: frame.Set, Name: "accesses", Text: "700"})
		p.Send(frame.Command{Do: frame.Play})
	}
	cmd := new(runCommand)
	cmd.Format = report.JSON
	s := &sharing{shareFlags: &cmd.shareFlags, hub: server.NewHub(p)}
	err := cmd.serve(ctx, s, p, &console{ctx: ctx, out: out, err: io.Discard})
	if text := out.String(); err != nil || strings.Count(text, `"digest"`) != 2 || !strings.Contains(text, `"accesses": 500`) {
		t.Errorf("%v\n%s", err, text)
	}
}
