package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/live"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
)

// auditor is a Storage that keeps a version for each page, on disk and in each
// buffer. The fields that the pool's own locks should guard are plain, so the
// race detector checks those locks too.
type auditor struct {
	pool     *engine.Pool
	buffers  []contents
	disk     []int64 // by block
	latest   []atomic.Int64
	location []engine.Buffer // where each page was last read into

	mu     sync.Mutex
	faults []error
}

type contents struct {
	page    engine.Page
	version int64
}

func (a *auditor) fault(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults = append(a.faults, fmt.Errorf(format, args...))
}

func (a *auditor) Read(buf engine.Buffer, page engine.Page) error {
	if a.disk[page] != a.latest[page].Load() {
		a.fault("a dirty page was lost: page %d is read at version %d, after version %d", page, a.disk[page], a.latest[page].Load())
	}
	a.buffers[buf], a.location[page] = contents{page, a.disk[page]}, buf
	return nil
}

func (a *auditor) Modify(buf engine.Buffer, page engine.Page) {
	a.buffers[buf].version = a.latest[page].Add(1)
}

func (a *auditor) Write(buf engine.Buffer, page engine.Page) error {
	a.disk[page] = a.buffers[buf].version
	return nil
}

func (*auditor) FlushWAL() error { return nil }

// visit runs at the end of each pin.
func (a *auditor) visit(buf engine.Buffer, page engine.Page) {
	if h := a.pool.Header(buf); h.Page != page || !h.State.Valid() || a.buffers[buf].page != page {
		a.fault("a pinned page was evicted: page %d from buffer %d", page, buf)
	} else if a.location[page] != buf {
		a.fault("a page is in two buffers: page %d in %d and %d", page, buf, a.location[page])
	}
}

// verdict checks the pool at rest.
func (a *auditor) verdict() error {
	saved := append([]int64(nil), a.disk...)
	for buf, c := range a.buffers {
		if a.pool.State(engine.Buffer(buf)).Dirty() {
			saved[c.page] = c.version
		}
	}
	for page, version := range saved {
		if version != a.latest[page].Load() {
			a.fault("a dirty page was lost: page %d ends at version %d of %d", page, version, a.latest[page].Load())
		}
	}
	return errors.Join(append(a.faults[:min(len(a.faults), 3)], a.pool.Verify())...)
}

// mixed reads and writes random pages, with and without rings.
type mixed struct {
	random *rand.Rand
	pages  int
	next   [1]workload.Access
}

func (*mixed) Active(int64) (bool, int64) { return true, workload.Forever }

func (m *mixed) Next(int64) []workload.Access {
	m.next[0] = workload.Access{
		Request: engine.Request{Page: engine.Page(m.random.IntN(m.pages)), Strategy: engine.Strategy(max(m.random.IntN(8)-4, 0))},
		Does:    []workload.Actions{0, 0, workload.Write, workload.Write | workload.Commit}[m.random.IntN(4)],
	}
	return m.next[:]
}

func audited(t *testing.T, policy *engine.Policy, seed uint64, buffers, backends int) (*auditor, []*workload.Client) {
	pages := 2 * buffers
	a := &auditor{
		buffers: make([]contents, buffers), disk: make([]int64, pages),
		latest: make([]atomic.Int64, pages), location: make([]engine.Buffer, pages),
	}
	var err error
	a.pool, err = engine.New(engine.Config{
		Buffers: buffers, Policy: policy, Batch: 1 + int(seed%5), Rings: engine.DefaultRings(buffers), Logged: true, Storage: a,
		BgWriter:   engine.BgWriterConfig{Delay: 20 * time.Microsecond, MaxPages: 3, Multiplier: 2},
		Checkpoint: engine.CheckpointConfig{Timeout: 100 * time.Microsecond, CompletionTarget: 0.5},
	})
	if err != nil {
		t.Fatal(err)
	}
	clients := make([]*workload.Client, backends)
	for i := range clients {
		clients[i] = &workload.Client{Source: &mixed{random: rand.New(rand.NewPCG(seed, uint64(i))), pages: pages}, Node: i % 2, Visit: a.visit}
	}
	return a, clients
}

var stalling = sim.Machine{
	Sockets: 2, Nodes: 2, OwnLine: 5, SameNode: 50, SameSocket: 50, OtherSocket: 100, Prefetch: 1,
	Row: 500, Read: 300, Write: 300, WALFlush: 300, Stall: 4 * time.Microsecond,
}

