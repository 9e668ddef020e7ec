package engine

// transition gives the next value of the usage field for each present one.
type transition [MaxStates]Usage

var unchanged = transition{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// demoted takes any buffer to the first state at once.
var demoted transition

// stateSet is a set of values of the usage field.
type stateSet uint16

const (
	coldest  stateSet = 1 // the first state alone, from which the hand evicts
	anyState stateSet = 1<<MaxStates - 1
)

func (s stateSet) has(u Usage) bool { return s>>u&1 != 0 }

func (s *stateSet) add(u Usage) { *s |= 1 << u }

// all yields the members, lowest first.
func (s stateSet) all(yield func(Usage) bool) {
	for u := range Usage(MaxStates) {
		if s.has(u) && !yield(u) {
			return
		}
	}
}

// heat is the state machine of a [Spec], with values in place of names.
type heat struct {
	hit     transition
	ringHit transition // a hit by a request that has a ring
	cool    transition // a tick
	visit   transition // by the bgwriter
	promote transition // at the end of a probation FIFO
	age     transition // at the end of its window

	load    [kinds]Usage
	returns [ghostSorts][kinds]Usage // replaces load beside probation, by what the ghost table knows of the page

	states      stateSet // the values that have names
	ringReuses  stateSet
	onProbation stateSet
	promoted    stateSet // the states that promote changes
}

// never is the distance of a state that the hand cannot cool to the first.
const never = MaxStates

// ticksToCool is the number of coolings that take a state to the first.
func (h *heat) ticksToCool(u Usage) int {
	ticks := 0
	for ; u != 0 && ticks < never; ticks++ {
		u = h.cool[u]
	}
	return ticks
}
