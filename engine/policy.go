package engine

// Policy is a choice of parts for the one pool. Get one from [Policies] or
// [PolicyNamed].
type Policy struct {
	name    string
	summary string

	heat     *heat
	batched  bool // the hand is claimed a batch at a time
	skips    bool // a tick passes over a warm buffer, unless the fallback is on
	precools bool // the bgwriter cools the buffers that it visits
	rings    bool
	freelist bool

	locked      bool // one lock covers the freelist and the whole sweep
	feeds       bool // the bgwriter and the checkpointer empty cold buffers onto the freelist
	wide        bool // the hand is a 64-bit counter that is never folded
	partitioned bool // each part of the pool has a hand of its own
	probation   bool // new pages wait in FIFOs, and evicted ones leave ghosts
}

// policies is every policy, in the order that lists show them.
var policies = []*Policy{&pg18, &stock, &batched, &cooling, &coolingRings, &cliff, &inPlace, &pg92, &kapila, &counter64, &partitioned, &ghost}

// Policies lists every policy.
func Policies() []*Policy { return append([]*Policy(nil), policies...) }

// PolicyNamed finds a policy, or returns nil.
func PolicyNamed(name string) *Policy {
	for _, p := range policies {
		if p.name == name {
			return p
		}
	}
	return nil
}

// Name is the policy's name on the command line and in links.
func (p *Policy) Name() string { return p.name }

// Summary says in one line what the policy is.
func (p *Policy) Summary() string { return p.summary }

// HotCool reports whether the usage field holds HOT and a reference bit
// instead of a count.
func (p *Policy) HotCool() bool { return p.heat == &hotCool }

// Batched reports whether backends claim the hand [Config].Batch buffers at a time.
func (p *Policy) Batched() bool { return p.batched }

// Precools reports whether the bgwriter cools buffers ahead of the hand.
func (p *Policy) Precools() bool { return p.precools }

// HasFallback reports whether the hand cools only after a lap without a victim.
func (p *Policy) HasFallback() bool { return p.skips }

// HasRings reports whether scans, bulk loads and vacuum are confined to rings.
func (p *Policy) HasRings() bool { return p.rings }

// LocksSweep reports whether one backend at a time may look for a victim.
func (p *Policy) LocksSweep() bool { return p.locked }

// FeedsFreelist reports whether the background processes evict cold pages ahead of need.
func (p *Policy) FeedsFreelist() bool { return p.feeds }

// Partitioned reports whether each part of the pool has a hand of its own.
func (p *Policy) Partitioned() bool { return p.partitioned }

// HasProbation reports whether new pages wait in FIFOs, and evicted ones are remembered.
func (p *Policy) HasProbation() bool { return p.probation }

// FromCount is the policy's usage field for a page that has one of PostgreSQL's counts.
// Under HOT/COOL that is read as the raw field, in which any higher value is HOT+ref.
func (p *Policy) FromCount(u Usage) Usage {
	switch {
	case p.probation:
		return min(u, mainCap)
	case p.HotCool() && u > Hot:
		return HotRef
	}
	return u
}
