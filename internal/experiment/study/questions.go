// Package study answers the open questions about the patch series with runs made there and then.
package study

// Question is a table: some loads, under some arms.
type Question struct {
	Name, Title string

	Scenarios []Load
	Traces    bool // the recorded traces and the user's are loads too
	Arms      []Arm
	Measures  []Measure
}

// Load is a built-in scenario. Settings are written as in "ratio=2 backends=96".
type Load struct{ Label, Scenario, Set string }

// Arm is a policy. Relative measures are of the first arm.
type Arm struct{ Label, Policy, Set string }

func arms(policies ...string) (all []Arm) {
	for _, p := range policies {
		all = append(all, Arm{Label: p, Policy: p})
	}
	return all
}

// small makes a scenario quick, and leaves its ratios as they are.
const small = "buffers=4096 accesses=400000 "

func loads(set string, names ...string) (all []Load) {
	for _, name := range names {
		all = append(all, Load{name, name, small + set})
	}
	return all
}

// common are loads in one fixed sequence, so that every arm has the same accesses.
var common = append(loads("in_turns=true", "uniform", "zipf", "tpcb", "hotscan", "vacuum", "loop"),
	Load{"uniform, ratio 8", "uniform", small + "in_turns=true ratio=8"},
	Load{"zipf, permuted", "zipf", small + "in_turns=true ratio=8 zipf.permute=true"})

// r8i is the machine and the load of Burd's headline figure, at the ratio where the hand is busiest.
const r8i = "machine=r8i backends=384 index_levels=4 ratio=8 buffers=16384 accesses=300000 "

func onR8i(labelsAndSettings ...string) (all []Load) {
	for i := 0; i < len(labelsAndSettings); i += 2 {
		all = append(all, Load{labelsAndSettings[i], "uniform", r8i + labelsAndSettings[i+1]})
	}
	return all
}

// Questions lists them all.
var Questions = []Question{
	{
		Name: "cooler", Title: "Who should cool: the bgwriter, or the hand?",
		Scenarios: append(loads("", "uniform", "zipf", "tpcb", "hotscan"),
			Load{"bursts", "bursts", ""}, Load{"stalled-bgwriter", "stalled-bgwriter", ""}),
		Traces:   true,
		Arms:     arms("stock", "cooling-rings", "in-place", "ghost"),
		Measures: []Measure{misses, meanTicks, mostTicks},
	},
	{
		Name: "rings", Title: "What does it cost to remove the rings?",
		// With a clock, a job that gets faster makes more of the accesses. In turns the mix is fixed.
		Scenarios: append(loads("", "vacuum", "bulk-load", "hotscan", "scan-update", "trailing-scans", "read-ahead"),
			Load{"vacuum, in turns", "vacuum", small + "in_turns=true"}, Load{"bulk-load, in turns", "bulk-load", small + "in_turns=true"},
			Load{"hotscan, in turns", "hotscan", small + "in_turns=true"}),
		Arms:     arms("cooling-rings", "cooling", "stock", "in-place", "ghost"),
		Measures: []Measure{misses, backendWrites, walFlushes, throughput},
	},
	{
		Name: "io", Title: "How does the gain change with the cost of a read?",
		Scenarios: onR8i("cached", "", "100us", "cost.read=100us", "1ms", "cost.read=1ms", "15ms", "cost.read=15ms",
			"100us, queued", "cost.read=100us storage.depth=64"),
		Arms:     arms("stock", "batched", "cooling", "in-place", "ghost"),
		Measures: []Measure{throughput, handBusy},
	},
	{
		Name: "placement", Title: "How does it change with the nodes that the backends are spread over?",
		Scenarios: onR8i("1 node", "nodes=1", "2 nodes", "nodes=2", "6 nodes", "", "6, lines +25%", "line.scale=1.25"),
		Arms:      arms("stock", "batched", "cooling", "in-place", "ghost"),
		Measures:  []Measure{throughput, handBusy},
	},
	{
		Name: "cap", Title: "Does the usage count carry a signal? Stock with lower caps",
		Scenarios: common, Traces: true,
		Arms: []Arm{
			{"cap 5", "stock", ""}, {"cap 4", "stock", "usage_cap=4"}, {"cap 3", "stock", "usage_cap=3"}, {"cap 2", "stock", "usage_cap=2"},
			{"cap 1", "stock", "usage_cap=1"}, {"in-place", "in-place", ""},
		},
		Measures: []Measure{misses, meanTicks},
	},
	{
		Name: "index", Title: "Are index pages evicted before their next touch, as Freund objects?",
		Scenarios: []Load{
			{"uniform, ratio 2", "uniform", small + "index_levels=4"}, {"uniform, ratio 7.3", "uniform", small + "index_levels=4 ratio=7.3"},
			{"uniform, ratio 22", "uniform", small + "index_levels=4 ratio=22"}, {"zipf, permuted", "zipf", small + "ratio=7.3 zipf.permute=true"},
			{"hotscan", "hotscan", small + "in_turns=true"}, {"index-pressure", "index-pressure", "in_turns=true"},
		},
		Traces:   true,
		Arms:     arms("stock", "cooling", "in-place", "ghost"),
		Measures: []Measure{indexMisses, misses},
	},
	{
		Name: "rivals", Title: "How does it all compare with S3-FIFO, SIEVE and OPT?",
		Scenarios: common, Traces: true,
		Arms:     arms("stock", "cooling", "in-place", "ghost", "s3fifo", "sieve", "opt"),
		Measures: []Measure{misses},
	},
}
