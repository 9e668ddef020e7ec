package workload

// Kind names a workload.
type Kind string

// The workloads.
const (
	Uniform  Kind = "uniform"
	Zipf     Kind = "zipf"
	TPCB     Kind = "tpcb"
	HotScan  Kind = "hotscan"
	Scan     Kind = "scan"
	Vacuum   Kind = "vacuum"
	BulkLoad Kind = "bulk-load"
	Loop     Kind = "loop"

	ScanUpdate Kind = "scan-update"
	ReadAhead  Kind = "read-ahead"
	Rescan     Kind = "rescan"
	Temporary  Kind = "temporary" // short-lived staging tables, and not SQL's TEMPORARY ones

	// Mix runs the group's own [Group].Transactions. It is not among [Kinds], which need only pgbench's tables.
	Mix Kind = "mix"
)

// generator appends a backend's next few accesses to out.
type generator func(out []Access) []Access

type definition struct {
	kind    Kind
	summary string
	start   func(*stream) generator
}

var definitions = []definition{
	{Uniform, "pgbench select-only: one uniformly chosen account through its index", uniform},
	{Zipf, "select-only with Zipfian accounts", zipf},
	{TPCB, "pgbench's default script: three updates, a select and an insert", tpcb},
	{HotScan, "zipf, except that one backend in 16, from the second, runs scan", hotScan},
	{Scan, "sequential scans of random ranges of the accounts table", scan},
	{Vacuum, "VACUUM of the accounts table and its index, over and over", vacuum},
	{BulkLoad, "COPY into a new table", bulkLoad},
	{Loop, "every heap and index page in turn, with no ring", loop},
	{ScanUpdate, "scan, with a second pin on each page to change it", scanUpdate},
	{ReadAhead, "scan, with each page first fetched ahead and let go", readAhead},
	{Rescan, "evict a table of one's own and scan it again, over and over", rescan},
	{Temporary, "fill a staging table of one's own and drop it, over and over", staging},
}

// Kinds lists the workloads.
func Kinds() []Kind {
	kinds := make([]Kind, len(definitions))
	for i, d := range definitions {
		kinds[i] = d.kind
	}
	return kinds
}

// Summary says in one line what the workload does. It is empty for an unknown one.
func (k Kind) Summary() string { return k.definition().summary }

func (k Kind) definition() definition {
	if k == Mix {
		return definition{Mix, "the group's own transactions, drawn by weight", mix}
	}
	for _, d := range definitions {
		if d.kind == k {
			return d
		}
	}
	return definition{}
}

// Removes reports whether the workload takes pages out of the pool itself, which only the engine can do.
func (k Kind) Removes() bool { return k == Rescan || k == Temporary }
