package textbook

var lirsPolicy = Policy{
	name: "lirs", summary: "keep the pages whose last two requests were closest together",
	rules: "HIR pages have a hundredth of the frames, at least 1, and the first pages to be loaded fill the rest as LIR. " +
		"A HIR page becomes LIR if it is requested while it is in the stack S, that is, more recent than the oldest LIR page. " +
		"S keeps at most as many ghosts as there are frames. Every request counts, even two in a row.",
	levels: []string{"HIR", "LIR"},
	ghosts: true, relinks: true,
	start: func(p *Pool) evictor {
		return &lirs{Pool: p, mostLIR: p.size - max(p.size/100, 1), requested: make([]int64, cap(p.nodes))}
	},
}

const (
	residentHIR = firstList + iota // the paper's list Q
	residentLIR
	evictedHIR
)

// lirs is the Low Inter-reference Recency Set of Jiang and Zhang, 2002.
//
// The paper's stack S has every page that was requested since the least recent LIR page. So the
// time of a page's last request tells whether it is there, and S needs no list of its own.
type lirs struct {
	*Pool
	mostLIR   int
	requested []int64 // by node, when it last was
}

func (l *lirs) inStack(n ref) bool {
	return l.lengths[residentLIR] > 0 && l.requested[n] >= l.requested[l.nodes[residentLIR].next]
}

func (l *lirs) hit(n ref) { l.place(n, l.inStack(n)) }

func (l *lirs) miss(ghost ref) {
	wasInStack := ghost != none && l.inStack(ghost)
	if ghost != none {
		l.unlink(ghost)
	}
	if l.full() {
		l.makeRoom()
	}
	l.place(l.admit(ghost), wasInStack || l.lengths[residentLIR] < l.mostLIR)
}

// place puts a page that has been requested on top of the stack.
func (l *lirs) place(n ref, isLIR bool) {
	l.requested[n] = l.clock
	if !isLIR {
		l.push(residentHIR, n)
		return
	}
	l.push(residentLIR, n)
	if l.lengths[residentLIR] > l.mostLIR {
		bottom := l.nodes[residentLIR].next
		l.push(residentHIR, bottom)
		l.touch(bottom)
	}
	l.prune()
}

// prune forgets the ghosts that have fallen off the bottom of the stack.
func (l *lirs) prune() {
	for n := l.oldest(evictedHIR); n != none && !l.inStack(n); n = l.oldest(evictedHIR) {
		l.forget(n)
	}
}

func (l *lirs) makeRoom() {
	switch n := l.oldest(residentHIR); {
	case n == none:
		l.discard(l.oldest(residentLIR), "it was the least recent LIR page, and every HIR page was pinned")
	case l.inStack(n):
		l.evict(n, "it was the oldest HIR page; its ghost stays in the stack")
		l.keepGhost(evictedHIR, n, l.size)
	default:
		l.discard(n, "it was the oldest HIR page, and no longer in the stack")
	}
}

func (l *lirs) level(n ref) uint8 { return bit(l.in(residentLIR, n)) }

func (l *lirs) describe(d *describer) {
	d.mark = func(n ref) string {
		if l.in(residentHIR, n) && l.inStack(n) {
			return "in S"
		}
		return ""
	}
	d.list(residentHIR, "HIR", "the list Q, oldest first", float64(l.size-l.mostLIR))
	d.list(residentLIR, "LIR", "least recent first", float64(l.mostLIR))
	d.list(evictedHIR, "ghosts", "still in the stack S, oldest first", noTarget)
}
