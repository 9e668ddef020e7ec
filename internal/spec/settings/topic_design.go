package settings

import "github.com/coolclock/coolclock/engine"

// designValues holds the settings of the parts of the engine's policies.
type designValues struct {
	Table                  engine.Table
	UsageCap               int
	OneDemotion            bool
	DoubleCounts           bool
	PartitionBalance       bool
	PartitionLeastRequests Auto[int]
}

var designSettings = []Setting{
	define("table", "flat", Everywhere, choice(engine.Tables()), func(v *Values) *engine.Table { return &v.Table },
		"The lookup table: Aron's flat one, which holds a dropped buffer's header longer, or one in the style of dynahash, with "+
			"32 lists of free entries.").
		needing(anEnginePolicy, that("nothing contends for the table in turns", func(r *Run) bool { return !r.Mode.InTurns() })),
	define("usage_cap", "5", Everywhere, integer("hits", 1, int(engine.MaxUsage)), func(v *Values) *int { return &v.UsageCap },
		"The highest usage count, under the policies that count as PostgreSQL does.").
		needing(aPolicyThat("has PostgreSQL's usage count", func(p *engine.Policy) bool { return p.WithUsageCap(1) != p })),
	define("fallback.one_demotion", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.OneDemotion },
		"End the force-cool fallback once it has made one buffer COOL, as the series' earlier revision does.").
		needing(aPolicyThat("has a fallback", (*engine.Policy).HasFallback)),
	define("hand.double_count", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.DoubleCounts },
		"Count a lap twice when a batch straddles the end of the pool, as patch v8 does.").
		needing(batches),
	define("partition.balance", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.PartitionBalance },
		"Under partitioned, have the bgwriter send a busy partition's allocations to idle ones.").
		needing(partitions, aBgWriter),
	define("partition.least_requests", "auto", Everywhere, auto(integer("allocations", 1, 1<<30)),
		func(v *Values) *Auto[int] { return &v.PartitionLeastRequests },
		"Allocations for each partition in a round below which nothing is balanced. Auto is the patch's 100, or in a small pool "+
			"1% of a partition.").
		needing(partitions, aBgWriter, that("partition.balance is false", func(r *Run) bool { return r.Values.PartitionBalance })),
}

var partitions = aPolicyThat("has partitions", (*engine.Policy).Partitioned)
