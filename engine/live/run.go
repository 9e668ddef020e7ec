// Package live runs the engine at full speed: backends, the bgwriter and the
// checkpointer are goroutines, and no hook is set. All times are measured, and
// no two runs are alike.
package live

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// Config describes a run.
type Config struct {
	Pool    *engine.Pool
	Clients []*workload.Client

	// Work is the time for which a backend stays busy outside the pool in each transaction.
	Work time.Duration
	// Threads, if set, places the backends. Without it each is a goroutine, which
	// runs wherever the Go scheduler puts it.
	Threads Threads

	// Sample has each backend time the steps of a few of its accesses, for [Run.Sampled].
	Sample bool
}

// Threads ties backends to the threads of the operating system.
type Threads interface {
	// Assign numbers the thread of a new backend, and may change the client's
	// Node. Backends with one number take turns there, of about 200 µs.
	Assign(*workload.Client) (thread int)
	// Enter is called by the goroutine that is about to be that thread, which
	// calls leave when it stops.
	Enter(thread int) (leave func())
}

// Run is a set of actors on a pool. They work only inside [Run.RunUntil].
// Meanwhile one other goroutine may call Step, Elapsed, Observe and Interrupt.
type Run struct {
	pool         *engine.Pool
	backends     []*backend
	bgwriter     *bgwriter     // nil if it is turned off
	checkpointer *checkpointer // nil if checkpoints are turned off
	reporters    []*reporter
	threads      Threads
	work         time.Duration
	untimed      int // transactions between two that are timed
	chunk        int64
	rotation     int
	stalled      bool
	sampled      bool
	refused      error // why Add did not take a client

	clock       clock
	interrupted atomic.Bool
	failure     atomic.Pointer[error]

	_         [linePair]byte
	handed    atomic.Int64 // accesses handed out to workers
	completed atomic.Int64 // those that they have reported as made
	goal      atomic.Int64 // the step that RunUntil is working towards, or 0 at rest
	_         [linePair]byte

	// running says whether actors own their counters. No actor takes the mutex.
	mu      sync.Mutex
	running bool
}

// A backend makes accesses in chunks, so that the clock costs nothing. A chunk is
// small beside the pool, or the bgwriter would be late.
const (
	firstChunk      = 16
	maxChunk        = 2048
	buffersPerChunk = 32
)

// New sets a run up at step 0.
func New(c Config) (*Run, error) {
	if c.Pool == nil || c.Pool.Size() == 0 || len(c.Clients) == 0 {
		return nil, errors.New("live: a run needs a Pool from engine.New and at least one of Clients")
	}
	r := &Run{pool: c.Pool, threads: c.Threads, work: c.Work, sampled: c.Sample}
	r.chunk = int64(min(max(c.Pool.Size()/buffersPerChunk, 1), maxChunk))
	if c.Work <= 0 && c.Pool.Config().Storage == nil {
		r.untimed = 60 // reading the clock would take a good part of so short a transaction
	}
	for _, client := range c.Clients {
		if err := client.Check(); err != nil {
			return nil, err
		}
		r.Add(client)
	}
	settings := c.Pool.Config()
	if settings.BgWriter.MaxPages > 0 {
		r.bgwriter = newBgWriter(c.Pool.NewBgWriter(r.driver()), settings.BgWriter.Delay, &r.clock)
		r.reporters = append(r.reporters, &r.bgwriter.reporter)
	}
	if settings.Checkpoint.Timeout > 0 {
		r.checkpointer = newCheckpointer(c.Pool.NewCheckpointer(engine.Driver{Wait: backOff}), settings.Checkpoint.Timeout)
		r.reporters = append(r.reporters, &r.checkpointer.reporter)
	}
	return r, nil
}

// pinPatience is how often a DROP looks at one pin before its turn ends, so that an interrupt is seen.
const pinPatience = 1000

func (r *Run) driver() engine.Driver {
	if r.threads != nil {
		return engine.Driver{Wait: backOffInPlace, PinPatience: pinPatience}
	}
	return engine.Driver{Wait: backOff, PinPatience: pinPatience}
}

