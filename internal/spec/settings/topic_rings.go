package settings

import "github.com/coolclock/coolclock/engine"

// ringValues holds the settings of the rings.
type ringValues struct {
	RingBulkRead  Auto[int]
	RingBulkWrite Auto[int]
	RingVacuum    Auto[int]
}

var ringSize = auto(buffers(0, engine.MaxBuffers))

var ringSettings = []Setting{
	define("ring.bulkread", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkRead },
		"A scan's ring, at most an eighth of the pool; 0 is none. Auto is PostgreSQL 18's: buffers/174, from 32 to 288."),
	define("ring.bulkwrite", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingBulkWrite },
		"COPY's ring, at most an eighth of the pool; 0 is none. Auto is 2048."),
	define("ring.vacuum", "auto", Everywhere, ringSize, func(v *Values) *Auto[int] { return &v.RingVacuum },
		"VACUUM's ring, at most an eighth of the pool; 0 is none. Auto is 256."),
}
