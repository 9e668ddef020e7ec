// Package sim runs the engine in model time, on a model of a NUMA machine.
//
// Each backend, the bgwriter and the checkpointer is a coroutine with a clock of
// its own. Every step on shared memory is charged to that clock, and the actor
// with the earliest clock always goes next. So hundreds of backends race in one
// thread, a run can stop between any two steps, and the same inputs give the
// same run on every platform, wherever it is paused. All times are modelled.
package sim

import (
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
	Clients []workload.Client
	Machine Machine
	Seed    uint64 // for the variation in work times
	Steps   int64  // the number of accesses in the whole run
}

// Run is a simulation. It is not safe for concurrent use, and its methods must
// not be called from a goroutine locked to a thread unless New was too.
type Run struct {
	machine Machine
	lines   []line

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

	elapsed, handBusy time.Duration

	backends []*engine.Backend
	bgwriter *engine.BgWriter
	counters []*engine.Stats
}

// Footprint is the memory that a run adds to its pool's, in bytes.
func Footprint(buffers int) int64 { return int64(buffers) * int64(unsafe.Sizeof(line{})) }

// New sets a run up at step 0. Close it to free its coroutines.
func New(c Config) (*Run, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	r := &Run{
		machine:   c.Machine,
		lines:     make([]line, firstDescriptor+c.Pool.Size()),
		actors:    []*actor{nobody: nil},
		steps:     c.Steps,
		nextPhase: workload.Forever,
		draining:  c.Steps == 0,
	}
	distances := make([][MaxNodes]time.Duration, c.Machine.Nodes)
	for node := range distances {
		distances[node] = c.Machine.distancesTo(node)
	}
	add := func(node int) *actor {
		id := len(r.actors)
		a := &actor{run: r, id: actorID(id), node: uint8(node), distances: &distances[node]}
		a.random = rng.New(rng.Derive(c.Seed, -1, id))
		r.actors = append(r.actors, a)
		return a
	}

	for _, client := range c.Clients {
		a := add(client.Node)
		b := c.Pool.NewBackend(a.driver())
		r.backends, r.counters = append(r.backends, b), append(r.counters, b.Stats())
		// Clients do not all connect in the same nanosecond.
		a.start(time.Duration(a.random.Below(int64(c.Machine.Statement)+1)), func() error { return a.serve(b, &client) })
	}
	settings := c.Pool.Config()
	if settings.BgWriter.MaxPages > 0 {
		a := add(0)
		r.bgwriter = c.Pool.NewBgWriter(a.driver())
		r.counters = append(r.counters, r.bgwriter.Stats())
		a.start(0, func() error { return a.writeAhead(r.bgwriter, settings.BgWriter.Delay) })
	}
	if settings.Checkpoint.Timeout > 0 {
		a := add(0)
		checkpointer := c.Pool.NewCheckpointer(a.driver())
		r.counters = append(r.counters, checkpointer.Stats())
		a.start(settings.Checkpoint.Timeout, func() error { return a.checkpoint(checkpointer) })
	}
	r.handOver()
	return r, nil
}

func (c *Config) validate() error {
	if c.Pool == nil || len(c.Clients) < 1 || len(c.Clients) > MaxBackends || c.Steps < 0 {
		return fmt.Errorf("sim: a run needs a Pool, 1 to %d Clients and Steps of 0 or more", MaxBackends)
	}
	if err := c.Machine.validate(); err != nil {
		return err
	}
	for i, client := range c.Clients {
		if client.Node < 0 || client.Node >= c.Machine.Nodes {
			return fmt.Errorf("sim: client %d is on node %d, but the machine has %d", i, client.Node, c.Machine.Nodes)
		}
	}
	return nil
}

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

// Step is the number of accesses completed.
func (r *Run) Step() int64 { return r.step }

// Elapsed is the model time at which the latest access completed.
func (r *Run) Elapsed() time.Duration { return r.elapsed }

// HandBusy is the model time that the hand's cache line has spent serving writes.
func (r *Run) HandBusy() time.Duration { return r.handBusy }

// Observe fills a, reusing its memory.
func (r *Run) Observe(a *engine.Activity) {
	a.Stats = engine.Stats{}
	for _, s := range r.counters {
		a.Stats.Add(s)
	}
	if len(a.Backends) != len(r.backends) {
		a.Backends = make([]engine.BackendView, len(r.backends))
	}
	for i, b := range r.backends {
		b.View(&a.Backends[i])
	}
	a.BgWriter = engine.BgWriterView{}
	if r.bgwriter != nil {
		a.BgWriter = r.bgwriter.View()
	}
}

// ResetStats zeroes every actor's counters, as at the end of a warm-up.
func (r *Run) ResetStats() {
	for _, s := range r.counters {
		*s = engine.Stats{}
	}
}

// Close ends the actors where they stand. The run cannot go on afterwards.
func (r *Run) Close() {
	for _, a := range r.actors[1:] {
		a.stop()
	}
	r.err = errClosed
}
