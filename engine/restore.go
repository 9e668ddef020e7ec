package engine

import "fmt"

// Resident is a page to put in a buffer before a run.
type Resident struct {
	Buffer Buffer
	Page   Page
	Kind   Kind
	Usage  Usage
	Dirty  bool
}

// Restore fills a new pool from a snapshot and places the hand. Call it before
// any actor runs.
func (p *Pool) Restore(residents []Resident, hand Buffer) error {
	if uint32(hand) >= p.size {
		return fmt.Errorf("the hand is at %d, but the buffers run from 0 to %d", hand, p.size-1)
	}
	for _, r := range residents {
		if err := p.place(r); err != nil {
			return fmt.Errorf("buffer %d: %w", r.Buffer, err)
		}
	}
	for _, part := range p.parts {
		if next := uint32(hand) - part.first; next < part.size {
			part.counter.Store(next)
			part.wide.Store(uint64(next))
		}
	}
	p.rebuildFreelist()
	return nil
}

func (p *Pool) place(r Resident) error {
	bkt := p.table.bucketOf(r.Page)
	switch {
	case uint32(r.Buffer) >= p.size:
		return fmt.Errorf("the buffers run from 0 to %d", p.size-1)
	case p.descriptors[r.Buffer].load().Used():
		return fmt.Errorf("it already holds a page, so it cannot take block %d", r.Page.Block())
	case p.table.lookup(bkt, r.Page) != noBuffer:
		return fmt.Errorf("its page is also in buffer %d", p.table.lookup(bkt, r.Page))
	case !p.heat.states.has(r.Usage):
		return fmt.Errorf("usage %d is not a state of policy %s", r.Usage, p.policy.Name())
	}
	s := (newlyMapped | flagValid).withUsage(r.Usage)
	if r.Dirty {
		s |= flagDirty
	}
	(&actor{pool: p}).insert(bkt, r.Page, r.Buffer)
	p.descriptors[r.Buffer].setTag(r.Page, r.Kind)
	p.descriptors[r.Buffer].state.Store(uint64(s))
	if p.heat.onProbation.has(r.Usage) {
		q := &p.probation.queues[int(r.Buffer)%len(p.probation.queues)]
		(&actor{pool: p}).enqueue(q, r.Buffer, uint32(len(q.slots)))
	}
	return nil
}
