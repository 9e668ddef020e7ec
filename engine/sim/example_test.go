package sim_test

import (
	"fmt"
	"log"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/scenarios"
)

// Sixteen backends look rows up on a modelled two-socket machine. The seed fixes the outcome.
func Example() {
	const steps = 50_000
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	profile, err := scenarios.LoadMachine("m6i")
	check(err)
	pool, err := engine.New(engine.Config{Buffers: 1024, Policy: engine.PolicyNamed("in-place"), Batch: 8})
	check(err)
	clients, err := workload.Plan{Seed: 1, Data: workload.GeometryOfSize(2048, 0), Nodes: 2, Groups: []workload.Group{
		{Backends: 16, Phases: []workload.Phase{{Workload: workload.Uniform, Until: workload.Forever}}},
	}}.Clients()
	check(err)
	run, err := sim.New(sim.Config{Pool: pool, Clients: clients, Machine: profile.Machine, Seed: 1, Steps: steps})
	check(err)
	defer run.Close()
	for done := false; !done; check(err) {
		done, err = run.Advance(steps, 1000)
	}
	total := run.Stats().Total()
	fmt.Println(total.Hits, "hits and", total.Misses(), "misses")
	// Output: 42089 hits and 7911 misses
}
