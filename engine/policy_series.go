package engine

// Greg Burd's 2026 series, patch by patch.

var batched = Policy{
	name:    "batched",
	summary: "patch 1: stock with the batched hand",
	heat:    &usageCount,
	batched: true,
	rings:   true,
}

var coolingRings = Policy{
	name:     "cooling-rings",
	summary:  "patches 1–2: HOT/COOL, the bgwriter cools, rings kept",
	heat:     &hotCool,
	batched:  true,
	skips:    true,
	precools: true,
	rings:    true,
}

var cooling = Policy{
	name:     "cooling",
	summary:  "patches 1–3: HOT/COOL, the bgwriter cools, no rings",
	heat:     &hotCool,
	batched:  true,
	skips:    true,
	precools: true,
}

var cliff = Policy{
	name:    "cliff",
	summary: "as cooling, but the bgwriter only writes and nobody cools",
	heat:    &hotCool,
	batched: true,
	skips:   true,
}

var inPlace = Policy{
	name:    "in-place",
	summary: "patch v8: HOT/COOL, the hand cools, rings kept",
	heat:    &hotCool,
	batched: true,
	rings:   true,
}
