package sim

// longSearch is the mean ticks for a victim above which a pool is on the cliff. No other comes near it for long.
const longSearch = 16

// search follows how long a fast-forward's recent searches for a victim have been.
type search struct{ ticks, misses int64 }

func (s *search) add(u *usage) {
	const remembered = 512 // misses
	s.ticks, s.misses = s.ticks+u.ticks, s.misses+u.misses
	if s.misses > remembered {
		s.ticks, s.misses = s.ticks/2, s.misses/2
	}
}

// isLong reports whether victims are scarce, as they are on the cliff.
func (s *search) isLong() bool {
	const enoughMisses = 64
	return s.misses >= enoughMisses && s.ticks > longSearch*s.misses
}
