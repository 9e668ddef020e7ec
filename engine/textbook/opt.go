package textbook

import (
	"math"
	"strconv"

	"github.com/coolclock/coolclock/engine"
)

var optPolicy = Policy{
	name: "opt", summary: "Belady's optimum: evict the page needed furthest ahead",
	varyingRules: optRules,
	levels:       []string{"not needed again", "needed again"},
	future:       true,
	start:        func(p *Pool) evictor { return opt{p, newRanking(p)} },
}

func optRules(c Conventions) string {
	victim := "the one loaded first"
	switch c.OptTie {
	case LeastRecent:
		victim = "the one requested longest ago"
	case LowestFrame:
		victim = "the one in the lowest frame"
	default:
	}
	return "The missed page is always loaded. Among pages that are never requested again, " + victim + " goes."
}

// Never is the next use of a page that is not asked for again.
const Never int64 = math.MaxInt64

// NextUses works out [Request].NextUse for a sequence of requests, given a page
// at a time. Positions count from 1. The zero value is ready to use.
type NextUses struct {
	next []int64
	last map[engine.Page]int
}

// Add appends a request.
func (u *NextUses) Add(page engine.Page) {
	if u.last == nil {
		u.last = map[engine.Page]int{}
	}
	if i, seen := u.last[page]; seen {
		u.next[i] = int64(len(u.next)) + 1
	}
	u.last[page] = len(u.next)
	u.next = append(u.next, Never)
}

// After is the next use of the page in the request at an index, from 0.
func (u *NextUses) After(index int64) int64 { return u.next[index] }

// opt is Belady's MIN, 1966. A rank is minus the next use, and then what breaks a tie.
type opt struct {
	*Pool
	ranking *ranking
}

func (o opt) hit(n ref) {
	tie := o.ranking.ranks[n].second
	if o.conventions.OptTie == LeastRecent {
		tie = o.clock
	}
	o.ranking.set(n, rank{-o.request.NextUse, tie}, int(o.ranking.at[n]))
}

func (o opt) miss(ref) {
	victim, place := o.ranking.victim()
	if victim != none {
		why := "its next request is the furthest away"
		if o.level(victim) == 0 {
			why = "it is never requested again"
		}
		o.discard(victim, why)
	}
	tie := o.clock
	if o.conventions.OptTie == LowestFrame {
		tie = int64(o.outcome.Frame)
	}
	o.ranking.set(o.admit(none), rank{-o.request.NextUse, tie}, place)
}

func (o opt) level(n ref) uint8 { return bit(o.ranking.ranks[n].first != -Never) }

func (o opt) describe(d *describer) {
	d.mark = func(n ref) string {
		if o.level(n) == 0 {
			return "never"
		}
		return strconv.FormatInt(-o.ranking.ranks[n].first, 10)
	}
	o.ranking.describe(d, "pages", "next victim first, with their next request")
}

// Pages is the number of distinct pages so far.
func (u *NextUses) Pages() int { return len(u.last) }

// Requests is the number that have been added.
func (u *NextUses) Requests() int64 { return int64(len(u.next)) }
