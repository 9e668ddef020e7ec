package interleave

import (
	"context"
	"slices"

	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/spec/race"
	"github.com/coolclock/coolclock/internal/text/progress"
)

// Finding is what came of trying every schedule.
type Finding struct {
	Schedules int64 // tried at the last bound

	Violation error // nil if there is none
	Schedule  race.Schedule
	Step      int64 // the accesses completed before it
}

// fork is one choice on the path being tried.
type fork struct {
	ways, taken int
	preempts    bool // any way but the first stops a process that could go on
	process     sim.Process
}

// Explore runs every schedule that has up to so many preemptions, fewest first,
// and stops at the first violation. A switch from a process that has blocked or ended is no preemption.
// It calls tell, if that is set, after each schedule.
func (t *Trial) Explore(ctx context.Context, preemptions int, tell progress.Func) (f Finding, err error) {
	for bound := 0; bound <= preemptions && err == nil && f.Violation == nil; bound++ {
		f, err = t.explore(ctx, bound, tell)
	}
	return f, err
}

func (t *Trial) explore(ctx context.Context, bound int, tell progress.Func) (f Finding, err error) {
	var path []fork
	choose := func(n int, runnable []sim.Process, goesOn bool) int {
		if n == len(path) {
			path = append(path, fork{ways: len(runnable), preempts: goesOn})
		}
		path[n].process = runnable[path[n].taken]
		return path[n].taken
	}
	for more := true; more && ctx.Err() == nil; path, more = nextPath(path, bound) {
		run, _, err := t.start(choose, t.Clients(t.Nodes))
		if err != nil {
			return f, err
		}
		f.Violation = run.RunUntil(t.Accesses())
		f.Schedules, f.Step = f.Schedules+1, run.Step()
		run.Close()
		if err := tell.Tell(progress.Unknown, "trying schedules"); err != nil {
			return f, err
		}
		if f.Violation != nil {
			for n, fork := range path {
				if fork.taken > 0 {
					f.Schedule = append(f.Schedule, race.Turn{N: n, Process: fork.process})
				}
			}
			break
		}
	}
	return f, ctx.Err()
}

// nextPath takes the next way at the last fork that has one within the bound.
func nextPath(path []fork, bound int) ([]fork, bool) {
	spent := 0
	for _, f := range path {
		if f.preempts && f.taken > 0 {
			spent++
		}
	}
	for n, f := range slices.Backward(path) {
		if f.preempts && f.taken > 0 {
			spent--
		}
		if f.taken+1 < f.ways && (!f.preempts || spent < bound) {
			path[n].taken++
			return path[:n+1], true
		}
	}
	return nil, false
}
