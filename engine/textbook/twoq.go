package textbook

var twoQPolicy = Policy{
	name: "2q", summary: "a FIFO for new pages, and an LRU for those that come back",
	rules: "A1in aims at a quarter of the frames and A1out holds half as many ids as there are frames, rounded down. " +
		"A1in gives the victim only when strictly over its target. A hit in A1in changes nothing.",
	levels: []string{"in A1in", "in Am"},
	ghosts: true,
	start:  func(p *Pool) evictor { return twoQ{p} },
}

const (
	a1in = firstList + iota
	a1out
	am
)

// twoQ is the full 2Q of Johnson and Shasha, 1994.
type twoQ struct{ *Pool }

func (q twoQ) hit(n ref) {
	if q.in(am, n) {
		q.push(am, n)
	}
}

func (q twoQ) miss(ghost ref) {
	into := a1in
	if ghost != none {
		into = am
		q.unlink(ghost)
	}
	if q.full() {
		q.makeRoom()
	}
	q.push(into, q.admit(ghost))
}

func (q twoQ) makeRoom() {
	newcomer, regular := q.oldest(a1in), q.oldest(am)
	switch {
	case regular == none:
		q.evict(newcomer, "it was the oldest in A1in, and Am had no page to give")
	case newcomer == none || q.lengths[a1in] <= q.size/4:
		q.discard(regular, "it was the least recent in Am, and A1in had no page to spare")
		return
	default:
		q.evict(newcomer, "it was the oldest in A1in, which was over its target")
	}
	q.keepGhost(a1out, newcomer, q.size/2)
}

func (q twoQ) level(n ref) uint8 { return bit(q.in(am, n)) }

func (q twoQ) describe(d *describer) {
	d.list(a1in, "A1in", "oldest first", float64(q.size/4))
	d.list(am, "Am", "least recent first", noTarget)
	d.list(a1out, "A1out", "ghosts, oldest first", noTarget)
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
