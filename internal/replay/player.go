package replay

import (
	"errors"
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/runner"
)

// Player plays a trace's rows on one pool, with one backend and no clock.
type Player struct {
	Pool     *engine.Pool
	BgWriter *engine.BgWriter

	backend *engine.Backend
	kept    map[engine.Page]keptPin

	// With paced on, a round runs whenever 5% of the pool has been allocated.
	paced       bool
	atLastRound int64
}

type keptPin struct {
	buf   engine.Buffer
	count int
}

// NewPlayer starts playing on a pool.
func NewPlayer(pool *engine.Pool, paced bool) *Player {
	return &Player{
		Pool: pool, BgWriter: pool.NewBgWriter(engine.Driver{}),
		backend: pool.NewBackend(engine.Driver{}), kept: map[engine.Page]keptPin{}, paced: paced,
	}
}

// Play plays one row, and returns the buffer that it touched and whether it hit.
func (p *Player) Play(r *trace.Record) (buf engine.Buffer, hit bool, err error) {
	switch r.Op {
	case trace.Round:
		return 0, false, p.round()
	case trace.Unpin:
		buf, err = p.release(r.Page)
		return buf, false, err
	}
	if buf, hit, err = p.backend.Pin(r.Request); err != nil {
		return 0, false, fmt.Errorf("%w: the trace holds pins on all %d buffers; give it more buffers", err, p.Pool.Size())
	}
	if r.Op == trace.Write {
		p.backend.Update(buf)
	}
	if r.Op == trace.Pin {
		p.kept[r.Page] = keptPin{buf, p.kept[r.Page].count + 1}
	} else {
		p.backend.Unpin(buf)
	}
	if p.paced && !hit && (p.allocations()-p.atLastRound)*runner.RoundsPerPoolful >= int64(p.Pool.Size()) {
		err = p.round()
	}
	return buf, hit, err
}

func (p *Player) release(page engine.Page) (engine.Buffer, error) {
	pin, held := p.kept[page]
	if !held {
		return 0, errors.New("unpin of a page that no earlier row pinned; remove the row, or add its pin")
	}
	if pin.count--; pin.count == 0 {
		delete(p.kept, page)
	} else {
		p.kept[page] = pin
	}
	p.backend.Unpin(pin.buf)
	return pin.buf, nil
}

func (p *Player) allocations() int64 { return p.backend.Stats().Count(engine.Allocations) }

func (p *Player) round() error {
	p.atLastRound = p.allocations()
	if p.Pool.Config().BgWriter.MaxPages == 0 {
		return nil
	}
	return p.BgWriter.Round()
}

// Stats sums the backend's and the bgwriter's counters.
func (p *Player) Stats() *engine.Stats {
	sum := *p.backend.Stats()
	sum.Add(p.BgWriter.Stats())
	return &sum
}

func (p *Player) resetStats() {
	p.atLastRound -= p.allocations()
	*p.backend.Stats(), *p.BgWriter.Stats() = engine.Stats{}, engine.Stats{}
}
