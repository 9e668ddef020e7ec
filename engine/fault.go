package engine

// Fault is a mistake that can be planted in a pool, to show that a check finds
// it. A pool that has one may corrupt itself, panic or hang.
type Fault string

// The faults. The empty one is also none.
const (
	NoFault        Fault = "none"
	BlindClaim     Fault = "blind-claim"      // a victim is claimed with a store instead of a CAS
	BlindCooling   Fault = "blind-cooling"    // the hand cools with a store instead of a CAS
	NoRecheck      Fault = "no-recheck"       // a victim is unmapped though it has been pinned or dirtied since the claim
	NoSecondLookup Fault = "no-second-lookup" // a miss does not look for its page again under the exclusive lock
	UnlockedWrite  Fault = "unlocked-write"   // a page is changed without its content lock
)

// Faults lists them.
func Faults() []Fault {
	return []Fault{NoFault, BlindClaim, BlindCooling, NoRecheck, NoSecondLookup, UnlockedWrite}
}
