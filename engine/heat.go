package engine

// transition gives the next value of the usage field for each present one.
type transition [16]Usage

// heat is what loads, hits and cooling do to the usage field.
type heat struct {
	load    Usage
	hit     transition
	ringHit transition // a hit by a request that has a ring
	cool    transition
	ringMax Usage // the warmest buffer that a ring will reuse
}

var unchanged = transition{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// demoted makes any buffer COOL at once.
var demoted transition

// usageCount is PostgreSQL's count from 0 to 5.
var usageCount = heat{
	load:    1,
	hit:     transition{1, 2, 3, 4, 5, 5},
	ringHit: transition{1, 1, 2, 3, 4, 5},
	cool:    transition{0, 0, 1, 2, 3, 4},
	ringMax: 1,
}

// hotCool is patch 2 of Burd's series. A page is admitted on probation, and any
// later pin promotes it, even a scan's.
var hotCool = heat{
	load:    Cool,
	hit:     transition{Cool: HotRef, Hot: HotRef, HotRef: HotRef},
	ringHit: transition{Cool: HotRef, Hot: HotRef, HotRef: HotRef},
	cool:    transition{Hot: Cool, HotRef: Hot},
	ringMax: Cool,
}

// capped stops PostgreSQL's count at a lower value. A count that starts above it stays until it is cooled.
func (h *heat) capped(most Usage) *heat {
	if h != &usageCount || most == 0 {
		return h
	}
	lower := *h
	for u := most; u <= MaxUsage; u++ {
		lower.hit[u] = u
	}
	return &lower
}
