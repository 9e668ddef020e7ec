package runner

import (
	"runtime"
	"testing"
	"time"

	"github.com/coolclock/coolclock/scenarios"
)

// A call of Advance allocates a little, however many accesses it makes.
func TestAllocationsDoNotGrowWithAccesses(t *testing.T) {
	const accesses = 300_000
	for _, driver := range Drivers {
		for _, name := range []string{"hotscan", "vacuum"} {
			sc, err := scenarios.Builtin(name)
			if err != nil {
				t.Fatal(err)
			}
			sc.Settings.Buffers, sc.Settings.CheckpointTimeout = 1024, 0
			setup, err := Prepare(sc, Options{Driver: driver})
			if err != nil {
				t.Fatal(err)
			}
			run, err := setup.Start("cooling-rings", nil)
			if err != nil {
				t.Fatal(err)
			}
			var stats [2]runtime.MemStats
			for i := range stats {
				if _, err := run.Advance(setup.Warmup()+int64(i+1)*accesses, time.Hour); err != nil {
					t.Fatal(err)
				}
				runtime.ReadMemStats(&stats[i])
			}
			run.Close()
			if stats[1].Mallocs-stats[0].Mallocs > accesses/500 {
				t.Errorf("%s under %s: %d allocations in %d accesses", name, driver, stats[1].Mallocs-stats[0].Mallocs, accesses)
			}
		}
	}
}
