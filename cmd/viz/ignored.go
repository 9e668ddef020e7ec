package main

import (
	"slices"

	"github.com/coolclock/coolclock/internal/run/replay"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/scenarios"
)

// settingNames names the settings on the command line. They are checked for an effect even if they have their usual values.
func (f *settingFlags) settingNames() (names []string) {
	all, _ := f.assignments() // apply reports what is wrong.
	for _, a := range all {
		names = append(names, a.name)
	}
	return names
}

// applyAndWarn changes a scenario, and then warns of each setting, from the flags or its file, that will have no effect.
func (f *settingFlags) applyAndWarn(sc *scenarios.Scenario, driver runner.Driver, c *console) error {
	if err := f.apply(sc); err != nil {
		return err
	}
	c.warnOfIgnored(runner.Ignored(*sc, driver, f.settingNames()))
	return nil
}

func (c *console) warnOfIgnored(warnings []settings.Warning) {
	for _, w := range warnings {
		c.say("warning: %s", w)
	}
}

// ignoredAmong lists those of some settings that have no effect on one of a command's own runs.
// A run with no groups is a replay of a trace.
func ignoredAmong(sc scenarios.Scenario, given []string) []settings.Warning {
	warnings := runner.Ignored(sc, runner.Sim, given)
	if len(sc.Groups(0)) == 0 {
		warnings = (&replay.Job{Settings: sc.Settings, Policies: sc.Policies}).Ignored(given)
	}
	return slices.DeleteFunc(warnings, func(w settings.Warning) bool { return !slices.Contains(given, w.Setting) })
}

// ignoredByAll keeps the warnings that every one of several runs has had.
type ignoredByAll struct {
	warnings []settings.Warning
	started  bool
}

func (all *ignoredByAll) add(warnings []settings.Warning) {
	if !all.started {
		all.warnings, all.started = warnings, true
	}
	all.warnings = settings.Common(all.warnings, warnings)
}

// warnOfUnused is called when the command has chosen all of its runs.
func (f *everyRunFlag) warnOfUnused(c *console) { c.warnOfIgnored(f.unused.warnings) }
