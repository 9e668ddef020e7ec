// Package sim runs the engine in model time, on a model of a NUMA machine.
//
// Each backend, the bgwriter and the checkpointer is a coroutine with a clock of
// its own. Every step on shared memory is charged to that clock, and the actor
// with the earliest clock always goes next. So hundreds of backends race in one
// thread, a run can stop between any two steps, and the same inputs give the
// same run on every platform, wherever it is paused. All times are modelled.
package sim

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/internal/rng"
	"github.com/coolclock/coolclock/engine/workload"
)

// MaxBackends is the most clients that a run may have.
const MaxBackends = 1 << 14

// Config describes a run.
type Config struct {
	Pool    *engine.Pool
	Clients []*workload.Client
	Machine Machine
	Seed    uint64 // for the variation in work times
	Steps   int64  // the number of accesses in the whole run

	// InTurns runs the clients in the fixed order of [workload.Turns], one
	// access at a time, so nothing races and times mean nothing. The bgwriter
	// follows [engine.BgWriter.RoundDue], and there are no checkpoints.
	InTurns bool

	Script Script // optional, and not with InTurns
}

// Run is a simulation. It is not safe for concurrent use, and its methods must
// not be called from a goroutine locked to a thread unless New was too.
type Run struct {
	// Touched, if set, is told of each buffer whose descriptor is about to change.
	Touched func(engine.Buffer)

	machine   Machine
	distances [][MaxNodes]time.Duration // to each node
	lines     []line
	cores     []cores // of each node; nil if every backend has its own
	channels  queue   // when each place in the storage's queue is next free

	script    Script
	runnable  []Process
	violation error // it becomes err when the run next goes on, so that the step can be seen first

	actors  []*actor
	current *actor
	queue   queue
	horizon time.Duration // the current actor may run until then
	fuel    int64         // steps on shared memory left before Advance returns

	steps, target, begun, step int64
	draining                   bool // every access is complete; actors finish what they hold
	idle                       []idler
	nextPhase                  int64
	err                        error

	elapsed  time.Duration
	meters   meters
	handNode int
	latest   *Status

	pool                 *engine.Pool
	seed                 uint64
	backends             []*backend
	turns                *workload.Turns // nil unless the run is in turns
	bgwriter             *engine.BgWriter
	stalled              bool
	writer, checkpointer Status
	stats                engine.Stats
}

type backend struct {
	engine *engine.Backend
	client *workload.Client
	status Status
	served Served
	began  time.Duration // when its present transaction did
}

// Footprint is the memory that a run adds to its pool's, in bytes.
func Footprint(buffers int) int64 { return int64(buffers) * int64(unsafe.Sizeof(line{})) }

// New sets a run up at step 0. Close it to free its coroutines.
func New(c Config) (*Run, error) {
	if c.Pool == nil || len(c.Clients) == 0 || c.Steps < 0 {
		return nil, errors.New("sim: a run needs a Pool, at least one of Clients, and Steps of 0 or more")
	}
	if err := c.Machine.validate(); err != nil {
		return nil, err
	}
	r := &Run{
		pool: c.Pool, seed: c.Seed, machine: c.Machine, steps: c.Steps, draining: c.Steps == 0,
		lines:  make([]line, firstDescriptor+c.Pool.Size()),
		actors: []*actor{nobody: nil}, nextPhase: workload.Forever,
		writer: Status{Process: BgWriter}, checkpointer: Status{Process: Checkpointer},
	}
	for node := range c.Machine.Nodes {
		r.distances = append(r.distances, c.Machine.distancesTo(node))
	}
	r.script = c.Script
	if r.script == nil && !c.InTurns {
		r.cores = c.Machine.dealCores()
		if c.Machine.Depth > 0 {
			r.channels = make(queue, c.Machine.Depth)
		}
	}
	r.startBackground(c.InTurns)
	for _, client := range c.Clients {
		if err := r.Add(client); err != nil {
			r.Close()
			return nil, err
		}
	}
	r.handOver()
	return r, nil
}

