package settings

import (
	"fmt"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/race"
	"github.com/coolclock/coolclock/internal/spec/reference"
)

// Limits that more than one reader enforces.
const (
	MaxBackends = 4096
	MaxSteps    = 1_000_000_000_000
)

var (
	poolSize = buffers(1, engine.MaxBuffers)
	ringSize = auto(buffers(0, engine.MaxBuffers))
	ioCost   = auto(duration(0, time.Second, 0))
)

var table = []Setting{
	define("buffers", "16384", Everywhere, poolSize, func(v *Values) *int { return &v.Buffers },
		"Pool size: a count of 8 kB buffers, or a size such as 4GB. Only the textbook policies can have a single one."),
	define("ratio", "2", Generated, number(0.001, 10000), func(v *Values) *float64 { return &v.Ratio },
		"Heap and index pages together, divided by buffers."),
	define("index_levels", "0", Generated, integer("levels", 0, 16), func(v *Values) *int { return &v.IndexLevels },
		"Pad the index to this depth with single-page levels, as a stand-in for a larger table. 0 is the natural depth."),
	define("workload", "uniform", Generated, choice(workload.Kinds()), func(v *Values) *workload.Kind { return &v.Workload },
		"What the clients run, in each group that does not name its own."),
	define("backends", "16", Generated, integer("backends", 1, MaxBackends), func(v *Values) *int { return &v.Backends },
		"Clients, in each group that does not give its own number."),
	define("machine", "m6i", Generated, name("a profile's name, or a TOML file"), func(v *Values) *string { return &v.Machine },
		"The machine profile. A live run takes only its node count, and only on hardware with one node."),
	define("nodes", "auto", Everywhere, auto(integer("nodes", 1, sim.MaxNodes)), func(v *Values) *Auto[int] { return &v.Nodes },
		"NUMA nodes that the backends are spread over. Auto is the profile's, or in a live run on several real nodes their number, and 1 in replay."),
	define("batch", "auto", Everywhere, auto(integer("buffers", 1, 65536)), func(v *Values) *Auto[int] { return &v.Batch },
		"Buffers per hand claim in the policies that batch. Auto is 32 on several nodes and 1 on one, lowered until backends × batch is at most a quarter of the pool."),
	define("seed", "1", Generated, seed(), func(v *Values) *uint64 { return &v.Seed },
		"Fixes every backend's pages, and with sim the whole run."),
	define("warmup", "auto", Everywhere, auto(integer[int64]("accesses", 0, MaxSteps)), func(v *Values) *Auto[int64] { return &v.Warmup },
		"Page accesses left out of the result. Auto is long enough for a steady state, at least 40 for each buffer, and 0 in replay."),
	define("accesses", "1000000", Everywhere, integer[int64]("accesses", 1, MaxSteps), func(v *Values) *int64 { return &v.Accesses },
		"Page accesses counted. Replay plays the whole trace unless this is set."),
	define("reference", "", Generated, parsed(fmt.Sprintf("up to %d page names, separated by spaces or commas", reference.MaxAccesses), reference.Parse),
		func(v *Values) *reference.String { return &v.Reference },
		"A reference string, which one backend plays in place of the workload. "+reference.Syntax),
	define("in_turns", "auto", Modelled, auto(boolean()), func(v *Values) *Auto[bool] { return &v.InTurns },
		"Run one fixed round-robin sequence with no clock and no races, the same for every policy. Auto is true with a textbook policy or a reference string."),

	define("table", "flat", Everywhere, choice(engine.Tables()), func(v *Values) *engine.Table { return &v.Table },
		"The lookup table: Aron's flat one, which holds a dropped buffer's header longer, or one in the style of dynahash, with 32 lists of free entries."),
	define("usage_cap", "5", Everywhere, integer("hits", 1, int(engine.MaxUsage)), func(v *Values) *int { return &v.UsageCap },
		"The highest usage count, under the policies that count as PostgreSQL does."),
	define("fallback.one_demotion", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.OneDemotion },
		"End the force-cool fallback once it has made one buffer COOL, as the series' earlier revision does."),
	define("hand.double_count", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.DoubleCounts },
		"Count a lap twice when a batch straddles the end of the pool, as patch v8 does."),
	define("partition.balance", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.PartitionBalance },
		"Under partitioned, have the bgwriter send a busy partition's allocations to idle ones."),
	define("partition.least_requests", "auto", Everywhere, auto(integer("allocations", 1, 1<<30)), func(v *Values) *Auto[int] { return &v.PartitionLeastRequests },
		"Allocations for each partition in a round below which nothing is balanced. Auto is the patch's 100, or in a small pool 1% of a partition."),

	define("clock.load_bit", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.Conventions.ClockLoadsBitSet },
		"Under clock, load a page with its reference bit set, as many books do."),
	define("opt.ties", "fifo", Everywhere, choice(textbook.Ties()), func(v *Values) *textbook.Tie { return &v.Conventions.OptTie },
		"Which page opt evicts among those never needed again: the first loaded, the least recently used, or the one in the lowest frame."),
	define("unpin_is_use", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.Conventions.UnpinIsUse },
		"Under lru, mru and clock, count an unpin as a use of the page."),

	define("race", "", Modelled, parsed("a case such as A* B : C | A*, or a built-in one's name", race.Parse), func(v *Values) *race.Case { return &v.Race },
		"A race to play by schedule, in place of the workload and the pool. "+race.Syntax),
	define("schedule", "", Modelled, parsed("turns such as 4:1,9:w", race.ParseSchedule), func(v *Values) *race.Schedule { return &v.Schedule },
		"The turns of a race at which another backend, or w for the bgwriter, takes over. viz check prints one."),
	define("fault", "none", Modelled, choice(engine.Faults()), func(v *Values) *engine.Fault { return &v.Fault },
		"A mistake to plant in the engine, for a race only."),

	define("bgwriter.delay", "auto", Everywhere, auto(duration(10*time.Nanosecond, 10*time.Second, time.Millisecond)),
		func(v *Values) *Auto[time.Duration] { return &v.BgWriterDelay },
		"Sleep between rounds. Auto is the time in which stock allocates 5% of the pool, at most 200ms."),
	define("bgwriter.lru_maxpages", "100", Everywhere, integer("pages", 0, 1<<30-1), func(v *Values) *int { return &v.BgWriterMaxPages },
		"Most pages written in a round. 0 turns the bgwriter off, cooling included."),
	define("bgwriter.lru_multiplier", "2", Everywhere, number(0, 10), func(v *Values) *float64 { return &v.BgWriterMultiplier },
		"Reusable buffers to keep ahead of the hand, as a multiple of a round's allocations."),
	define("bgwriter.lift_cap", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.BgWriterLiftCap },
		"Under HOT/COOL and ghost, raise the write cap to the round's target, as patch v8 does."),
	define("bgwriter.fast_density", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.BgWriterFastDensity },
		"Under HOT/COOL and ghost, smooth the scan's density over 4 rounds instead of 16, as patch v8 does."),

	define("ring.bulkread", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkRead },
		"A scan's ring, at most an eighth of the pool; 0 is none. Auto is PostgreSQL 18's: buffers/174, from 32 to 288."),
	define("ring.bulkwrite", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkWrite },
		"COPY's ring, at most an eighth of the pool; 0 is none. Auto is 2048."),
	define("ring.vacuum", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingVacuum },
		"VACUUM's ring, at most an eighth of the pool; 0 is none. Auto is 256."),

	define("wal.logged", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.WALLogged },
		"Whether writes leave WAL to flush. In replay the default is false."),
	define("checkpoint.timeout", "5min", Generated, orZero(duration(10*time.Microsecond, 24*time.Hour, time.Second)),
		func(v *Values) *time.Duration { return &v.CheckpointTimeout },
		"Time between checkpoints. 0 turns them off."),
	define("checkpoint.completion_target", "0.9", Generated, number(0, 1), func(v *Values) *float64 { return &v.CheckpointTarget },
		"The share of that time over which a checkpoint spreads its writes."),

	define("zipf.exponent", "1.2", Generated, number(workload.MinZipfExponent, workload.MaxZipfExponent),
		func(v *Values) *float64 { return &v.ZipfExponent },
		"The skew over rows in zipf and hotscan, as in pgbench's random_zipfian."),
	define("zipf.permute", "false", Generated, boolean(), func(v *Values) *bool { return &v.ZipfPermute },
		"Scatter the hot rows with pgbench's permute. Otherwise they share the first pages."),
	define("scan.fraction", "0.5", Generated, number(0, 1), func(v *Values) *float64 { return &v.ScanFraction },
		"The share of the table that one range scan reads."),
	define("vacuum.dirty", "0.5", Generated, number(0, 1), func(v *Values) *float64 { return &v.VacuumDirty },
		"The share of pages that vacuum changes."),

	define("cost.statement", "auto", Modelled, ioCost, func(v *Values) *Auto[time.Duration] { return &v.CostStatement },
		"Modelled work outside the pool for one statement, which is a select-only transaction. Auto is the machine's."),
	define("cost.read", "auto", Modelled, ioCost, func(v *Values) *Auto[time.Duration] { return &v.CostRead },
		"Modelled time to read a page. Auto is the machine's."),
	define("cost.write", "auto", Modelled, ioCost, func(v *Values) *Auto[time.Duration] { return &v.CostWrite },
		"Modelled time to write a page. Auto is the machine's."),
	define("cost.wal_flush", "auto", Modelled, ioCost, func(v *Values) *Auto[time.Duration] { return &v.CostWALFlush },
		"Modelled time to flush WAL. Auto is the machine's."),

	define("cost.switch", "2us", Modelled, duration(0, time.Millisecond, 0), func(v *Values) *time.Duration { return &v.CostSwitch },
		"Modelled time for a backend to get going on a core that it shares."),
	define("cores", "0", Modelled, integer("cores", 0, MaxBackends), func(v *Values) *int { return &v.Cores },
		"Modelled cores that the backends share, at least one to a node. 0 gives each its own."),
	define("time_slice", "3ms", Modelled, duration(10*time.Microsecond, time.Second, 0), func(v *Values) *time.Duration { return &v.Slice },
		"Modelled time after which a backend gives up a shared core, whatever locks it holds."),
	define("storage.depth", "0", Modelled, integer("requests", 0, 65536), func(v *Values) *int { return &v.StorageDepth },
		"Reads and writes that the modelled device serves at once, while the rest queue. 0 is the system's cache, where none waits."),
	define("line.scale", "1", Modelled, number(0.1, 10), func(v *Values) *float64 { return &v.LineScale },
		"Multiplies the machine's costs of moving a cache line."),

	define("live.pin", "spread", Measured, choice(pinnings), func(v *Values) *Pinning { return &v.LivePin },
		"Pin backends to CPUs: spread over the nodes, packed so that a node fills before the next, all on live.node, or not at all."),
	define("live.memory", "interleaved", Measured, choice(layouts), func(v *Values) *Layout { return &v.LiveMemory },
		"Place descriptors and pages: interleaved over the nodes, partitioned into a run on each, all on live.node, or as the kernel likes."),
	define("live.node", "auto", Measured, auto(integer("", 0, 1023)), func(v *Values) *Auto[int] { return &v.LiveNode },
		"The kernel's number of the node for live.pin=node and live.memory=node. Auto is the first with a CPU."),
	define("live.huge_pages", "true", Measured, boolean(), func(v *Values) *bool { return &v.LiveHugePages },
		"Ask for transparent huge pages, or forbid them."),
	define("live.pages", "none", Measured, choice(media), func(v *Values) *Medium { return &v.LivePages },
		"Give each buffer a real 8 kB page, read from and written to memory, a scratch file, or a scratch file with direct I/O."),
	define("live.work", "0", Measured, duration(0, 100*time.Millisecond, 0), func(v *Values) *time.Duration { return &v.LiveWork },
		"Measured time for which a backend stays busy outside the pool in each transaction."),
}
