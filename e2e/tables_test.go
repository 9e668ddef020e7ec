//go:build !js

package e2e

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

// The sample draws from every distribution, so this also shows that their arithmetic is the same in a browser.
func TestOwnTablesRunFromALinkAsTheyDoNatively(t *testing.T) {
	sc, err := scenarios.Load(testenv.Data(t, "own-tables-1.toml"))
	if err != nil {
		t.Fatal(err)
	}
	native, err := runner.Results(sc, runner.Options{Driver: runner.Sim})
	if err != nil {
		t.Fatal(err)
	}
	b := open(t, zoomedOut, link.ForScenario(sc).String()+"&step=22000")
	panes := b.state().Panes
	for i, want := range native {
		if panes[i].Digest != want.Digest {
			t.Errorf("%s has the digest %s in the browser, and %s natively", want.Policy, panes[i].Digest, want.Digest)
		}
	}
	b.press(input.KeyC, input.KeyC, input.KeyC, input.KeyC)
	if !strings.Contains(b.link(), "colour=relation") {
		t.Errorf("the last colouring has the link %s", b.link())
	}
}
