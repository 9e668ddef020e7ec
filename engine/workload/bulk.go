package workload

import "github.com/coolclock/coolclock/engine"

// bulkActions gives the actions of page n, from 0, in an operation of that length.
func bulkActions(n, length int64) Actions {
	does := WholePage
	if n == 0 {
		does |= Statement
	}
	if n == length-1 {
		does |= ReleaseRings | Commit
	}
	return does
}

// advance returns the next page of an operation of that length, which then starts again.
func (s *stream) advance(length int64) int64 {
	n := s.position
	s.position = (n + 1) % length
	return n
}

func scan(s *stream) generator {
	heap := s.plan.Data.HeapPages()
	length := min(max(int64(float64(heap)*s.plan.ScanFraction), 1), heap)
	strategy := engine.Normal
	if heap > int64(s.plan.Buffers/4) { // initscan's test
		strategy = engine.BulkRead
	}
	return func(out []Access) []Access {
		n := s.advance(length)
		if n == 0 {
			s.first = s.random.Below(heap - length + 1)
		}
		return append(out, access(Accounts, s.first+n, strategy, bulkActions(n, length)))
	}
}

func vacuum(s *stream) generator {
	data := &s.plan.Data
	length := data.HeapPages() + data.IndexPages()
	return func(out []Access) []Access {
		n := s.advance(length)
		does := bulkActions(n, length)
		if s.random.Float64() < s.plan.VacuumDirty {
			does |= Write
		}
		rel, block := data.nthPage(n)
		return append(out, access(rel, block, engine.Vacuum, does))
	}
}

// bulkLoad commits after as many pages as the accounts table has.
func bulkLoad(s *stream) generator {
	length := s.plan.Data.HeapPages()
	return func(out []Access) []Access {
		n := s.advance(length)
		a := access(Loaded, s.ownBlock(s.loadedPages), engine.BulkWrite, bulkActions(n, length)|Write)
		a.Intent = engine.Extend
		s.loadedPages++
		return append(out, a)
	}
}

// loop spaces a group's backends evenly around the data. Each page is a transaction.
func loop(s *stream) generator {
	data := &s.plan.Data
	length := data.HeapPages() + data.IndexPages()
	s.position = length * int64(s.index) / int64(s.group.Backends)
	return func(out []Access) []Access {
		n := s.advance(length)
		rel, block := data.nthPage(n)
		return append(out, access(rel, block, engine.Normal, Statement|Commit))
	}
}
