package state

// Outside stands for no state at all, at the far end of a load or an eviction.
const Outside = -1

// Move is a change of a page's state, from one value of Buffer.Level to another.
type Move struct {
	From  int   `json:"from"`
	To    int   `json:"to"`
	Cause Cause `json:"cause"`
}

// Cause is what moves a page.
type Cause uint8

// The causes.
const (
	ByLoad Cause = iota
	ByHit
	ByTick  // a backend that is looking for a victim
	ByVisit // the bgwriter
	ByEviction

	// Causes is their number.
	Causes = iota
)

func (c Cause) String() string { return [Causes]string{"load", "hit", "tick", "bgwriter", "evict"}[c] }
