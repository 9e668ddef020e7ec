package replay

import (
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/report"
)

// textbookPlayer plays a trace on a textbook pool, which has no rings and no bgwriter.
type textbookPlayer struct {
	pool   *textbook.Pool
	future *textbook.NextUses // nil unless the policy needs it
	tally  report.Tally
	played int64
}

func (p *textbookPlayer) play(rows []trace.Record) error {
	var room [ahead]engine.Page
	for some := range slices.Chunk(rows, ahead) {
		p.pool.Prefetch(pagesOf(some, &room))
		for i := range some {
			if err := p.playOne(&some[i]); err != nil {
				return fmt.Errorf("%d: %w", some[i].Line, err)
			}
		}
	}
	return nil
}

func (p *textbookPlayer) playOne(r *trace.Record) error {
	switch {
	case r.Op == trace.Unpin && !p.pool.Unpin(r.Page):
		return errNotPinned
	case !r.Op.IsAccess():
		return nil
	}
	request := textbook.Request{Page: r.Page, Kind: r.Kind, Write: r.Op == trace.Write}
	if p.future != nil {
		request.NextUse = p.future.After(p.played)
		p.played++
	}
	outcome, err := p.pool.Access(request)
	if err != nil {
		return allPinned(err)
	}
	if p.tally.AddOutcome(r.Kind, &outcome, nil); r.Op == trace.Pin {
		p.pool.Pin(outcome.Frame)
	}
	return nil
}

func (p *textbookPlayer) resetStats() { p.tally = report.Tally{} }

func (p *textbookPlayer) finish() (*report.Tally, engine.Buffer) { return &p.tally, 0 }

func (p *textbookPlayer) buffer(buf engine.Buffer) frame.Buffer {
	return frame.BufferOfFrame(p.pool.Frame(buf))
}
