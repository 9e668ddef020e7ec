package stage

import (
	"fmt"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
)

func TestOneOfAThingIsSingular(t *testing.T) {
	p := player.New(runner.Sim)
	defer p.Close()
	for step, want := range []string{"0 misses · 0 hits", "1 miss · 0 hits", "1 miss · 1 hit", "1 miss · 2 hits"} {
		p.Send(frame.Command{Do: frame.OpenLink, Text: fmt.Sprint("scenario=reference&policy=stock&reference=A+A+A&step=", step)})
		if got := headline(p.Settle().Panes[0]); got != want {
			t.Errorf("step %d: %q, want %q", step, got, want)
		}
	}
}
