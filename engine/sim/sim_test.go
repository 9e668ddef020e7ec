package sim_test

import (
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
	const steps = 400
	nodes, before := []int{0, 1, 2, 3, 0, 2}, runtime.NumGoroutine()
	straight := start(t, twoSockets, nodes, steps, nil)
	if err := straight.RunUntil(steps); err != nil {
		t.Fatal(err)
	}
	straight.Close()
	rapid.Check(t, func(t *rapid.T) {
		run, abandoned := start(t, twoSockets, nodes, steps, nil), start(t, twoSockets, nodes, steps, nil)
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
