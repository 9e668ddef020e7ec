package replay

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
)

// textbookPool plays a trace on a textbook pool, which has no rings and no bgwriter.
type textbookPool struct {
	pool   *textbook.Pool
	future *textbook.NextUses // nil unless the policy needs it
	tally  report.Tally
	played int64
}

func (p *textbookPool) play(rows []trace.Record) error {
	var request textbook.Request
	for i := range rows {
		if i+3*ahead < len(rows) {
			p.pool.Expect(rows[i+ahead].Page, rows[i+2*ahead].Page, rows[i+3*ahead].Page)
		}
		r := &rows[i]
		if !r.Op.IsAccess() {
			if r.Op == trace.Unpin && !p.pool.Unpin(r.Page) {
				return fmt.Errorf("%d: %w", r.Line, errNotPinned)
			}
			continue
		}
		if request.Page, request.Kind, request.Write = r.Page, r.Kind, r.Op == trace.Write; p.future != nil {
			request.NextUse = p.future.After(p.played)
			p.played++
		}
		outcome, err := p.pool.Serve(&request)
		if err != nil {
			return fmt.Errorf("%d: %w", r.Line, allPinned(err))
		}
		if p.tally.AddOutcome(r.Kind, outcome, nil); r.Op == trace.Pin {
			p.pool.Pin(outcome.Frame)
		}
	}
	return nil
}

func (p *textbookPool) byRelation() *engine.RelationStats { return p.pool.ByRelation() }

func (p *textbookPool) resetStats() {
	p.tally = report.Tally{}
	clear(p.byRelation()[:])
}

func (p *textbookPool) finish() (*report.Tally, engine.Buffer) { return &p.tally, 0 }

func (p *textbookPool) buffer(buf engine.Buffer) state.Buffer {
	return state.BufferOfFrame(p.pool.Frame(buf))
}
