// Package policy is one list of the engine's policies and the textbook ones.
package policy

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Policy has exactly one of Engine and Textbook.
type Policy struct {
	Name, Summary string
	Engine        *engine.Policy
	Textbook      *textbook.Policy
}

// All lists every policy, PostgreSQL's first.
func All() (all []Policy) {
	for _, p := range engine.Policies() {
		all = append(all, Policy{Name: p.Name(), Summary: p.Summary(), Engine: p})
	}
	for _, p := range textbook.Policies() {
		all = append(all, Policy{Name: p.Name(), Summary: p.Summary(), Textbook: p})
	}
	return all
}

// Named finds a policy. An unknown name gives the zero Policy.
func Named(name string) Policy {
	for _, p := range All() {
		if p.Name == name {
			return p
		}
	}
	return Policy{}
}

// aliases are the names that books use for some policies.
var aliases = map[string]string{"belady": "opt", "min": "opt", "optimal": "opt", "second-chance": "clock"}

// Parse reads policy names separated by commas.
func Parse(text string) ([]string, error) {
	var known []string
	for _, p := range All() {
		known = append(known, p.Name)
	}
	names := strings.Split(text, ",")
	for i, name := range names {
		names[i] = strings.ToLower(strings.TrimSpace(name))
		if usual, isAlias := aliases[names[i]]; isAlias {
			names[i] = usual
		}
		if !slices.Contains(known, names[i]) {
			return nil, badinput.Unknown("policy", strings.TrimSpace(name), known)
		}
	}
	return names, nil
}

// Under gives a textbook policy the conventions of a course. Any other policy stays as it is.
func (p Policy) Under(c textbook.Conventions) Policy {
	if p.Textbook != nil {
		p.Textbook = p.Textbook.With(c)
	}
	return p
}

// CheckSize fails if a pool is too small for the policy.
func (p Policy) CheckSize(buffers int) error {
	if p.Engine != nil && buffers < engine.MinBuffers {
		return badinput.Errorf("policy %s needs at least %d buffers; raise buffers, or choose a textbook policy such as lru",
			p.Name, engine.MinBuffers)
	}
	return nil
}

// NeedsFuture reports whether the policy must know every access in advance.
func (p Policy) NeedsFuture() bool { return p.Textbook != nil && p.Textbook.NeedsFuture() }

// Footprint is the memory of a pool, in bytes.
func (p Policy) Footprint(buffers int) int64 {
	if p.Textbook != nil {
		return p.Textbook.Footprint(buffers)
	}
	return engine.Footprint(buffers) + p.Engine.Extra(buffers)
}

// Levels names the values of a buffer's level. One that is never taken has no name.
func (p Policy) Levels() []string {
	switch {
	case p.Textbook != nil:
		return p.Textbook.Levels()
	case p.Engine.HasProbation():
		return []string{"count 0", "count 1", "count 2", "count 3", "probation 0", "probation 1", "probation 2"}
	case p.Engine.HotCool():
		return []string{engine.Cool: "COOL", engine.Hot: "HOT", engine.HotRef: "HOT+ref"}
	}
	return []string{"usage 0", "usage 1", "usage 2", "usage 3", "usage 4", "usage 5"}
}

// Rules says how the policy chooses, in a few sentences.
func (p Policy) Rules() string {
	switch {
	case p.Textbook != nil:
		return p.Textbook.Rules()
	case p.Engine.HasProbation():
		return "A new page waits in a probation FIFO. At its end, one that was hit twice enters the main clock, and any other is evicted and leaves a ghost. " +
			"A miss on such a ghost goes straight to the main clock, which counts from 0 to 3. The FIFO's target moves towards the side whose victims come back."
	case p.Engine.FeedsFreelist():
		return countRules + " One lock covers the search. The bgwriter evicts the pages that it finds at 0, and lists their buffers, which are taken first."
	case p.Engine.LocksSweep():
		return countRules + " One lock covers the search, so only one backend at a time can look."
	case p.Engine.Partitioned():
		return countRules + " Each partition has its own hand. A backend sweeps its home's, unless the bgwriter's balancing sends it to another."
	case p.Engine.HasFallback():
		return "A page is loaded COOL, and a hit makes it HOT+ref. The hand takes the first unpinned COOL buffer, " +
			"and cools only after a whole lap without one."
	case p.Engine.HotCool():
		return "A page is loaded COOL, and a hit makes it HOT+ref. The hand clears ref, then cools, " +
			"and takes the first unpinned buffer that it finds COOL."
	}
	return countRules
}

const countRules = "A page is loaded at usage 1, and a hit adds 1, up to 5. The hand takes 1 from each unpinned buffer, " +
	"and takes the first that it finds at 0."
