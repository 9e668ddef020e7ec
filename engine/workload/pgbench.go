package workload

import "github.com/coolclock/coolclock/engine"

func uniform(s *stream) generator {
	data := &s.plan.Data
	return func(out []Access) []Access {
		return data.lookup(out, s.random.Below(data.accounts), Commit)
	}
}

func zipf(s *stream) generator {
	data := &s.plan.Data
	ranks := newZipfian(data.accounts, s.plan.zipfExponent(s.group))
	if !s.plan.zipfPermutes(s.group) {
		return func(out []Access) []Access { return data.lookup(out, ranks.draw(&s.random), Commit) }
	}
	scatter := newPermutation(data.accounts, s.plan.Seed) // the same hot rows for every backend
	return func(out []Access) []Access {
		return data.lookup(out, scatter.at(ranks.draw(&s.random)), Commit)
	}
}

func hotScan(s *stream) generator {
	const backendsPerScanner = 16
	if s.index%backendsPerScanner == 1 {
		return scan(s)
	}
	return zipf(s)
}

// tpcb takes an update as one dirtying pin. The server asks for the page three
// times, but holds the first pin throughout, so usage rises once. Tellers and
// branches are small enough to be read without their indexes.
func tpcb(s *stream) generator {
	data, scale := &s.plan.Data, s.plan.Data.scale()
	return func(out []Access) []Access {
		account := s.random.Below(data.accounts)
		out = data.lookup(out, account, Write)
		out = data.lookup(out, account, 0)

		history := access(History, s.ownBlock(s.historyRows/historyPerPage), engine.Normal, Statement|Write|Commit)
		if s.historyRows%historyPerPage == 0 {
			history.Intent = engine.Extend
		}
		s.historyRows++
		return append(out,
			access(Tellers, s.random.Below(scale*tellersPerScale)/tellersPerPage, engine.Normal, Statement|Write),
			access(Branches, s.random.Below(scale)/branchesPerPage, engine.Normal, Statement|Write),
			history)
	}
}
