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

var countHit = transition{1, 2, 3, 3, HitOnce, HitTwice, HitTwice}

// twoTiers counts a scan's hit like any other, and lets a ring reuse a page that has had only one.
var twoTiers = heat{
	hit:     countHit,
	ringHit: countHit,
	cool:    transition{0, 0, 1, 2, OnProbation, HitOnce, HitTwice},
	ringMax: 1,
}

// promotion is what the end of a FIFO does to a page that it does not evict.
var promotion = transition{HitTwice: promoted}