// Add gives the run one more backend. Call it between calls of RunUntil.
// If the client cannot be run, every later RunUntil fails with the reason.
func (r *Run) Add(client *workload.Client) {
	if err := client.Check(); err != nil {
		r.refused = err
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	thread := len(r.backends)
	if r.threads != nil {
		thread = r.threads.Assign(client)
	}
	driver := r.driver()
	driver.Node = client.Node
	b := newBackend(r.pool.NewBackend(driver), client, thread)
	if r.sampled {
		b.sampler = new(sampler)
	}
	r.backends, r.reporters = append(r.backends, b), append(r.reporters, &b.reporter)
}

// Stall stops the bgwriter, or lets it go on. Call it between calls of RunUntil.
func (r *Run) Stall(stalled bool) { r.stalled = stalled }

const spareStretches = 64

// RunUntil runs until so many accesses are complete, or until Interrupt is
// called. The pool is at rest when it returns.
//
// A backend that finds every buffer pinned tries again. If the pins are ones that
// clients keep, so that no backend can go on, the error wraps
// [engine.ErrNoUnpinnedBuffers], and the run can go on once some are released.
func (r *Run) RunUntil(step int64) error {
	if r.refused != nil {
		return r.refused
	}
	if step > r.completed.Load() {
		r.goal.Store(step)
		defer r.goal.Store(0)
	}
	r.setRunning(true)
	defer r.setRunning(false)
	defer r.interrupted.Store(false)

	fruitless := 0 // stretches in a row that have made no access
	for from := r.completed.Load(); from < step && !r.stopping(); from = r.completed.Load() {
		active, until := r.activeAt(from)
		if len(active) == 0 {
			return fmt.Errorf("live: no backend can run at step %d; give some group a phase there", from)
		}
		// By then each backend has had a turn, and so has a background write that held a buffer.
		if fruitless > len(r.backends)+spareStretches {
			return fmt.Errorf("live: at step %d every backend waits for pins that clients keep; keep fewer, or use more buffers: %w",
				from, engine.ErrNoUnpinnedBuffers)
		}
		r.runStretch(active, from, min(step, until))
		fruitless++
		if r.completed.Load() > from {
			fruitless = 0
		}
	}
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// activeAt lists the backends that work from a step on, and when that may change.
func (r *Run) activeAt(step int64) (active []*backend, until int64) {
	until = workload.Forever
	for _, b := range r.backends {
		works, changes := b.client.Active(step)
		until = min(until, changes)
		if works {
			active = append(active, b)
		} else {
			b.engine.ReleaseRings()
		}
	}
	return active, until
}

// runStretch runs a stretch in which no phase begins or ends.
func (r *Run) runStretch(active []*backend, from, until int64) {
	workers := r.seat(active, until-from)
	processors := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	s := stretch{
		run: r, from: from, until: until, workers: int64(len(workers)),
		chunk:  min(r.chunk, max((until-from)/int64(len(active)), 1)),
		yields: r.threads == nil && len(workers) > processors,
		lends:  len(workers) >= processors,
	}
	s.able.Store(s.workers)
	if !r.stalled {
		s.bgwriter = r.bgwriter
	}
	var backends, background sync.WaitGroup
	done := make(chan struct{})
	r.clock.start()
	if s.bgwriter != nil && !s.lends {
		background.Go(func() { r.fail(r.bgwriter.work(done)) })
	}
	if r.checkpointer != nil {
		background.Go(func() { r.fail(r.checkpointer.work(&r.clock, done)) })
	}
	for _, w := range workers {
		backends.Go(func() { r.fail(w.work(&s)) })
	}
	backends.Wait()
	r.clock.stop()
	close(done)
	background.Wait()
}

// seat groups backends by thread. They take turns to come first, so that short
// stretches reach them all.
func (r *Run) seat(active []*backend, accesses int64) (workers []*worker) {
	byThread := map[int]*worker{}
	for range min(int64(len(active)), accesses) {
		r.rotation++
		b := active[r.rotation%len(active)]
		if byThread[b.thread] == nil {
			byThread[b.thread] = new(worker)
			workers = append(workers, byThread[b.thread])
		}
		byThread[b.thread].backends = append(byThread[b.thread].backends, b)
	}
	if accesses >= int64(len(active)) {
		r.rotation++
	}
	return workers
}

func (r *Run) fail(err error) {
	if err != nil {
		r.failure.CompareAndSwap(nil, &err)
	}
}

func (r *Run) stopping() bool { return r.interrupted.Load() || r.failure.Load() != nil }

func (r *Run) setRunning(running bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if running {
		for _, rep := range r.reporters {
			rep.refresh()
		}
	}
	r.running = running
}

// Interrupt makes the present or the next call of RunUntil return soon.
func (r *Run) Interrupt() { r.interrupted.Store(true) }

// Step is the number of accesses completed. While actors run it lags a little,
// and it reaches the step that RunUntil was given only once they are at rest.
func (r *Run) Step() int64 {
	step := r.completed.Load()
	if goal := r.goal.Load(); goal > 0 && step == goal {
		return step - 1
	}
	return step
}

// Elapsed is the measured time for which backends have run.
func (r *Run) Elapsed() time.Duration { return r.clock.now() }

// Activity is what the actors keep to themselves.
type Activity struct {
	Stats    engine.Stats // summed over all of them
	Backends []engine.BackendView
	BgWriter engine.BgWriterView
	Parts    []engine.BgWriterView // the bgwriter in each part of the pool
}

// Observe fills a, reusing its memory. While actors run, it gives what each one
// reported after the previous call, and holds none of them up.
func (r *Run) Observe(a *Activity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	a.Stats = engine.Stats{}
	for _, rep := range r.reporters {
		if r.running {
			rep.collect()
		} else {
			rep.refresh()
		}
		a.Stats.Add(&rep.latest.stats)
	}
	if len(a.Backends) != len(r.backends) {
		a.Backends = make([]engine.BackendView, len(r.backends))
	}
	for i, b := range r.backends {
		ring := append(a.Backends[i].Ring[:0], b.latest.backend.Ring...)
		a.Backends[i] = b.latest.backend
		a.Backends[i].Ring = ring
	}
	a.BgWriter, a.Parts = engine.BgWriterView{}, a.Parts[:0]
	if r.bgwriter != nil {
		a.Parts = append(a.Parts, r.bgwriter.latest.bgwriter...)
		a.BgWriter = a.Parts[0]
	}
}

// Stats are one backend's counters as of the last call of Observe, and are valid until the next.
func (r *Run) Stats(backend int) *engine.Stats { return &r.backends[backend].latest.stats }

// ResetStats zeroes every actor's counters, as at the end of a warm-up. Call it
// between calls of RunUntil.
func (r *Run) ResetStats() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, rep := range r.reporters {
		*rep.stats = engine.Stats{}
	}
}
