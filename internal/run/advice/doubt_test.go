package advice

import (
	"runtime"
	"testing"
	"time"
)

const smallPool = 1024

func TestThinEvidenceIsRefusedWithItsReason(t *testing.T) {
	uniform := loadsFor(smallPool)[0]
	within := func(from, width float64) load {
		return load{pages: uniform.pages, transaction: func(s *server) { lookup(s, from+width*s.random.Float64()) }}
	}
	for name, c := range map[string]struct {
		want  Doubt
		watch func(*server, *Evidence)
	}{
		"a few seconds": {TooShort, func(s *server, e *Evidence) { s.watch(e, 5, smallPool) }},
		"a slow load":   {TooShort, func(s *server, e *Evidence) { s.watch(e, 12, 100) }},
		"no load":       {Idle, func(s *server, e *Evidence) { s.watch(e, 30, 0) }},
		"a load that stops": {Changing, func(s *server, e *Evidence) {
			s.watch(e, 15, smallPool/2)
			s.watch(e, 15, 0)
		}},
		"a load that comes to fit": {Changing, func(s *server, e *Evidence) {
			s.watch(e, 15, smallPool/2)
			s.load = within(0, 0.2)
			s.watch(e, 15, smallPool/2)
		}},
		"a load that moves to other pages at the same hit ratio": {Changing, func(s *server, e *Evidence) {
			s.load = within(0, 0.5)
			s.run(20 * smallPool)
			s.watch(e, 30, smallPool/2)
			s.load = within(0.5, 0.5)
			s.watch(e, 30, smallPool/2)
		}},
		"a pool that turns over between polls": {Thrashing, func(s *server, e *Evidence) { s.watch(e, 12, 8*smallPool) }},
		"a restart near the end": {TooShort, func(s *server, e *Evidence) {
			s.watch(e, 30, smallPool/2)
			s.started = s.now
			s.watch(e, 3, smallPool/2)
		}},
	} {
		s := newServer(t, uniform, smallPool)
		s.run(20 * smallPool)
		var evidence Evidence
		c.watch(s, &evidence)
		if a := s.advise(&evidence); a.Refusal == nil || a.Refusal.Doubt != c.want || len(a.Sizes) != 0 {
			t.Errorf("%s gave the refusal %+v, want %s", name, a.Refusal, c.want)
		}
	}
}

// The hand never moves, so the polls cannot tell an even load from a skewed one. The range must hold both.
func TestAPoolThatHoldsEverythingGetsAWideRange(t *testing.T) {
	pages := []int64{smallPool * 3 / 4, smallPool / 8}
	for name, row := range map[string]func(s *server) float64{
		"even":   func(s *server) float64 { return s.random.Float64() },
		"skewed": func(s *server) float64 { return s.random.Float64() * s.random.Float64() * s.random.Float64() },
	} {
		l := load{name, pages, func(s *server) { lookup(s, row(s)) }}
		s := newServer(t, l, smallPool)
		s.run(200 * smallPool)
		var evidence Evidence
		s.watch(&evidence, 30, 4*smallPool)
		a := s.advise(&evidence)
		half, truth := sizeAt(t, a, 0.5), hitRatioAt(t, l, smallPool/2)
		if truth < half.Low || truth > half.High || sizeAt(t, a, 2).HitRatio < 0.999 {
			t.Errorf("%s: the truth at half is %.3f, and the advice is %+v", name, truth, a.Sizes)
		}
	}
}

func TestAScanThatThePollsHardlySeeHeadsTheRelations(t *testing.T) {
	s := newServer(t, loadsFor(smallPool)[4], smallPool)
	s.run(20 * smallPool)
	before := s.byRelation[0]
	var evidence Evidence
	s.watch(&evidence, 10, smallPool)
	evidence.Add(s.poll())
	first, want := s.advise(&evidence).Relations[0], s.byRelation[0].Minus(before)
	if first.Name != "a" || first.Reads != want.Reads || first.Hits != want.Hits || first.Cached <= 0 || first.Turnover < 1 {
		t.Errorf("%+v, want the counts %+v", first, want)
	}
}

func TestMemoryDoesNotFollowTheLengthOfTheWatch(t *testing.T) {
	s := newServer(t, loadsFor(smallPool)[0], smallPool)
	// The same few polls over and over fill the evidence sooner than the engine could.
	var polls []Poll
	for range 8 {
		s.run(smallPool)
		polls = append(polls, s.poll())
	}
	var evidence Evidence
	heapAfter := func(count int) uint64 {
		for i := range count {
			p := polls[i%len(polls)]
			s.now = s.now.Add(time.Second)
			p.At, p.Counters.At = s.now, s.now
			evidence.Add(p)
		}
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return memory.HeapAlloc
	}
	early, late := heapAfter(2500), heapAfter(2500)
	if late > early+early/10 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	runtime.KeepAlive(&evidence)
}
