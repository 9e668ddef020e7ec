// Package run runs a scenario from Go, and gives what viz run gives.
//
// It is apart from package scenarios, which only describes runs, because a link and
// a lesson must be able to name a scenario without depending on what runs it.
package run

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/scenarios"
)

// Result is one policy's run, with the settings as they were resolved. Encoded as JSON, it is
// an element of what viz run --format json prints, apart from the version. docs/results.md
// describes its fields. Those that have no meaning for a run are nil, such as the embedded
// Timing of a run in turns, and the embedded Sweep of a textbook policy.
type Result = report.Result

// Options says how to run a scenario. The zero value runs it in model time.
type Options struct {
	// Live runs real threads and measures their time, as --driver live does.
	Live bool

	// Scratch is the folder for the file of live.pages=file or direct. Empty is the system's temporary one.
	Scratch string

	// Progress, if set, is called several times a second with the share that is done, from 0 to 1
	// or −1 if that is not yet known, and a few words on what is being done. Its error ends the run.
	Progress func(done float64, doing string) error
}

// Scenario resolves the settings that are auto, with a pilot run if they need one, and then runs
// each of the scenario's policies to the end. The results are in the order of the policies.
// If the context ends first, the error is its cause.
func Scenario(ctx context.Context, sc scenarios.Scenario, o Options) ([]Result, error) {
	if ctx == nil {
		return nil, errors.New("run: the context is nil; pass context.Background()")
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := check(&sc); err != nil {
		return nil, err
	}
	options := runner.Options{Driver: runner.Sim, Scratch: o.Scratch}
	if o.Live {
		options.Driver = runner.Live
	}
	options.Progress = func(done float64, doing string) error {
		return cmp.Or(context.Cause(ctx), progress.Func(o.Progress).Tell(done, doing))
	}
	return runner.Results(sc, options)
}

// check refuses what no reader would have let through, since a program can write to a scenario's fields.
func check(sc *scenarios.Scenario) (err error) {
	if len(sc.Groups(0)) == 0 && sc.Trace == nil {
		return errors.New("run: the scenario has no load; get one from scenarios.Load, Builtin or Parse")
	}
	if len(sc.Policies) == 0 {
		return errors.New(`run: the scenario has no policy; give it one, as with Set("policy", "stock")`)
	}
	if sc.Policies, err = policy.Parse(strings.Join(sc.Policies, ",")); err != nil {
		return err
	}
	if sc.Interventions, err = intervention.ParseAll(intervention.Texts(sc.Interventions)); err != nil {
		return err
	}
	return sc.Settings.Check()
}
