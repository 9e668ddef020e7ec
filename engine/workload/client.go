package workload

import (
	"errors"

	"github.com/coolclock/coolclock/engine"
)

// Client is one backend for a driver to run.
type Client struct {
	Source Source
	Group  string
	Node   int // its NUMA node, from 0

	// Visit, if set, is called for each access just before the pin is dropped.
	Visit func(engine.Buffer, engine.Page)

	progress
}

// progress is all of a client that changes as it runs.
type progress struct {
	pending []Access
	active  bool
	until   int64
	kept    map[engine.Page][]engine.Buffer // once for each pin
}

// Check returns an error for a client that no driver could run.
func (c *Client) Check() error {
	if c == nil || c.Source == nil {
		return errors.New("workload: a Client needs a Source; get clients from Plan.Clients, or give one a Script")
	}
	return nil
}

// CatchUp takes over the progress of a copy of the client. It writes no exported
// field, so other goroutines may be reading those.
func (c *Client) CatchUp(with *Client) { c.progress = with.progress }

// Active reports whether the client works at a step, and the step at which that
// may change. Steps must not go back.
func (c *Client) Active(step int64) (active bool, until int64) {
	if c.Check() != nil {
		return false, Forever
	}
	if step >= c.until {
		c.pending = nil
	}
	if step >= c.until || !c.active {
		c.active, c.until = c.Source.Active(step)
	}
	return c.active, c.until
}

// Next returns the client's next access, or nil if it has none at this step.
func (c *Client) Next(step int64) *Access {
	if (len(c.pending) == 0 || step >= c.until) && !c.refill(step) {
		return nil
	}
	a := &c.pending[0]
	c.pending = c.pending[1:]
	return a
}

func (c *Client) refill(step int64) bool {
	if active, _ := c.Active(step); active {
		c.pending = c.Source.Next(step)
		c.active = len(c.pending) > 0
	}
	return c.active
}

// Finish does what follows the pin: it changes the page if the access says so,
// unpins it, and ends the statement or the transaction.
func (c *Client) Finish(b *engine.Backend, a *Access, buf engine.Buffer) error {
	if a.Does&Write != 0 {
		b.Update(buf)
	}
	if c.Visit != nil {
		c.Visit(buf, a.Page)
	}
	if a.Does&Keep == 0 {
		b.Unpin(buf)
	} else {
		if c.kept == nil {
			c.kept = map[engine.Page][]engine.Buffer{}
		}
		c.kept[a.Page] = append(c.kept[a.Page], buf)
	}
	if a.Does&ReleaseRings != 0 {
		b.ReleaseRings()
	}
	if a.Does&Commit != 0 {
		return b.Commit()
	}
	return nil
}

// Release drops one pin that the client kept on a page, and reports whether it had one.
func (c *Client) Release(b *engine.Backend, page engine.Page) bool {
	pins := c.kept[page]
	if len(pins) == 0 {
		return false
	}
	c.kept[page] = pins[1:]
	if len(pins) == 1 {
		delete(c.kept, page)
	}
	b.Unpin(pins[0])
	return true
}

// Aside carries out an entry that has Release, and so is no access.
func (c *Client) Aside(b *engine.Backend, a *Access) (err error) {
	switch {
	case a.Does&Evict == Evict:
		_, err = b.EvictRelation(a.Page.Relation())
	case a.Does&Drop != 0:
		_, err = b.DropRelation(a.Page.Relation())
	default:
		c.Release(b, a.Page)
	}
	return err
}
