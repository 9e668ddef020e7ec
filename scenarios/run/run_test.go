package run

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/scenarios"
)

func small(t *testing.T) scenarios.Scenario {
	sc, err := scenarios.Builtin("uniform")
	if err == nil {
		err = sc.SetAll("policy=stock buffers=64 backends=2 accesses=2000")
	}
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestAMisusedScenarioIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*scenarios.Scenario){
		"has no load":          func(sc *scenarios.Scenario) { *sc = scenarios.Scenario{} },
		"no load; get one":     func(sc *scenarios.Scenario) { *sc = scenarios.OfTrace(nil) },
		"has no policy":        func(sc *scenarios.Scenario) { sc.Policies = nil },
		`did you mean "stock"`: func(sc *scenarios.Scenario) { sc.Policies = []string{"stok"} },
		"buffers cannot be":    func(sc *scenarios.Scenario) { sc.Settings.Buffers = -1 },
		"backends cannot be":   func(sc *scenarios.Scenario) { sc.Settings.Backends = 0 },
		"ratio cannot be":      func(sc *scenarios.Scenario) { sc.Settings.Ratio = math.NaN() },
		"nodes cannot be":      func(sc *scenarios.Scenario) { sc.Settings.Nodes.Fixed = true },
		"unknown workload":     func(sc *scenarios.Scenario) { sc.Settings.Workload = "" },
		"unknown fault":        func(sc *scenarios.Scenario) { sc.Settings.Fault = "gremlin" },
		"in the intervention":  func(sc *scenarios.Scenario) { sc.Interventions = slices.Grow(sc.Interventions, 1)[:1] },
	} {
		sc := small(t)
		spoil(&sc)
		if _, err := Scenario(t.Context(), sc, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestTheContextOrTheProgressEndsARun(t *testing.T) {
	sc := small(t)
	sc.RunOn()
	enough := errors.New("that is enough")

	ctx, stop := context.WithCancelCause(t.Context())
	cancel := func(float64, string) error {
		stop(enough)
		return nil
	}
	if _, err := Scenario(ctx, sc, Options{Progress: cancel}); !errors.Is(err, enough) {
		t.Errorf("after the context ended: %v", err)
	}
	if _, err := Scenario(t.Context(), sc, Options{Progress: func(float64, string) error { return enough }}); !errors.Is(err, enough) {
		t.Errorf("after an error from Progress: %v", err)
	}
}

func TestALiveRunIsMeasured(t *testing.T) {
	results, err := Scenario(t.Context(), small(t), Options{Live: true})
	if err != nil || results[0].TimeBasis != report.Measured || results[0].Accesses != 2000 {
		t.Errorf("got %+v, %v", results, err)
	}
}
