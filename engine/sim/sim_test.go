package sim_test

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var twoSockets = sim.Machine{
	Sockets: 2, Nodes: 4, OwnLine: 1, SameNode: 10, SameSocket: 100, OtherSocket: 1000, Prefetch: 1, Statement: 2 * time.Microsecond,
}

func start(t rapid.TB, m sim.Machine, nodes []int, steps int64, visit func(engine.Buffer, engine.Page)) *sim.Run {
	pool, err := engine.New(engine.Config{Buffers: 32, Policy: engine.PolicyNamed("stock"), BgWriter: engine.DefaultBgWriter()})
	if err != nil {
		t.Fatal(err)
	}
	clients, err := workload.Plan{Data: workload.GeometryOfSize(100, 0), Nodes: m.Nodes, Groups: []workload.Group{
		{Backends: len(nodes), Nodes: nodes, Phases: []workload.Phase{{Workload: workload.TPCB, Until: workload.Forever}}},
	}}.Clients()
	if err != nil {
		t.Fatal(err)
	}
	clients[0].Visit = visit
	run, err := sim.New(sim.Config{Pool: pool, Clients: clients, Machine: m, Steps: steps})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestPausingChangesNothingAndClosingLeavesNoGoroutine(t *testing.T) {
	crowded := twoSockets
	crowded.Cores, crowded.Slice, crowded.Switch, crowded.Depth, crowded.Read = 4, 3*time.Microsecond, 200, 1, time.Microsecond
	pausing(t, twoSockets)
	pausing(t, crowded)
}

func TestCoresAndStorageBoundThroughput(t *testing.T) {
	took := func(edit func(*sim.Machine)) (elapsed float64, io engine.IO) {
		m := twoSockets
		m.Statement = time.Millisecond
		edit(&m)
		run := start(t, m, make([]int, 8), 20000, nil)
		defer run.Close()
		if err := run.RunUntil(20000); err != nil {
			t.Fatal(err)
		}
		return run.Elapsed().Seconds(), run.Stats().Total()
	}
	free, _ := took(func(*sim.Machine) {})
	shared, _ := took(func(m *sim.Machine) { m.Cores, m.Slice = 2*m.Nodes, 3*time.Millisecond })
	queued, io := took(func(m *sim.Machine) { m.Depth, m.Read, m.Write = 2, time.Second, 0 })
	if math.Abs(shared/free-4) > 0.1 || math.Abs(queued/float64(io.Reads)-0.5) > 0.05 {
		t.Errorf("8 backends take %v times as long on 2 cores, and %v s for each read of 1 s, 2 at a time",
			shared/free, queued/float64(io.Reads))
	}
}

func pausing(t *testing.T, m sim.Machine) {
	const steps = 400
	nodes, before := []int{0, 1, 2, 3, 0, 2}, runtime.NumGoroutine()
	straight := start(t, m, nodes, steps, nil)
	if err := straight.RunUntil(steps); err != nil {
		t.Fatal(err)
	}
	straight.Close()
	rapid.Check(t, func(t *rapid.T) {
		run, abandoned := start(t, m, nodes, steps, nil), start(t, m, nodes, steps, nil)
		defer run.Close()
		defer abandoned.Close()
		for _, limit := range rapid.SliceOf(rapid.Int64Range(1, 300)).Draw(t, "limits") {
			_, _ = run.Advance(run.Step()+limit%7, limit) // RunUntil reports any error again
			_, _ = abandoned.Advance(steps, limit)
		}
		if err := run.RunUntil(steps); err != nil || run.Elapsed() != straight.Elapsed() || *run.Stats() != *straight.Stats() {
			t.Fatalf("%v: it took %v, and straight through %v", err, run.Elapsed(), straight.Elapsed())
		}
	})
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines are left", after-before)
	}
}

func TestLinesCostByDistance(t *testing.T) {
	var last time.Duration
	for _, nodes := range [][]int{{0, 0}, {0, 1}, {0, 2}} {
		run := start(t, twoSockets, nodes, 2000, nil)
		if err := run.RunUntil(2000); err != nil || run.Elapsed() <= last {
			t.Errorf("backends on nodes %v took %v, and nearer ones %v (%v)", nodes, run.Elapsed(), last, err)
		}
		last = run.Elapsed()
		run.Close()
	}
}

func TestAPanicInAnActorReachesTheCaller(t *testing.T) {
	run := start(t, twoSockets, []int{0, 1, 2}, 100, func(engine.Buffer, engine.Page) { panic("planted") })
	defer run.Close()
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "planted") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_ = run.RunUntil(100)
}
