package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/scenarios"
)

// scenarioPass returns a function that takes a live run of a scenario, past its warm-up, a million accesses further.
func scenarioPass(b *testing.B, s *runner.Setup, policy string) func() {
	run, err := s.Start(policy, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(run.Close)
	return func() {
		if _, err := run.Advance(max(run.Step(), s.Warmup())+keysPerThread, time.Hour); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkGhost reports ghost's live throughput as a multiple of in-place's.
func BenchmarkGhost(b *testing.B) { againstInPlace(b, "ghost") }

// BenchmarkGrace does the same for grace.
func BenchmarkGrace(b *testing.B) { againstInPlace(b, "grace") }

func againstInPlace(b *testing.B, policy string) {
	loads := []struct{ scenario, ratio string }{{"uniform", "0.8"}, {"uniform", "2"}, {"uniform", "8"}, {"tpcb", "2"}, {"hotscan", "2"}}
	for _, c := range loads {
		for _, backends := range []string{"1", "2"} {
			b.Run(fmt.Sprintf("%s/ratio=%s/threads=%s", c.scenario, c.ratio, backends), func(b *testing.B) {
				sc, err := scenarios.Builtin(c.scenario)
				if err == nil {
					err = sc.SetAll(fmt.Sprintf("ratio=%s backends=%s buffers=%d accesses=1e9", c.ratio, backends, *buffersFlag))
				}
				if err != nil {
					b.Fatal(err)
				}
				s, err := runner.Prepare(sc, runner.Options{Driver: runner.Live})
				if err != nil {
					b.Fatal(err)
				}
				quartiles(b, "x-in-place", 1, scenarioPass(b, s, "in-place"), scenarioPass(b, s, policy))
			})
		}
	}
}
