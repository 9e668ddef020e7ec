package bench

import (
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/scenarios"
)

// uniformPass returns a function that runs so many more accesses of the uniform scenario.
func uniformPass(b *testing.B, driver runner.Driver, backends int, accesses int64) func() {
	sc, err := scenarios.Builtin("uniform")
	if err == nil && driver == runner.Sim {
		err = sc.SetAll("fast_forward=false") // The passes fall in the warm-up, whose steps would be skipped.
	}
	if err != nil {
		b.Fatal(err)
	}
	v := &sc.Settings
	v.Buffers, v.Ratio, v.Backends, v.Accesses = *buffersFlag, 8, backends, 1e11
	setup, err := runner.Prepare(sc, runner.Options{Driver: driver})
	if err != nil {
		b.Fatal(err)
	}
	run, err := setup.Start(scenarios.DefaultPolicy, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(run.Close)
	return func() {
		if _, err := run.Advance(run.Step()+accesses, time.Hour); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkSimAgainstLive reports how many times slower sim with 96 backends is than one live thread.
func BenchmarkSimAgainstLive(b *testing.B) {
	const accesses = 1 << 20
	simPass, livePass := uniformPass(b, runner.Sim, 96, accesses), uniformPass(b, runner.Live, 1, accesses)
	for b.Loop() {
		modelled, measured := race(simPass, livePass)
		b.ReportMetric(float64(modelled)/accesses, "ns/op")
		b.ReportMetric(float64(measured)/accesses, "live-ns/op")
		b.ReportMetric(float64(modelled)/float64(measured), "x-slower")
	}
}
