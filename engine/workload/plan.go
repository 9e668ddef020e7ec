package workload

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/coolclock/coolclock/engine/internal/rng"
)

// Forever is the end of a phase that lasts as long as the run.
const Forever int64 = math.MaxInt64

// Phase is a stretch of a run, in steps, during which a group runs one
// workload. A step is one completed access by any backend.
type Phase struct {
	Workload    Kind
	From, Until int64
}

// Group is a set of backends that do the same work. They idle between phases.
type Group struct {
	Name     string
	Backends int
	Nodes    []int   // the nodes that its backends take in turn; none means all
	Phases   []Phase // in order
}

// Plan is the whole load on a pool.
type Plan struct {
	Seed    uint64
	Data    Geometry
	Buffers int // a scan takes a ring only if its table exceeds a quarter of this
	Nodes   int
	Groups  []Group

	ZipfExponent float64
	ZipfPermute  bool    // scatter the hot rows; otherwise they share the first pages
	ScanFraction float64 // the share of the table that one range scan reads
	VacuumDirty  float64 // the share of pages that vacuum changes
}

// Clients makes the plan's backends, each at the start of its stream.
func (p Plan) Clients() ([]*Client, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	total := 0
	for _, g := range p.Groups {
		total += g.Backends
	}
	clients := make([]*Client, 0, total)
	for gi := range p.Groups {
		g := &p.Groups[gi]
		for i := range g.Backends {
			node := len(clients) % max(p.Nodes, 1)
			if len(g.Nodes) > 0 {
				node = g.Nodes[i%len(g.Nodes)]
			}
			clients = append(clients, &Client{Group: g.Name, Node: node, Source: &stream{
				plan: &p, group: g, groupIndex: gi, index: i, serial: len(clients), total: total,
			}})
		}
	}
	return clients, nil
}

// Extra makes a backend to add to a running plan, which already has serial of
// them. With once, it leaves after its first transaction.
func (p Plan) Extra(kind Kind, serial int, once bool) (*Client, error) {
	g := Group{Name: string(kind), Backends: 1, Phases: []Phase{{Workload: kind, Until: Forever}}}
	if err := p.validateGroup(g); err != nil {
		return nil, err
	}
	s := &stream{plan: &p, group: &g, groupIndex: len(p.Groups) + serial, serial: serial, total: serial + 1, once: once}
	return &Client{Source: s, Group: g.Name, Node: serial % max(p.Nodes, 1)}, nil
}

func (p *Plan) validate() error {
	if p.Data.accounts == 0 {
		return errors.New("the plan has no data; make some with NewGeometry")
	}
	for _, g := range p.Groups {
		if err := p.validateGroup(g); err != nil {
			return fmt.Errorf("group %q: %w", g.Name, err)
		}
	}
	return nil
}

func (p *Plan) validateGroup(g Group) error {
	if g.Backends < 1 {
		return fmt.Errorf("it has %d backends; give it at least 1", g.Backends)
	}
	for _, node := range g.Nodes {
		if node < 0 || node >= max(p.Nodes, 1) {
			return fmt.Errorf("it asks for node %d, but the nodes run from 0 to %d; raise nodes", node, max(p.Nodes, 1)-1)
		}
	}
	var free int64
	for i, phase := range g.Phases {
		zipfian := phase.Workload == Zipf || phase.Workload == HotScan
		switch {
		case phase.Workload.definition().start == nil:
			return fmt.Errorf("unknown workload %q; use one of %v", phase.Workload, Kinds())
		case zipfian && !(p.ZipfExponent >= MinZipfExponent && p.ZipfExponent <= MaxZipfExponent):
			return fmt.Errorf("the Zipf exponent is %g; use %g to %d", p.ZipfExponent, MinZipfExponent, MaxZipfExponent)
		case phase.Until < phase.From:
			return fmt.Errorf("phase %d ends at step %d, before it starts at step %d", i+1, phase.Until, phase.From)
		case phase.From < free:
			return fmt.Errorf("phase %d starts at step %d, before the one above it ends; give that one an earlier until", i+1, phase.From)
		}
		free = phase.Until
	}
	return nil
}

// Covered returns the first step at which no group has work. A run cannot get
// past it, since only accesses advance the step.
func (p Plan) Covered() int64 {
	var step int64
	for again := true; again; {
		again = false
		for _, g := range p.Groups {
			for _, phase := range g.Phases {
				if phase.From <= step && step < phase.Until {
					step, again = phase.Until, true
				}
			}
		}
	}
	return step
}

// stream is the Source of one backend in a plan.
type stream struct {
	plan              *Plan
	group             *Group
	groupIndex, index int
	serial, total     int // its place among all the plan's backends

	random   rng.Source
	generate generator
	until    int64 // the end of the phase that generate belongs to
	// What a generator changes is kept here, and not in an allocation of its own
	// that might share a cache line with another backend's.
	buffer          [40]Access // a transaction of tpcb over the deepest index
	first, position int64      // of a bulk operation

	historyRows, loadedPages int64
	once, done               bool // it stops after one transaction; it has

	_ [128]byte // keeps the next backend's stream off this cache line
}

func (s *stream) phaseAt(step int64) int {
	return slices.IndexFunc(s.group.Phases, func(p Phase) bool { return step < p.Until })
}

func (s *stream) Active(step int64) (bool, int64) {
	i := s.phaseAt(step)
	if i < 0 || s.done {
		return false, Forever
	}
	if phase := s.group.Phases[i]; step < phase.From {
		return false, phase.From
	}
	return true, s.group.Phases[i].Until
}

func (s *stream) Next(step int64) []Access {
	if s.done {
		return nil
	}
	if step >= s.until {
		i := s.phaseAt(step)
		s.random = rng.New(rng.Derive(s.plan.Seed, s.groupIndex, s.index, i))
		s.position = 0
		s.generate, s.until = s.group.Phases[i].Workload.definition().start(s), s.group.Phases[i].Until
	}
	accesses := s.generate(s.buffer[:0])
	s.done = s.once && accesses[len(accesses)-1].Does&Commit != 0
	return accesses
}

// ownBlock is the backend's nth page of a relation that all of them extend.
// As on the server, each backend fills pages of its own.
func (s *stream) ownBlock(n int64) int64 { return n*int64(s.total) + int64(s.serial) }
