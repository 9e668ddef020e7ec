package run_test

import (
	"context"
	"fmt"
	"log"

	"github.com/coolclock/coolclock/scenarios"
	"github.com/coolclock/coolclock/scenarios/run"
)

// This is viz run uniform --policy stock,cooling --set buffers=256 --set accesses=5000.
func ExampleScenario() {
	sc, err := scenarios.Load("uniform")
	if err != nil {
		log.Fatal(err)
	}
	if err := sc.SetAll("policy=stock,cooling buffers=256 accesses=5000"); err != nil {
		log.Fatal(err)
	}
	results, err := run.Scenario(context.Background(), sc, run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Printf("%s: warmup=%s, %.0f %s TPS, digest %s\n", r.Policy, r.Settings["warmup"], r.TPS, r.TimeBasis, r.Digest)
	}
	// Output:
	// stock: warmup=10240, 105769 modelled TPS, digest db6e68aa7493e8de
	// cooling: warmup=10240, 105884 modelled TPS, digest 5174e040fdfe9590
}
