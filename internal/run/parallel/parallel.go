// Package parallel does independent runs on all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/scenarios"
)

// Note is told how much of a task is done, from 0 to 1. Its error should end the task.
type Note func(done float64) error

// Progress is told how many tasks are done, by one goroutine at a time.
type Progress func(done float64, tasks int)

// Each does tasks 0 to n−1, starting them in order, until one fails or the context ends.
// Fewer run at once if pools of so many buffers would not fit in memory.
func Each(ctx context.Context, n, buffers int, progress Progress, task func(i int, note Note) error) error {
	const bufferBytes = 2 * 128 // with the model's cache line, and room for a pilot
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		mu      sync.Mutex
		total   float64
	)
	for w := 1; w == 1 || w <= runtime.GOMAXPROCS(0) && memory.Fits(int64(w)*int64(buffers)*bufferBytes); w++ {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < n && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				var last float64
				note := func(done float64) error {
					mu.Lock()
					defer mu.Unlock()
					if total, last = total+done-last, done; progress != nil {
						progress(total, n)
					}
					return ctx.Err()
				}
				if err := task(i, note); err != nil {
					stop(err)
				}
				_ = note(1) // the loop looks at the context itself
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// Sim runs each of a scenario's policies in the model.
func Sim(sc scenarios.Scenario, note Note) ([]report.Result, error) {
	setup, err := runner.Prepare(sc, runner.Options{Driver: runner.Sim, Pause: func() error { return note(0) }})
	results := make([]report.Result, len(sc.Policies))
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = setup.Complete(sc.Policies[i], func(done float64) error { return note((float64(i) + done) / float64(len(results))) })
	}
	return results, err
}
