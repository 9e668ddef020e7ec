package replay

import (
	"slices"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

// Ignored lists the settings that have no effect on the job, among those that are given or differ from [Defaults].
// Before the job has run, it cannot list those that depend on what is in the trace.
func (j *Job) Ignored(given []string) []settings.Warning {
	run := runner.DescribeRun(mode.Replay, &j.asked, j.Policies)
	run.FromSnapshot = j.Start != nil
	if j.reader == nil {
		run.Values = &j.Settings
	} else {
		run.Content = &j.content
	}
	return run.Ignored(slices.Concat(given, run.Values.Changed(new(Defaults()))))
}
