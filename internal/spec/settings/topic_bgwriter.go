package settings

import "time"

// bgwriterValues holds the settings of the bgwriter.
type bgwriterValues struct {
	BgWriterDelay       Auto[time.Duration]
	BgWriterMaxPages    int
	BgWriterMultiplier  float64
	BgWriterLiftCap     bool
	BgWriterFastDensity bool
}

var bgwriterSettings = []Setting{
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
}