// schedule runs one seeded interleaving on a tiny pool. An engine that has been
// broken may panic or deadlock, which is a verdict too.
func schedule(t *testing.T, policy *engine.Policy, seed uint64, broken bool, total *engine.Stats) (err error) {
	const steps = 250
	a, clients := audited(t, policy, seed, []int{3, 8, 17}[seed%3], 2+int(seed%7))
	if broken {
		engine.WrapHooks(a.pool, func(hook func(engine.Step)) func(engine.Step) { return engine.BreakClaims(a.pool, hook) })
	}
	run, err := sim.New(sim.Config{Pool: a.pool, Clients: clients, Machine: stalling, Seed: seed, Steps: steps})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.Join(append(a.faults, fmt.Errorf("panic: %v", cause))...)
		}
	}()
	for turn, done := 0, false; !done; turn++ {
		if done, err = run.Advance(steps, 10); err != nil || a.faults != nil || turn == 100*steps {
			return errors.Join(append(a.faults, err, errors.New("the run did not end"))...)
		}
	}
	total.Add(run.Stats())
	return a.verdict()
}

func TestInvariantsUnderSeededSchedules(t *testing.T) {
	const seeds = 600
	for _, policy := range engine.Policies() {
		t.Run(policy.Name(), func(t *testing.T) {
			t.Parallel()
			var total engine.Stats
			for seed := range uint64(seeds) {
				if err := schedule(t, policy, seed, false, &total); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			for name, race := range map[string]engine.Counter{
				"lost claim": engine.LostClaims, "abandoned victim": engine.AbandonedVictims, "collision": engine.Collisions,
				"pool with only pins": engine.NoBufferErrors, "bgwriter write": engine.BgWriterWrites, "checkpoint write": engine.CheckpointWrites,
			} {
				if total.Count(race) == 0 {
					t.Errorf("no schedule had a %s, so the test shows too little", name)
				}
			}
		})
	}
}

func TestTheChecksCatchABrokenClaim(t *testing.T) {
	var verdicts strings.Builder
	for seed := range uint64(400) {
		fmt.Fprintln(&verdicts, schedule(t, engine.PolicyNamed("in-place"), seed, true, new(engine.Stats)))
	}
	for _, fault := range []string{"a pinned page was evicted", "pins do not balance"} {
		if !strings.Contains(verdicts.String(), fault) {
			t.Errorf("no schedule reported that %s", fault)
		}
	}
}

func TestTheChecksCatchALostWriteAndASecondCopy(t *testing.T) {
	a, _ := audited(t, engine.PolicyNamed("stock"), 0, 8, 0)
	b := a.pool.NewBackend(engine.Driver{})
	first := pin(t, b, 5)
	b.Update(first)
	engine.Unmap(a.pool, first)
	b.Unpin(pin(t, b, 5))
	a.visit(first, 5)
	b.Unpin(first)
	for _, fault := range []string{"a dirty page was lost", "a page is in two buffers", "is mapped to buffer"} {
		if err := a.verdict(); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("got %v, want %q", err, fault)
		}
	}
}

func TestInvariantsUnder64LiveBackends(t *testing.T) {
	const backends, steps = 64, 40_000
	for _, policy := range engine.Policies() {
		t.Run(policy.Name(), func(t *testing.T) {
			a, clients := audited(t, policy, 3, 96, backends)
			// With few cores, goroutines would seldom be stopped inside the pool.
			engine.WrapHooks(a.pool, func(func(engine.Step)) func(engine.Step) {
				count := 0
				return func(engine.Step) {
					if count++; count%11 == 0 {
						runtime.Gosched()
					}
				}
			})
			run, err := live.New(live.Config{Pool: a.pool, Clients: clients})
			if err != nil {
				t.Fatal(err)
			}
			done := make(chan error)
			go func() { done <- run.RunUntil(steps) }()
			var activity live.Activity
			for watching := true; watching; {
				select {
				case err = <-done:
					watching = false
				case <-time.After(time.Millisecond):
				}
				run.Observe(&activity)
			}
			total := activity.Stats.Total()
			if err := errors.Join(err, a.verdict()); err != nil || total.Hits+total.Misses() != steps {
				t.Errorf("%d accesses: %v", total.Hits+total.Misses(), err)
			}
		})
	}
}
