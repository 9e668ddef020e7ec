package engine

// Other designs from pgsql-hackers.

var pg92 = Policy{
	name:     "pg92",
	summary:  "PostgreSQL 9.2: pg18 with the whole search under one lock",
	heat:     &usageCount,
	rings:    true,
	freelist: true,
	locked:   true,
}

var kapila = Policy{
	name:     "kapila",
	summary:  "Kapila 2012: pg92, and the bgwriter feeds the freelist",
	heat:     &usageCount,
	rings:    true,
	freelist: true,
	locked:   true,
	feeds:    true,
}

var counter64 = Policy{
	name:    "counter64",
	summary: "Burd 2025: stock with a 64-bit hand and no spinlock",
	heat:    &usageCount,
	rings:   true,
	wide:    true,
}

var partitioned = Policy{
	name:        "partitioned",
	summary:     "Vondra 2026: stock with a hand for each NUMA partition",
	heat:        &usageCount,
	rings:       true,
	partitioned: true,
}
