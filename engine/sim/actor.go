package sim

import (
	"errors"
	"iter"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/internal/rng"
)

// actorID indexes Run.actors, from 1.
type actorID uint16

const nobody actorID = 0

// actor is a coroutine with a model clock.
type actor struct {
	run  *Run
	now  time.Duration
	id   actorID
	node uint8

	walking        bool // it has just moved from one descriptor to the next
	lastDescriptor int32

	blocked    engine.Op // what it is parked for
	nextWaiter actorID

	cores     *cores // nil if it has a core of its own
	nextReady *actor
	sliceEnds time.Duration
	begun     bool // in a scripted run, it has announced a step

	suspend func(struct{}) bool
	resume  func() (struct{}, bool)
	stop    func()

	status    *Status    // of the process that it is playing
	spent     *TimeSplit // where its time is counted
	random    rng.Source
	distances *[MaxNodes]time.Duration
}

// errClosed unwinds the stack of an actor whose run has been closed.
var errClosed = errors.New("sim: the run is closed")

func (a *actor) driver() engine.Driver {
	if a.run.script != nil {
		return engine.Driver{Hook: a.scriptedHook, Wait: a.wait, Stats: &a.run.stats}
	}
	return engine.Driver{Hook: a.hook, Wait: a.wait, Stats: &a.run.stats}
}

// become makes the actor play a process. Only a run in turns changes it later.
func (a *actor) become(s *Status) {
	a.status, a.node, a.distances = s, uint8(s.Node), &a.run.distances[s.Node]
	a.spent = &a.run.meters.backends
	if s.Process < 0 {
		a.spent = &a.run.meters.background
	}
}

// start makes body the actor's life, to begin at the given time.
func (a *actor) start(at time.Duration, body func() error) {
	a.resume, a.stop = iter.Pull(func(suspend func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != errClosed { //nolint:errorlint // a panic value, never wrapped
				panic(cause)
			}
		}()
		a.suspend = suspend
		a.takeCore()
		a.run.err = body()
		a.status.Doing = Idle
		a.leaveCore()
		a.run.handOver()
	})
	a.run.schedule(a, at)
}

// spend passes time outside shared memory.
func (a *actor) spend(d time.Duration, doing Doing, activity Activity) {
	r := a.run
	a.now += d
	a.spent[activity] += d
	a.walking, a.lastDescriptor = false, 0
	r.fuel--
	if a.now > r.horizon || r.fuel <= 0 {
		a.status.Doing, a.status.Activity = doing, activity
		a.yield()
	}
}

// sleep passes the time between a background process's pieces of work.
func (a *actor) sleep(d time.Duration) { a.spend(d, Idle, OnWork) }

// yield gives way to an earlier actor, or to the caller of Advance.
func (a *actor) yield() {
	r := a.run
	if a.now > r.horizon {
		r.current = r.actors[r.queue.swap(turn{a.now, a.id})]
		r.horizon = r.queue.earliest()
	}
	a.pause()
}

// park stops the actor until another schedules it. Unless it is Idle, that time counts as the given activity.
func (a *actor) park(doing Doing, activity Activity) {
	a.status.Doing, a.status.Activity = doing, activity
	parkedAt := a.now
	a.leaveCore()
	a.run.handOver()
	a.pause()
	if doing != Idle {
		a.spent[activity] += a.now - parkedAt
	}
	a.takeCore()
}

func (a *actor) pause() {
	if !a.suspend(struct{}{}) {
		panic(errClosed)
	}
}

func (r *Run) schedule(a *actor, at time.Duration) {
	a.now = at
	r.queue.push(turn{at, a.id})
	r.horizon = r.queue.earliest()
}

// handOver makes the earliest queued actor current, and drops the present one.
func (r *Run) handOver() {
	r.current = nil
	if r.script != nil {
		r.fuel-- // so that a caller who goes step by step sees the next one alone
		r.choose(nil)
	} else if len(r.queue) > 0 {
		r.current = r.actors[r.queue.pop()]
		r.horizon = r.queue.earliest()
	}
}
