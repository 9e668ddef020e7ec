package advice

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/activity"
)

// A load makes one transaction's requests. Its relations are numbered from 0.
type load struct {
	name        string
	pages       []int64 // of each relation; the second is an index
	transaction func(s *server)
}

// server is the engine standing in for PostgreSQL, so that the truth at any size is known.
type server struct {
	t       testing.TB
	load    load
	pool    *engine.Pool
	backend *engine.Backend
	random  *rand.Rand

	now, started time.Time
	total        activity.Counts
	byRelation   []activity.Counts
	scanned      int64 // for a load's own use
}

func newServer(t testing.TB, l load, buffers int) *server {
	pool, err := engine.New(engine.Config{Buffers: buffers, Policy: engine.PolicyNamed("stock"), Rings: engine.DefaultRings(buffers)})
	if err != nil {
		t.Fatal(err)
	}
	return &server{
		t: t, load: l, pool: pool, backend: pool.NewBackend(engine.Driver{}), random: rand.New(rand.NewPCG(7, 7)),
		now: time.Unix(0, 0), byRelation: make([]activity.Counts, len(l.pages)),
	}
}

func (s *server) read(relation engine.Relation, block int64) {
	s.request(engine.Request{Page: engine.PageOf(relation, uint32(block))})
}

func (s *server) request(r engine.Request) {
	buf, hit, err := s.backend.Pin(r)
	if err != nil {
		s.t.Fatal(err)
	}
	s.backend.Unpin(buf)
	outcome := activity.Counts{Reads: 1}
	if hit {
		outcome = activity.Counts{Hits: 1}
	}
	s.total = s.total.Plus(outcome)
	s.byRelation[r.Page.Relation()] = s.byRelation[r.Page.Relation()].Plus(outcome)
}

// run makes at least so many accesses, and returns their counts.
func (s *server) run(accesses int) activity.Counts {
	before := s.total
	for s.total.Minus(before).Accesses() < int64(accesses) {
		s.load.transaction(s)
	}
	return s.total.Minus(before)
}

func (s *server) poll() Poll {
	p := Poll{At: s.now, Pool: &trace.Snapshot{Buffers: s.pool.Size()},
		Counters: &activity.Reading{At: s.now, Started: s.started, Counts: s.total}}
	p.Pool.Residents = make([]engine.Resident, 0, s.pool.Size())
	for buf := range engine.Buffer(s.pool.Size()) {
		if h := s.pool.Header(buf); h.State.Used() {
			p.Pool.Residents = append(p.Pool.Residents, engine.Resident{Buffer: buf, Page: h.Page, Usage: h.State.Usage()})
		}
	}
	for i, pages := range s.load.pages {
		r := activity.Relation{OID: activity.OID(i), Name: string(rune('a' + i)), Pages: pages, Counts: s.byRelation[i]}
		r.File.Relfilenode = uint32(i + 1)
		if i == 1 {
			r.Kind = engine.Index
		}
		p.Files = append(p.Files, trace.Relation{File: r.File})
		p.Counters.Relations = append(p.Counters.Relations, r)
	}
	return p
}

// watch polls once a second, with so many accesses in between.
func (s *server) watch(e *Evidence, polls, accesses int) {
	for range polls {
		e.Add(s.poll())
		s.run(accesses)
		s.now = s.now.Add(time.Second)
	}
}

func (s *server) advise(e *Evidence) *Advice {
	a, err := e.Watch().Advise(s.t.Context(), "a test")
	if err != nil {
		s.t.Fatal(err)
	}
	return a
}
