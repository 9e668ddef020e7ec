package engine

// PostgreSQL as released, and as it stands under the patch series.

var pg18 = Policy{
	name:     "pg18",
	summary:  "PostgreSQL 18: usage count 0–5, freelist, rings",
	heat:     &usageCount,
	rings:    true,
	freelist: true,
}

var stock = Policy{
	name:    "stock",
	summary: "the series' base: pg18 without the freelist",
	heat:    &usageCount,
	rings:   true,
}
