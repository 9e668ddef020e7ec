package advice

import (
	"context"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/run/replay"
)

// played is what a pool did with the sample, once it was warm.
type played struct {
	misses  float64
	isFloor bool      // the misses come from the footprint, since the trace was too short to make the pool miss
	held    []float64 // by relation, the sampled pages in the pool at the end
}

// play warms a pool with the trace, and then counts one more pass of it. The
// end of a steady load is as good a past for its start as the real one was.
func (s *sample) play(ctx context.Context, policy *engine.Policy, buffers, relations int) (played, error) {
	pool, err := engine.New(engine.Config{
		Buffers: max(buffers, engine.MinBuffers), Policy: policy, BgWriter: engine.DefaultBgWriter(), Rings: engine.RingSizes{BulkRead: 1},
	})
	if err != nil {
		return played{}, err
	}
	backend := replay.NewEnginePool(pool, true)
	pass := func(accesses []access) (misses int, err error) {
		for _, a := range accesses {
			record := trace.Record{Op: trace.Read}
			record.Page = engine.PageOf(engine.Relation(s.pages[a.place].relation), uint32(a.place))
			if a.byScan {
				record.Strategy = engine.BulkRead
			}
			_, hit, err := backend.Play(&record)
			if err != nil {
				return 0, err
			}
			if !hit && !a.byScan { // The reads of scans are estimated apart.
				misses++
			}
		}
		return misses, ctx.Err()
	}

	// A quarter of the trace is warmth enough for a pool that it turns over several times.
	const turnovers = 4
	lastQuarter := s.accesses[len(s.accesses)*3/4:]
	misses, err := pass(lastQuarter)
	if err == nil && misses < turnovers*buffers {
		_, err = pass(s.accesses)
	}
	if err == nil {
		misses, err = pass(s.accesses)
	}

	result := played{misses: float64(misses), held: make([]float64, relations)}
	for buf := range engine.Buffer(pool.Size()) {
		if h := pool.Header(buf); h.State.Used() {
			result.held[h.Page.Relation()]++
		}
	}
	return result, err
}
