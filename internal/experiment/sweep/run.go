package sweep

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
)

// Job is the work on one shard of a plan.
type Job struct {
	*Plan
	Shard Shard
	// Done starts with the runs that need not be made again, and gains the others.
	Done Results
	// Keep, if set, is given each run as it finishes.
	Keep func(report.Result) error
	// Progress, if set, is told how many of the shard's runs are done, with a fraction for those under way.
	Progress func(runs float64)

	mu       sync.Mutex
	finished int
	underWay map[key]float64
}

// Run makes the runs that are missing: live ones alone, and modelled ones on all
// cores. If the context ends, Done has those that were finished.
func (j *Job) Run(ctx context.Context) error {
	order := j.order(j.Shard)
	missing := slices.DeleteFunc(slices.Clone(order), func(k key) bool { return j.Done[k].Policy != "" })
	j.finished, j.underWay = len(order)-len(missing), map[key]float64{}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	queue := make(chan key, len(missing))
	for _, k := range missing {
		queue <- k
	}
	close(queue)
	var all sync.WaitGroup
	for range j.workers() {
		all.Go(func() {
			for k := range queue {
				if err := j.runOne(ctx, k); err != nil {
					stop(j.blame(k.point, err))
					return
				}
			}
		})
	}
	if all.Wait(); j.finished == len(order) {
		return nil
	}
	return context.Cause(ctx)
}

func (j *Job) workers() int {
	const bytesPerBuffer = 256 // more than any policy takes under sim
	largest := 0
	for point := range j.points() {
		largest = max(largest, j.scenarioAt(point, 0).Settings.Buffers)
	}
	n := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	for n > 1 && (j.Options.Driver == runner.Live || slices.Contains(j.Scenario.Policies, "opt") || !memory.Fits(int64(n*largest)*bytesPerBuffer)) {
		n--
	}
	return n
}

func (j *Job) runOne(ctx context.Context, k key) error {
	sc, options := j.scenarioAt(k.point, k.repeat), j.Options
	if options.Pause = ctx.Err; ctx.Err() != nil {
		return ctx.Err()
	}
	if earlier, found := j.earlierAt(k.point); found && options.Driver == runner.Live {
		// A live pilot is itself a measurement, so the first one stands for the whole point.
		for _, name := range []string{"warmup", "bgwriter.delay"} {
			if err := sc.Set(name, strings.Trim(string(earlier.Settings[name]), `"`)); err != nil {
				return err
			}
		}
	}
	setup, err := runner.Prepare(sc, options)
	if err != nil {
		return err
	}
	if options.Driver == runner.Live {
		runtime.GC() // now, so that none falls inside the run
	}
	result, err := setup.Complete(sc.Policies[k.policy], func(done float64) error {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.underWay[k] = done
		j.report()
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	result.Version, result.Vary, result.Repeat = j.Version, j.values(k.point), k.repeat+1
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.underWay, k)
	if j.Done[k] = result; j.Keep != nil {
		if err := j.Keep(result); err != nil {
			return err
		}
	}
	j.finished++
	j.report()
	return nil
}

func (j *Job) earlierAt(point int) (report.Result, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for repeat := range j.Repeats {
		for policy := range j.Scenario.Policies {
			if r, found := j.Done[key{point, repeat, policy}]; found {
				return r, true
			}
		}
	}
	return report.Result{}, false
}

func (j *Job) report() {
	runs := float64(j.finished)
	for _, share := range j.underWay {
		runs += share
	}
	if j.Progress != nil {
		j.Progress(runs)
	}
}
