package state

import "github.com/coolclock/coolclock/engine"

// The most of the FIFOs and the ghost table that a frame holds.
const (
	MostQueued     = 64
	MostGhostWords = 64
)

// Probation is what a policy with probation keeps beside its pool. It is never changed in place.
type Probation struct {
	Queues []engine.QueueView
	Oldest []Queued // of the first FIFO

	Words  int                        // in the ghost table
	Prints [][engine.GhostWays]uint16 // the first few
	Known  []Ghost                    // those that match a page of a reference string
}

// Queued is an entry of a FIFO. Its level is on ghost's scale under every policy: from
// [engine.OnProbation] to [engine.HitTwice], and below those if the entry is stale.
type Queued struct {
	Page  engine.Page
	Level engine.Usage
}

// Ghost is a page that the table remembers.
type Ghost struct {
	Page engine.Page
	From engine.Side
}

// Totals adds up the FIFOs.
func (p *Probation) Totals() (length, target int) {
	for _, q := range p.Queues {
		length, target = length+q.Length, target+q.Target
	}
	return length, target
}
