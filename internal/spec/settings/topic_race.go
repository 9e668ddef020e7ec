package settings

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/race"
)

// raceValues holds the settings of a race, which viz check tries and the app steps through.
type raceValues struct {
	Race     race.Case
	Schedule race.Schedule
	Fault    engine.Fault
}

var raceSettings = []Setting{
	define("race", "", Modelled, parsed("a case such as A* B : C | A*, or a built-in one's name", race.Parse),
		func(v *Values) *race.Case { return &v.Race },
		"A race to play by schedule, in place of the workload and the pool. "+race.Syntax).
		inAnyMode(),
	define("schedule", "", Modelled, parsed("turns such as 4:1,9:w", race.ParseSchedule),
		func(v *Values) *race.Schedule { return &v.Schedule },
		"The turns of a race at which another backend, or w for the bgwriter, takes over. viz check prints one.").
		inAnyMode(),
	define("fault", "none", Modelled, choice(engine.Faults()), func(v *Values) *engine.Fault { return &v.Fault },
		"A mistake to plant in the engine, for a race only.").
		inAnyMode(),
}
