package textbook

import (
	"fmt"
	"strings"
)

var clockProPolicy = Policy{
	name: "clock-pro", summary: "hot and cold pages on one clock, with three hands",
	rules: "The cold target starts at 5% of the frames and adapts between 1% and all but one. While the pool first fills, " +
		"pages are hot until their share is used. New pages go just behind the hot hand.",
	levels: []string{"cold", "hot"},
	ghosts: true,
	start:  func(p *Pool) evictor { return &clockPro{Pool: p, coldTarget: max(p.size/20, 1)} },
}

// The bits of a node's count.
const (
	referenced = 1 << iota
	isHot
	inTest
)

// clockPro is CLOCK-Pro of Jiang, Chen and Zhang, 2005. A cold page is on test
// for one turn of the hot hand, resident or not; a second use in that time makes
// it hot.
type clockPro struct {
	*Pool
	hotHand, coldHand, testHand ref
	hot, absent                 int
	coldTarget                  int
}

func (c *clockPro) hit(n ref) { c.nodes[n].count |= referenced }

func (c *clockPro) miss(ghost ref) {
	filling := !c.full()
	if !filling {
		c.runColdHand()
		ghost = c.find(c.request.Page) // its test may have ended meanwhile
	}
	n := c.admit(ghost)
	c.moveToHead(n)
	switch {
	case ghost != none:
		c.absent--
		c.promote(n)
	case filling && c.hot < c.size-c.coldTarget:
		c.nodes[n].count = isHot
		c.hot++
	default:
		c.nodes[n].count = inTest
	}
	for c.absent > c.size {
		c.endTest(c.step(&c.testHand))
	}
}

// step returns the page under a hand and moves the hand on.
func (c *clockPro) step(hand *ref) ref {
	n := *hand
	*hand = c.after(firstList, n)
	return n
}

// leave moves the hands off a page that is about to go from its place.
func (c *clockPro) leave(n ref) {
	for _, hand := range [...]*ref{&c.hotHand, &c.coldHand, &c.testHand} {
		if *hand == n {
			c.step(hand)
		}
	}
}

func (c *clockPro) moveToHead(n ref) {
	isAlone := c.lengths[firstList] == 0 || c.lengths[firstList] == 1 && c.in(firstList, n)
	if isAlone {
		c.push(firstList, n)
		c.hotHand, c.coldHand, c.testHand = n, n, n
		return
	}
	c.leave(n)
	c.insertBefore(n, c.hotHand, firstList)
}

func (c *clockPro) runColdHand() {
	for passed := 0; ; passed++ {
		if passed > c.lengths[firstList] { // every cold page is pinned
			c.demoteOne()
			passed = 0
		}
		n := c.step(&c.coldHand)
		at := &c.nodes[n]
		switch state := at.count; {
		case at.frame == noFrame || state&isHot != 0 || at.pins != 0:
		case state == referenced|inTest:
			c.moveToHead(n)
			c.promote(n)
			passed = 0
		case state == referenced:
			at.count, passed = inTest, 0
			c.moveToHead(n)
		case state == inTest:
			c.evict(n, "it was the first cold page with its bit clear, and stays on test as a ghost")
			at.count = inTest
			c.absent++
			return
		default:
			c.leave(n)
			c.discard(n, "it was the first cold page with its bit clear, and its test was over")
			return
		}
	}
}

// promote rewards a page that was used again on test, and cold pages in general.
func (c *clockPro) promote(n ref) {
	c.nodes[n].count = isHot
	c.coldTarget = min(c.coldTarget+1, c.size-1)
	c.touch(n)
	c.hot++
	for c.hot > c.size-c.coldTarget {
		c.demoteOne()
	}
}

// demoteOne runs the hot hand, which also ends the tests that it passes.
func (c *clockPro) demoteOne() {
	for {
		if c.testHand == c.hotHand {
			c.step(&c.testHand)
		}
		switch n := c.step(&c.hotHand); c.nodes[n].count {
		case isHot:
			c.nodes[n].count = 0
			c.hot--
			c.touch(n)
			return
		case isHot | referenced:
			c.nodes[n].count = isHot
		default:
			c.endTest(n)
		}
	}
}

// endTest keeps the cold share at 1% or more. Below that the cold hand would
// walk most of the clock for each victim.
func (c *clockPro) endTest(n ref) {
	at := &c.nodes[n]
	if at.count == inTest {
		c.coldTarget = max(c.coldTarget-1, c.size/100, 1)
	}
	at.count &^= inTest
	if at.frame == noFrame {
		c.leave(n)
		c.forget(n)
		c.absent--
	}
}

func (c *clockPro) level(n ref) uint8 { return bit(c.nodes[n].count&isHot != 0) }

func (c *clockPro) describe(d *describer) {
	d.mark = func(n ref) string {
		return fmt.Sprint(c.nodes[n].count&referenced) + strings.Repeat(" test", int(c.nodes[n].count/inTest))
	}
	d.hands = func(n ref) string {
		var names []string
		for i, hand := range [...]ref{c.hotHand, c.coldHand, c.testHand} {
			if hand == n {
				names = append(names, [...]string{"H", "C", "T"}[i])
			}
		}
		return strings.Join(names, " ")
	}
	d.circle(firstList, c.hotHand, "clock", "from the hot hand; H, C and T are the hot, cold and test hands", noTarget)
	d.Note = fmt.Sprintf("cold target = %d", c.coldTarget)
}
