package engine

// CountedRelations is how many relations, numbered from 0, have counters of their own. All the others share one set.
const CountedRelations = 255

// RelationIO is the traffic of one relation. An eviction counts against the page that left, and a ring's reuse is none.
type RelationIO struct{ Hits, Misses, Evictions int64 }

// RelationStats holds the traffic by relation. Its last entry is that of all relations from [CountedRelations] on.
type RelationStats [CountedRelations + 1]RelationIO

// Of gives the counters of a page's relation.
func (r *RelationStats) Of(page Page) *RelationIO { return &r[min(page.Relation(), CountedRelations)] }

func (r *RelationStats) add(other *RelationStats) {
	for i := range r {
		r[i].Hits += other[i].Hits
		r[i].Misses += other[i].Misses
		r[i].Evictions += other[i].Evictions
	}
}

// ByRelation gives the requests by relation, within s.
func (s *Stats) ByRelation() *RelationStats { return &s.relations }

func (s *Stats) countHit(req Request) {
	s.io(req.Strategy, req.Kind).Hits++
	s.relations.Of(req.Page).Hits++
}
