package runner

import (
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/scenarios"
)

// builtin is a built-in scenario with some settings, written as in "ratio=2 policy=lru".
func builtin(t *testing.T, name, settings string) scenarios.Scenario {
	t.Helper()
	sc, err := scenarios.Builtin(name)
	if err == nil {
		err = sc.SetAll(settings)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func prepared(t *testing.T, sc scenarios.Scenario, settings string, driver Driver) *Setup {
	t.Helper()
	if err := sc.SetAll(settings); err != nil {
		t.Fatal(err)
	}
	setup, err := Prepare(sc, Options{Driver: driver})
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

func started(t *testing.T, setup *Setup, policy string) *Run {
	t.Helper()
	run, err := setup.Start(policy, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run
}

func advance(t *testing.T, run *Run, step int64) {
	t.Helper()
	if _, err := run.Advance(step, time.Hour); err != nil {
		t.Fatal(err)
	}
}

func completed(t *testing.T, setup *Setup, policy string) report.Result {
	t.Helper()
	result, err := setup.Complete(policy, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// results runs a built-in scenario under each of some policies.
func results(t *testing.T, driver Driver, name, policies, settings string) []report.Result {
	t.Helper()
	all, err := Results(builtin(t, name, "policy="+policies+" "+settings), Options{Driver: driver})
	if err != nil {
		t.Fatal(err)
	}
	return all
}
