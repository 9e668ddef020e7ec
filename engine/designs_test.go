package engine_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/engine"
)

// These differ in locks and in bookkeeping, which one backend cannot see.
func TestDesignsThatPickTheSameVictims(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		buffers := rapid.IntRange(2, 40).Draw(r, "buffers")
		pages := rapid.SliceOfN(rapid.IntRange(0, 3*buffers), 200, 600).Draw(r, "pages")
		placed := func(policy string, table engine.Table) (where []engine.Buffer) {
			pool := newPool(t, policy, buffers, func(c *engine.Config) { c.Table = table })
			b := pool.NewBackend(engine.Driver{})
			for _, page := range pages {
				where = append(where, pin(t, b, engine.Page(page)))
				b.Unpin(where[len(where)-1])
			}
			next, passes := pool.Hand()
			return append(where, next, engine.Buffer(passes))
		}
		stock := placed("stock", engine.Flat)
		if !slices.Equal(stock, placed("counter64", engine.Flat)) || !slices.Equal(stock, placed("stock", engine.Dynahash)) ||
			!slices.Equal(placed("pg18", engine.Flat), placed("pg92", engine.Flat)) {
			r.Fatal("the victims differ")
		}
	})
}

func TestKapilasWriterEvictsColdPagesAndTheHandRests(t *testing.T) {
	pool := newPool(t, "kapila", 8)
	b, w := pool.NewBackend(engine.Driver{}), pool.NewBgWriter(engine.Driver{})
	dirty(t, b, 0, 1, 2, 3)
	touch(t, b, 4, 5, 6, 7, 8, 7) // the sweep leaves all but 7 and 8 at usage 0
	hand, _ := pool.Hand()
	if err := w.Round(); err != nil || w.Stats().Count(engine.Freed) != 6 || w.Stats().Count(engine.BgWriterWrites) != 3 {
		t.Fatalf("%d freed and %d written: %v", w.Stats().Count(engine.Freed), w.Stats().Count(engine.BgWriterWrites), err)
	}
	*b.Stats() = engine.Stats{}
	touch(t, b, 7, 8, 1, 2)
	if now, _ := pool.Hand(); now != hand || b.Stats().Total().Hits != 2 || b.Stats().Count(engine.FreelistAllocations) != 2 {
		t.Errorf("the hand went from %d to %d, with %+v", hand, now, b.Stats().Total())
	}
}

func TestOnlyBalancingLetsOneNodeUseTheWholePool(t *testing.T) {
	const buffers = 4002
	for least, want := range map[int]int{0: 2002, 100: buffers} {
		partition := engine.PartitionConfig{Nodes: 2, LeastRequests: least}
		pool := newPool(t, "partitioned", buffers, func(c *engine.Config) { c.Partition = partition })
		backends := []*engine.Backend{pool.NewBackend(engine.Driver{}), pool.NewBackend(engine.Driver{})}
		w := pool.NewBgWriter(engine.Driver{})
		for page := range engine.Page(10 * buffers) {
			touch(t, backends[page%2], page)
			if page%500 == 499 && w.Round() != nil {
				t.Fatal("the round failed")
			}
		}
		used := 0
		for buf := range engine.Buffer(buffers) {
			if pool.State(buf).Used() {
				used++
			}
		}
		hands := pool.Hands(nil)
		if used != want || len(hands) != 4 || least > 0 && hands[3].Passes < 8 {
			t.Errorf("at %d requests: %d buffers used, and %+v", least, used, hands)
		}
	}
}

func TestAPartitionOfPinsSendsItsBackendToTheNext(t *testing.T) {
	b := newPool(t, "partitioned", 8).NewBackend(engine.Driver{})
	for page := range engine.Page(8) {
		pin(t, b, page)
	}
	_, _, err := b.Pin(engine.Request{Page: 8})
	if !errors.Is(err, engine.ErrNoUnpinnedBuffers) || b.Stats().Count(engine.NoBufferErrors) != 1 {
		t.Error(err)
	}
}

func TestOnlyTheFlatTableUnlinksWithTheHeaderLocked(t *testing.T) {
	for table, want := range map[engine.Table][]engine.Op{
		engine.Flat:     {engine.OpLockHeader, engine.OpUnlink, engine.OpUnlockHeader},
		engine.Dynahash: {engine.OpLockHeader, engine.OpUnlockHeader, engine.OpReturnEntry},
	} {
		var ops []engine.Op
		pool := newPool(t, "cooling", 2, func(c *engine.Config) { c.Table = table })
		b := pool.NewBackend(engine.Driver{Hook: func(s engine.Step) { ops = append(ops, s.Op) }})
		touch(t, b, 1)
		n, err := b.DropRelation(0)
		if n != 1 || errors.Join(err, pool.Verify()) != nil || !slices.Equal(ops[slices.Index(ops, engine.OpLockHeader):][:3], want) {
			t.Errorf("%s: %v, %v", table, ops, err)
		}
	}
}
