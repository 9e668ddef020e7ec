package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

const (
	// longestWarmup, in accesses for each buffer, is where a fast-forward ends if the pool is never steady.
	longestWarmup = 256

	// The end of a warm-up is timed, so that queues and time slices have formed when counting
	// starts. That takes so many accesses for each backend, and at least leastSettling.
	settlingPerBackend = 64
	leastSettling      = 1 << 15

	// timedEffort is about the number of fast-forwarded accesses that take as long to simulate as one timed access.
	timedEffort = 8
)

// resolveFastForward fixes fast_forward. If that is on, it also fixes an automatic warm-up at
// its longest. Each run then skips whatever is left of that once its own pool is steady.
func (s *Setup) resolveFastForward() {
	v := &s.Settings
	v.FastForward.Default(s.Mode == mode.Modelled && v.Buffers > settings.LargestTimedPool)
	if s.FastForwards() && !v.Warmup.Fixed {
		s.warmsUntilSteady = true
		v.Warmup.Default(longestWarmup * int64(v.Buffers))
	}
}

// FastForwards reports whether the warm-up is fast-forwarded.
func (s *Setup) FastForwards() bool { return s.Mode == mode.Modelled && s.Settings.FastForward.Value }

func (s *Setup) fastForward() sim.FastForward {
	if !s.FastForwards() {
		return sim.FastForward{}
	}
	return sim.FastForward{Until: s.Warmup() - s.Settling(), SkipsWhenSteady: s.warmsUntilSteady}
}

// Settling is the number of accesses at the end of a fast-forwarded warm-up that are timed.
func (s *Setup) Settling() int64 {
	return min(max(settlingPerBackend*int64(s.Backends()), leastSettling), (s.Warmup()+1)/2)
}

// hugePages gives a large simulated pool its memory. Most of its accesses would otherwise miss the host's TLB.
type hugePages struct{}

func (hugePages) Allocate(_ engine.Region, bytes int) ([]byte, error) {
	return memory.Large[byte](bytes), nil
}

// simMemory is nil for a pool that is too small to gain from huge pages.
func (s *Setup) simMemory() engine.Allocator {
	if s.Settings.Buffers <= largePool {
		return nil
	}
	return hugePages{}
}

// Warming says how far the fast-forward has got. It is zero if the run has none.
func (r *Run) Warming() sim.Warming {
	if d, ok := r.driver.(*simDriver); ok {
		return d.run.Warming()
	}
	return sim.Warming{}
}

// EffortTo estimates the work of running from step 0 to a step, in fast-forwarded accesses.
// It is for comparing one stretch of the run with another. Beyond the present step it is a guess.
func (r *Run) EffortTo(step int64) int64 {
	w := r.Warming()
	return min(step, w.Expected) + timedEffort*max(step-w.Until, 0)
}

// describeFastForward names the fast-forward in a result. The settings keep an automatic
// warm-up as auto, since a number would have every step played and so give another run.
func (r *Run) describeFastForward(result *report.Result) {
	w := r.Warming()
	if w.Until == 0 {
		return
	}
	result.FastForward = &report.FastForward{Accesses: w.Accesses, Steady: w.Steady, Seconds: r.warm.Elapsed().Seconds()}
	if r.setup.warmsUntilSteady {
		v := r.setup.Settings
		v.Warmup = settings.Auto[int64]{}
		result.SetSettings(&v, r.setup.Driver.Scope())
	}
}
