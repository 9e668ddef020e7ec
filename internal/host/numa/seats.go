package numa

import "slices"

// Pinning says how backends are dealt to CPUs.
type Pinning string

// The ways to pin.
const (
	Spread   Pinning = "spread" // each backend goes to the node that it asks for
	Packed   Pinning = "packed" // a node is filled before the next is used
	OneNode  Pinning = "node"
	Unpinned Pinning = "none"
)

// Pinnings lists them.
var Pinnings = []Pinning{Spread, Packed, OneNode, Unpinned}

// Seats deals CPUs out. Within a node every core gets a backend before any gets
// a second, and once every CPU has one they are shared.
type Seats struct {
	pinning Pinning
	homes   [][]CPU
	dealt   []int // on each home
	total   int
}

// NewSeats deals the CPUs of some nodes. A limit above 0 is the most to use in all.
func NewSeats(homes []Node, pinning Pinning, limit int) *Seats {
	s := &Seats{pinning: pinning, dealt: make([]int, len(homes))}
	left := limit
	for i, n := range homes {
		share := len(n.CPUs)
		switch {
		case limit == 0:
		case pinning == Spread:
			share = min(share, max((limit+len(homes)-1-i)/len(homes), 1))
		default:
			share = min(share, left)
		}
		s.homes, left = append(s.homes, n.CPUs[:share]), left-share
	}
	return s
}

// Next seats a backend that asks for a home, and returns its CPU and the home that it got.
func (s *Seats) Next(wanted int) (cpu CPU, home int) {
	if s.pinning != Spread {
		seat := s.total % len(slices.Concat(s.homes...))
		for wanted = 0; seat >= len(s.homes[wanted]); wanted++ {
			seat -= len(s.homes[wanted])
		}
	}
	home = wanted % len(s.homes)
	cpus := s.homes[home]
	cpu = cpus[s.dealt[home]%len(cpus)]
	s.dealt[home]++
	s.total++
	return cpu, home
}
