package textbook

import "fmt"

var lruKPolicy = Policy{
	name: "lru-k", summary: "evict the page whose second-last request is oldest",
	rules: "K is 2, and every request counts, however close to the last. Pages requested only once go first, the least " +
		"recent of them first. The times of as many evicted pages as there are frames are kept.",
	levels: []string{"requested once", "requested twice"},
	ghosts: true,
	start:  func(p *Pool) evictor { return lruK{p, newRanking(p)} },
}

// lruK is LRU-2 of O'Neil, O'Neil and Weikum, 1993. A rank is the times of a
// page's second-last and last requests, with 0 for none.
type lruK struct {
	*Pool
	ranking *ranking
}

const history = firstList

func (l lruK) hit(n ref) {
	l.ranking.set(n, rank{l.ranking.ranks[n].second, l.clock}, int(l.ranking.at[n]))
}

func (l lruK) miss(ghost ref) {
	times := rank{0, l.clock}
	if ghost != none {
		times.first = l.ranking.ranks[ghost].second
		l.unlink(ghost)
	}
	victim, place := l.ranking.victim()
	if victim != none {
		why := "its second-last request was the oldest"
		if l.level(victim) == 0 {
			why = "it was the least recent of the pages requested only once"
		}
		l.evict(victim, why)
		l.keepGhost(history, victim, l.size)
	}
	l.ranking.set(l.admit(ghost), times, place)
}

func (l lruK) level(n ref) uint8 { return bit(l.ranking.ranks[n].first != 0) }

func (l lruK) describe(d *describer) {
	d.mark = func(n ref) string {
		times := l.ranking.ranks[n]
		if times.first == 0 {
			return fmt.Sprint("–, ", times.second)
		}
		return fmt.Sprint(times.first, ", ", times.second)
	}
	l.ranking.describe(d, "pages", "next victim first, with their last two requests")
	d.list(history, "history", "ghosts, oldest first", noTarget)
}
