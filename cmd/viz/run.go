package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/number"
	"github.com/coolclock/coolclock/internal/player"
	"github.com/coolclock/coolclock/internal/report"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/scenarios"
)

type runCommand struct {
	Scenario string `arg:"" help:"A built-in scenario, a TOML file, or a link, whose run is played to its end."`
	Frames   bool   `help:"Print the frame-by-time table of a reference string instead."`
	driverFlag
	settingFlags
	formatFlag
}

func (*runCommand) Help() string {
	return "Example:\n\n  viz run uniform --policy stock,cooling --set ratio=8 --set machine=r8i"
}

func (cmd *runCommand) Run(c *console) error {
	if err := errors.Join(cmd.driverFlag.check(), cmd.formatFlag.check()); err != nil {
		return err
	}
	if slices.Contains(scenarios.LessonNames(), cmd.Scenario) {
		return input.Errorf("%s is a lesson, not a scenario; open it with viz %[1]s, or in the browser", cmd.Scenario)
	}
	l, err := resolve(cmd.Scenario)
	if err != nil {
		return err
	}
	sc := l.Scenario
	if err := cmd.apply(&sc, cmd.Driver.Scope(), c); err != nil {
		return err
	}

	// Ebitengine locks the main goroutine to its thread, which makes every
	// hand-off from it a hundred times slower.
	done := make(chan error)
	go func() { done <- cmd.runAll(sc, c) }()
	return <-done
}

func (cmd *runCommand) runAll(sc scenarios.Scenario, c *console) error {
	if cmd.Frames {
		records, err := player.AnswerTable(sc)
		if err != nil {
			return err
		}
		return report.PrintRecords(c.out, cmd.Format, records)
	}
	setup, err := runner.Prepare(sc, runner.Options{Driver: cmd.Driver})
	if err != nil {
		return err
	}
	var results []report.Result
	for _, policy := range sc.Policies {
		runtime.GC() // the last pool's memory is counted on for this one
		result, err := runOne(setup, policy, newProgress(c.err))
		if err != nil {
			return err
		}
		results = append(results, result)
	}
	return report.Print(c.out, cmd.Format, results)
}

func runOne(setup *runner.Setup, policy string, p *progress) (report.Result, error) {
	defer p.clear()
	run, err := setup.Start(policy, nil)
	if err != nil {
		return report.Result{}, err
	}
	defer run.Close()
	for {
		reached, err := run.Advance(setup.Steps(), progressInterval)
		if reached || err != nil {
			return run.Result(), err
		}
		p.show(fmt.Sprintf("%s: %d%% of %s accesses, warm-up included", policy, 100*run.Step()/setup.Steps(), number.Count(setup.Steps())))
	}
}