func (r *Run) newActor(s *Status) *actor {
	id := len(r.actors)
	a := &actor{run: r, id: actorID(id), random: rng.New(rng.Derive(r.seed, -1, int(s.Process)))}
	a.become(s)
	r.actors = append(r.actors, a)
	return a
}

func (r *Run) startBackground(inTurns bool) {
	settings := r.pool.Config()
	a := r.newActor(&r.writer)
	if settings.BgWriter.MaxPages > 0 {
		r.bgwriter = r.pool.NewBgWriter(a.driver())
	}
	if r.script != nil {
		if r.bgwriter != nil {
			a.start(0, func() error { return survive(r.bgwriter.Round) })
		}
		return
	}
	if inTurns {
		r.turns = &workload.Turns{Skipped: func(i int) { r.backends[i].engine.ReleaseRings() }}
		a.start(0, a.serveInTurns)
		return
	}
	a.start(0, func() error { return a.writeAhead(r.bgwriter, settings.BgWriter.Delay) })
	if settings.Checkpoint.Timeout > 0 {
		a := r.newActor(&r.checkpointer)
		checkpointer := r.pool.NewCheckpointer(a.driver())
		a.start(settings.Checkpoint.Timeout, func() error { return a.checkpoint(checkpointer) })
	}
}

// Add starts one more backend.
func (r *Run) Add(client *workload.Client) error {
	if len(r.backends) == MaxBackends || client.Node < 0 || client.Node >= r.machine.Nodes {
		return fmt.Errorf("sim: a run may have %d clients, on nodes 0 to %d", MaxBackends, r.machine.Nodes-1)
	}
	b := &backend{client: client, status: Status{Process: Process(len(r.backends)), Node: client.Node}}
	r.backends = append(r.backends, b)
	if r.turns != nil {
		b.engine = r.actors[1].newBackend(client)
		r.turns.Clients = append(r.turns.Clients, client)
		return nil
	}
	a := r.newActor(&b.status)
	b.engine = a.newBackend(client)
	if r.cores != nil {
		a.cores = &r.cores[client.Node]
	}
	if r.script != nil {
		a.start(0, func() error { return survive(func() error { return a.serveScripted(b) }) })
		return nil
	}
	at := r.Now()
	if r.step == 0 { // clients do not all connect in the same nanosecond
		at += time.Duration(a.random.Below(int64(r.machine.Statement) + 1))
	}
	a.start(at, func() error { return a.serve(b) })
	return nil
}

func (a *actor) newBackend(client *workload.Client) *engine.Backend {
	driver := a.driver()
	driver.Node = client.Node
	return a.run.pool.NewBackend(driver)
}

// Rouse makes idle backends look for work again, as after [workload.Script.Add].
func (r *Run) Rouse() { r.startPhases(workload.Forever) }

// Stall stops the bgwriter from starting rounds, or lets it go on.
func (r *Run) Stall(stalled bool) { r.stalled = stalled }

// RunUntil runs until so many accesses are complete. At the last step of the
// run it also lets every actor finish, so that the pool is at rest.
func (r *Run) RunUntil(step int64) error {
	_, err := r.Advance(step, math.MaxInt64)
	return err
}

// Advance is RunUntil with a limit on the steps on shared memory, which bounds
// the time that it takes. It reports whether it got there.
func (r *Run) Advance(step, limit int64) (reached bool, err error) {
	r.target, r.fuel = min(step, r.steps), limit
	for !r.reached() && r.fuel > 0 && r.err == nil {
		if r.violation != nil {
			r.err = r.violation
			break
		}
		if r.current == nil {
			r.err = fmt.Errorf("sim: no backend can run at step %d; give some group a phase there", r.step)
			break
		}
		r.current.resume()
	}
	return r.reached(), r.err
}

func (r *Run) reached() bool {
	return r.step >= r.target && (r.target < r.steps || r.current == nil)
}

// Close ends the actors where they stand. The run cannot go on afterwards.
func (r *Run) Close() {
	for _, a := range r.actors[1:] {
		if a.stop != nil { // a scripted run may have no bgwriter
			a.stop()
		}
	}
	r.err = errClosed
}
