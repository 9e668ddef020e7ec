package textbook

import "slices"

var sievePolicy = Policy{
	name: "sieve", summary: "a hand over pages that stay in load order",
	rules: "A page is loaded with its bit clear. The hand moves from older to newer pages and rests on the victim's " +
		"newer neighbour. After the newest it starts again at the oldest.",
	levels: []string{"bit clear", "bit set"},
	start:  func(p *Pool) evictor { return &sieve{referenceBit{p}, firstList} },
}

type sieve struct {
	referenceBit
	hand ref // the list's head stands for its oldest page
}

func (s *sieve) underHand() ref {
	if s.hand == firstList {
		return s.nodes[firstList].next
	}
	return s.hand
}

func (s *sieve) miss(ref) {
	if s.full() {
		n := s.underHand()
		for s.spare(n) {
			n = s.after(firstList, n)
		}
		s.hand = s.nodes[n].next
		s.discard(n, firstClear)
	}
	s.push(firstList, s.admit(none))
}

func (s *sieve) describe(d *describer) {
	d.markCounts()
	d.pointAt(s.underHand())
	d.list(firstList, "queue", "oldest first", noTarget)
	if shown := d.Lists[0].Items; len(shown) > 0 && !slices.ContainsFunc(shown, func(i Item) bool { return i.Hands != "" }) {
		d.Lists = nil
		d.circle(firstList, s.underHand(), "queue", "from the hand towards newer pages", noTarget)
	}
}
