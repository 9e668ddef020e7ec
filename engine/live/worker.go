package live

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// stretch is a range of steps that a fixed set of backends shares out.
type stretch struct {
	run         *Run
	from, until int64
	chunk       int64 // the most accesses in one turn
	workers     int64
	yields      bool      // goroutines outnumber processors, and must pass them round
	bgwriter    *bgwriter // nil if it is off or stalled
	lends       bool      // the bgwriter has no processor of its own

	able      atomic.Int64 // workers that have not left and are not stuck
	abandoned atomic.Bool  // all were stuck at one moment, so the run must see whether anybody can go on
}

func (s *stretch) stopping() bool { return s.abandoned.Load() || s.run.stopping() }

// worker is a goroutine, and the backends that take turns on it.
type worker struct {
	_            [linePair]byte
	backends     []*backend
	leased       int64 // accesses that it last took from the run
	lease        int64 // those of them that it has not yet made
	blockedTurns int   // turns in a row that have ended with the backend blocked
	stuck        bool  // each of its backends has had such a turn
	chunk        int64
	_            [linePair]byte
}

// turnTime is about how long a turn lasts: enough that the clock costs nothing,
// and little enough that the bgwriter and an interrupt are seen to in time.
const turnTime = 200 * time.Microsecond

// work runs until the stretch is used up or the run stops.
func (w *worker) work(s *stretch) error {
	r := s.run
	if r.threads != nil {
		defer r.threads.Enter(w.backends[0].thread)()
	}
	for _, b := range w.backends {
		b.working = *b.client
		defer b.client.CatchUp(&b.working)
	}
	defer w.leave(s)

	w.chunk = min(s.chunk, firstChunk)
	for turn, began := 0, r.clock.now(); len(w.backends) > 0; turn++ {
		// The bgwriter's turn is looked at last thing before the accesses. If a
		// worker could be descheduled in between, each of hundreds would make its
		// chunk while a round was overdue.
		if err := s.tend(&began); err != nil || s.stopping() || !w.renew(s) {
			return err
		}
		turn %= len(w.backends)
		b, n := w.backends[turn], min(w.chunk, w.lease)
		left, err := b.takeTurn(r, n, s.from)
		w.lease -= n - left
		if err != nil {
			return err
		}
		b.publish()
		if left > 0 && b.blocked == nil { // Its source has run out.
			w.backends = slices.Delete(w.backends, turn, turn+1)
		}
		w.noteTurn(s, b.blocked != nil)
		now := r.clock.now()
		if took := now - began; took > 2*turnTime {
			w.chunk = max(w.chunk/2, 1)
		} else if took < turnTime/2 {
			w.chunk = min(w.chunk*2, s.chunk)
		}
		began = now
		if s.yields || w.stuck {
			runtime.Gosched()
			began = r.clock.now()
		}
	}
	return nil
}

// noteTurn ends the stretch if no worker is left that could drop the pins that this one waits for.
func (w *worker) noteTurn(s *stretch, blocked bool) {
	w.blockedTurns++
	if !blocked {
		w.blockedTurns = 0
	}
	stuck := blocked && w.blockedTurns >= len(w.backends)
	switch {
	case stuck && !w.stuck:
		s.able.Add(-1)
	case w.stuck && !stuck:
		s.able.Add(1)
	}
	w.stuck = stuck
	if stuck && s.able.Load() == 0 {
		s.abandoned.Store(true)
	}
}

// leave gives back the accesses that the worker has not made.
func (w *worker) leave(s *stretch) {
	s.run.completed.Add(w.leased - w.lease)
	s.run.handed.Add(-w.lease)
	if !w.stuck {
		s.able.Add(-1)
	}
}

// renew takes more accesses if the worker has none. A lease grows with the number
// of workers, so that the one cache line that they share is written no more often on
// 384 CPUs than on 2, and shrinks towards the end, so that all finish together.
func (w *worker) renew(s *stretch) bool {
	for w.lease == 0 {
		s.run.completed.Add(w.leased)
		w.leased = 0
		handed := s.run.handed.Load()
		left := s.until - handed
		if left == 0 {
			return false
		}
		n := min(w.chunk*s.workers*2, left/(4*s.workers))
		n = min(max(n, w.chunk), left)
		if s.run.handed.CompareAndSwap(handed, handed+n) {
			w.leased, w.lease = n, n
		}
	}
	return true
}

// tend runs a round that is due, if the bgwriter borrows the workers' processors.
//
// With a scaled-down delay, the worker also waits while a round is more than two
// delays late. One time slice lost to another process would otherwise be hundreds
// of rounds, which no real server's bgwriter misses.
func (s *stretch) tend(now *time.Duration) error {
	w := s.bgwriter
	for w != nil && !s.stopping() {
		late := *now - time.Duration(w.due.Load())
		switch {
		case late < 0:
			return nil
		case s.lends && !w.borrowing.Load() && w.borrowing.CompareAndSwap(false, true):
			err := w.turn()
			w.borrowing.Store(false)
			*now = s.run.clock.now()
			return err
		case w.delay >= shortestRealDelay || late <= 2*w.delay:
			return nil
		case s.run.threads == nil:
			runtime.Gosched()
		case late > time.Millisecond: // whoever has the round may need this CPU
			time.Sleep(nap)
		}
		*now = s.run.clock.now()
	}
	return nil
}
