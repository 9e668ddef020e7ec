package engine

// This project's own proposal. docs/ghost.md gives its rules.

var ghost = Policy{
	name:      "ghost",
	summary:   "our proposal: probation FIFOs, a main clock and ghosts",
	heat:      &twoTiers,
	batched:   true,
	rings:     true,
	probation: true,
}

// The values of the usage field under ghost. Below these is the main clock's count, from 0 to 3.
const (
	OnProbation Usage = iota + 4
	HitOnce
	HitTwice
)

const (
	mainCap  = OnProbation - 1
	promoted = Usage(1) // the count with which a page that has proved itself enters the main clock
)

// twoTiers takes one hit by a scan as proof enough, since the page has then been wanted
// in two ways. A ring's own page may have a second pin, as read-ahead gives it, and still be reused.
var twoTiers = heat{
	hit:     transition{1, 2, 3, 3, HitOnce, HitTwice, HitTwice},
	ringHit: transition{1, 2, 3, 3, HitTwice, HitTwice, HitTwice},
	cool:    transition{0, 0, 1, 2, OnProbation, HitOnce, HitTwice},
	ringMax: 1,
}

// promotion is what the end of a FIFO does to a page that it does not evict.
var promotion = transition{HitTwice: promoted}
