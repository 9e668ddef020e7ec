package player

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/job"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/scenarios"
)

// editor holds the scenario that is shown, and starts the timeline's runs again whenever it changes.
type editor struct {
	options   *Options
	line      *timeline
	jobs      *job.Queue
	transport *transport
	notice    *notice

	scenario scenarios.Scenario
	edition  int64 // counts changes to the scenario and its interventions
	epoch    int64 // counts those after which the pools are other pools
}

func (e *editor) runOptions() runner.Options {
	options := runner.Options{Driver: e.line.driver, Watched: true, Scratch: e.options.Scratch}
	if e.options.Shared {
		options.MirrorLimit = frame.MostSamples
	}
	return options
}

// checkShared refuses what a shared player cannot show, and a viewer's choice of a file on this machine.
func (e *editor) checkShared(sc scenarios.Scenario) error {
	if !e.options.Shared {
		return nil
	}
	v := &sc.Settings
	textbook := slices.ContainsFunc(sc.Policies, func(name string) bool { return policy.Named(name).Textbook != nil })
	if textbook || v.InTurns.Value || v.Reference.Accesses() > 0 || v.Race.Buffers() > 0 {
		return badinput.Errorf("a textbook policy, a reference string, a race or in_turns cannot be served or recorded; " +
			"such a run repeats exactly, so share its link from viz web")
	}
	if e.line.setup != nil && v.Machine != e.scenario.Settings.Machine {
		return sc.CheckShareable()
	}
	return nil
}

// load replaces the runs with a scenario's, at step 0. If the scenario is
// refused, the old ones stay.
func (e *editor) load(sc scenarios.Scenario) error {
	setup, err := e.prepare(sc)
	if err != nil {
		return err
	}
	before := e.line.setup
	if before == nil || before.Settings.Buffers != setup.Settings.Buffers || e.scenario.Name != sc.Name {
		e.transport.speed = e.usualSpeed(setup)
	}
	e.scenario = sc
	e.edition++
	e.epoch++
	return e.line.open(setup, sc.Policies)
}

func (e *editor) prepare(sc scenarios.Scenario) (*runner.Setup, error) {
	if len(sc.Policies) > frame.MaxPanes {
		return nil, sc.CheckShareable()
	}
	if err := e.checkShared(sc); err != nil {
		return nil, err
	}
	options := e.runOptions()
	options.Progress = progress.Pause(e.jobs.Yield)
	return runner.Prepare(sc, options)
}

func (e *editor) usualSpeed(setup *runner.Setup) float64 {
	if e.options.Shared {
		return frame.FullSpeed
	}
	return readableSpeed(setup)
}

// open loads a scenario, and queues its warm-up to pass at full speed.
func (e *editor) open(sc scenarios.Scenario) error {
	if e.options.Endless {
		sc.RunOn()
	}
	if err := e.load(sc); err != nil {
		return err
	}
	e.line.thenWarmUp()
	return nil
}

// change edits a copy of the scenario and loads it.
func (e *editor) change(edit func(*scenarios.Scenario) error) error {
	sc := e.scenario
	sc.Policies = slices.Clone(sc.Policies)
	if err := edit(&sc); err != nil {
		return err
	}
	return e.load(sc)
}

// set changes a setting. The new run starts again, since every step of it may differ.
func (e *editor) set(name, text string) error {
	err := e.change(func(sc *scenarios.Scenario) error {
		if name == "reference" && strings.TrimSpace(text) == "" && sc.Name == name {
			return badinput.Errorf("the reference string is empty; type pages such as 1 2 3 1, or choose another scenario")
		}
		sc.Interventions = nil
		return sc.Set(name, text)
	})
	if err == nil {
		e.line.thenWarmUp()
	}
	return err
}

// setPolicy changes, adds or closes a pane, and comes back to the same step.
func (e *editor) setPolicy(pane int, name string) error {
	step := max(e.line.position().step, e.line.setup.Warmup())
	err := e.change(func(sc *scenarios.Scenario) error {
		switch names := sc.Policies; {
		case pane < 0 || pane > len(names) || name == "" && (pane == len(names) || len(names) == 1):
			return badinput.Errorf("there is no pane %d to change", pane)
		case name == "":
			sc.Policies = slices.Delete(names, pane, pane+1)
		case pane == len(names):
			sc.Policies = append(names, name)
		default:
			names[pane] = name
		}
		if e.line.isLive() {
			sc.Interventions, step = nil, -1
		}
		return sc.Set("policy", strings.Join(sc.Policies, ","))
	})
	if err == nil {
		e.line.thenGoTo("Replaying to the same step", position{step: max(step, e.line.setup.Warmup())})
	}
	return err
}
