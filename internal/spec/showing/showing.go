// Package showing holds the words in which a link or a lesson says how a run is
// to be shown: its panes, its colouring, and the steps by which it moves.
package showing

// MaxPanes is the most policies side by side.
const MaxPanes = 4

// FullSpeed is the speed of a run that is held back by nothing.
const FullSpeed = 1e7

// Unit is the size of a step.
type Unit string

// The units.
const (
	Atomic   Unit = "atomic"
	Access   Unit = "access"
	Eviction Unit = "eviction"
)

// Units lists them, from the smallest.
var Units = []Unit{Atomic, Access, Eviction}

// Happening is something to run until.
type Happening string

// The happenings.
const (
	LostClaim    Happening = "lost-claim"
	Fallback     Happening = "fallback"
	Evicted      Happening = "evicted" // the selected buffer's page
	Round        Happening = "round"
	BackendWrite Happening = "write"
	Difference   Happening = "difference"
)

// Happenings lists them.
var Happenings = []Happening{LostClaim, Fallback, Evicted, Round, BackendWrite, Difference}
