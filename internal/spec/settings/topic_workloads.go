package settings

import "github.com/coolclock/coolclock/engine/workload"

// workloadValues holds the settings of the generated workloads.
type workloadValues struct {
	ZipfExponent float64
	ZipfPermute  bool
	ScanFraction float64
	VacuumDirty  float64
}

var workloadSettings = []Setting{
	define("zipf.exponent", "1.2", Generated, positive(workload.MaxZipfExponent),
		func(v *Values) *float64 { return &v.ZipfExponent },
		"The skew over rows in zipf and hotscan, and of zipf and latest keys that give none. pgbench takes 1.001 or more; YCSB uses 0.99."),
	define("zipf.permute", "false", Generated, boolean(), func(v *Values) *bool { return &v.ZipfPermute },
		"Scatter the hot rows with pgbench's permute. Otherwise they share the first pages."),
	define("scan.fraction", "0.5", Generated, number(0, 1), func(v *Values) *float64 { return &v.ScanFraction },
		"The share of the table that one range scan reads."),
	define("vacuum.dirty", "0.5", Generated, number(0, 1), func(v *Values) *float64 { return &v.VacuumDirty },
		"The share of pages that vacuum changes."),
}
