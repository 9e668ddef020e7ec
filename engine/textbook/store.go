package textbook

import (
	"math/bits"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/internal/hint"
	"github.com/coolclock/coolclock/internal/host/memory"
)

// ref indexes store.nodes. The first few nodes are the heads of the lists.
type ref int32

// list names one of a policy's lists by its head.
type list = ref

const (
	none ref = 0

	firstList list = 1

	noFrame engine.Buffer = -1
)

// lists is the most that a policy has.
const lists = 4

// node is a page that is resident, or remembered as a ghost.
type node struct {
	page       engine.Page
	prev, next ref // older and newer in its list
	chain      ref // the next with the same hash, or the next free node
	frame      engine.Buffer
	pins       int32
	list       uint8
	count      uint8 // the policy's reference bit or counter
	kind       engine.Kind
	dirty      bool
}

// store finds nodes by page and keeps them in lists. It allocates nothing after
// it is made, which container/list and a map could not promise.
type store struct {
	nodes   []node
	buckets []ref
	shift   uint8
	free    ref
	lengths [firstList + lists]int
}

func newStore(nodes int) store {
	width := bits.Len(uint(nodes + nodes/2))
	const heads = int(firstList) + lists
	s := store{
		nodes:   memory.Large[node](heads + nodes)[:heads],
		buckets: memory.Large[ref](1 << width),
		shift:   uint8(64 - width),
	}
	for l := firstList; l < firstList+lists; l++ {
		s.nodes[l] = node{prev: l, next: l, frame: noFrame}
	}
	return s
}

func (s *store) bucket(page engine.Page) *ref {
	return &s.buckets[uint64(page)*0x9e3779b97f4a7c15>>(s.shift&63)]
}

func (s *store) find(page engine.Page) ref {
	n := *s.bucket(page)
	for n != none && s.nodes[n].page != page {
		n = s.nodes[n].chain
	}
	return n
}

func (s *store) remember(page engine.Page) ref {
	n := s.free
	if n == none {
		n, s.nodes = ref(len(s.nodes)), append(s.nodes, node{})
	}
	bucket := s.bucket(page)
	at := &s.nodes[n]
	s.free, *at = at.chain, node{}
	at.page, at.chain = page, *bucket
	*bucket = n
	return n
}

func (s *store) forget(n ref) {
	if s.nodes[n].list != 0 {
		s.expectVictim(s.nodes[n].next)
	}
	s.unlink(n)
	link := s.bucket(s.nodes[n].page)
	for *link != n {
		link = &s.nodes[*link].chain
	}
	*link = s.nodes[n].chain
	s.nodes[n].chain, s.free = s.free, n
}

func (s *store) unlink(n ref) {
	if at := &s.nodes[n]; at.list != 0 {
		s.nodes[at.prev].next, s.nodes[at.next].prev = at.next, at.prev
		s.lengths[at.list]--
		at.list = 0
	}
}

// insertBefore moves n, from wherever it is, to just before another node of a list.
func (s *store) insertBefore(n, next ref, l list) {
	s.unlink(n)
	at := &s.nodes[n]
	at.prev, at.next, at.list = s.nodes[next].prev, next, uint8(l)
	s.nodes[at.prev].next, s.nodes[next].prev = n, n
	s.lengths[l]++
}

// push makes n the newest of a list.
func (s *store) push(l list, n ref) { s.insertBefore(n, l, l) }

func (s *store) in(l list, n ref) bool { return s.nodes[n].list == uint8(l) }

// oldest is the oldest unpinned node of a list, or none.
func (s *store) oldest(l list) ref {
	for n := s.nodes[l].next; n != l; n = s.nodes[n].next {
		if s.nodes[n].pins == 0 {
			return n
		}
	}
	return none
}

// after is the next newer node of a list, wrapping from the newest to the oldest.
func (s *store) after(l list, n ref) ref {
	if n = s.nodes[n].next; n == l {
		return s.nodes[l].next
	}
	return n
}

// keepGhost makes n the newest of a list of ghosts, which keeps at most limit.
func (s *store) keepGhost(l list, n ref, limit int) {
	s.push(l, n)
	if s.lengths[l] > limit {
		s.forget(s.oldest(l))
	}
}

// Expect starts to fetch the memory that coming requests will need, so that the
// waits overlap. The pages are about 6, 12 and 18 requests ahead. It changes nothing.
func (p *Pool) Expect(near, soon, later engine.Page) {
	if at := &p.nodes[*p.bucket(near)]; at.page != near {
		hint.Fetch(&p.nodes[at.chain])
	} else if p.relinks {
		hint.Fetch(&p.nodes[at.prev])
		hint.Fetch(&p.nodes[at.next])
	}
	hint.Fetch(p.bucket(later))
	hint.Fetch(&p.nodes[*p.bucket(soon)])
}

// expectVictim does the same for the node that will be the next to go, and the one after it.
func (s *store) expectVictim(n ref) {
	hint.Fetch(s.bucket(s.nodes[n].page))
	hint.Fetch(&s.nodes[s.nodes[n].next])
}
