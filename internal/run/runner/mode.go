package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

// modeOf decides what kind of run a scenario asks for, and refuses one that asks for two.
func modeOf(sc *scenarios.Scenario, driver Driver) (mode.Mode, error) {
	v := &sc.Settings
	hasRace := v.Race.Buffers() > 0
	hasReference := v.Reference.Accesses() > 0
	textbook := firstTextbook(sc.Policies)

	switch {
	case sc.IsPrivate() && (hasReference || hasRace):
		return "", badinput.Errorf("a reference string or a race cannot go with a trace or a snapshot; leave it out")
	case sc.Trace != nil && sc.Start != nil:
		return "", badinput.Errorf("a trace is drawn from an empty pool; to start it from a snapshot, use viz replay --start")
	case !hasRace && (v.Fault != engine.NoFault || v.Schedule != nil):
		return "", badinput.Errorf("fault and schedule are only for a race; set race too, or choose the scenario race")
	case hasRace && driver == Live:
		return "", badinput.Errorf("a race follows a schedule, which the live driver cannot; use --driver sim")
	case hasRace && (hasReference || v.InTurns.Value || textbook != ""):
		return "", badinput.Errorf("nothing races under a textbook policy, a reference string or in_turns; leave those out, or clear race")
	}

	switch {
	case hasRace:
		return mode.Race, nil
	case sc.Trace != nil:
		return mode.Trace, checkInTurns(v, driver, "a trace")
	case hasReference:
		return mode.Reference, checkInTurns(v, driver, "a reference string")
	case textbook != "":
		return mode.Turns, checkInTurns(v, driver, "policy "+textbook)
	case v.InTurns.Value:
		return mode.Turns, checkInTurns(v, driver, "in_turns")
	case driver == Live:
		return mode.Measured, nil
	}
	return mode.Modelled, nil
}

// checkInTurns fails if a run that must be in turns cannot be. The cause says why it must.
func checkInTurns(v *settings.Values, driver Driver, cause string) error {
	if v.InTurns.Fixed && !v.InTurns.Value {
		return badinput.Errorf("%s runs only in turns; set in_turns to auto", cause)
	}
	if driver == Live {
		return badinput.Errorf("%s needs one fixed sequence, which the live driver cannot give; use --driver sim", cause)
	}
	return nil
}

// firstTextbook names the first textbook policy of a list, and is empty if there is none.
func firstTextbook(policies []string) string {
	for _, name := range policies {
		if p := policy.Named(name); p.Textbook != nil {
			return p.Name
		}
	}
	return ""
}
