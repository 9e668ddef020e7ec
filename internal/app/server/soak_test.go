//go:build !js

package server

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/stream"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/testenv"
)

func heapInUse() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // which also empties the pools
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestALiveRunSurvivesViewersComingAndGoing(t *testing.T) {
	r, random := start(t, runner.Live, endless, loopback), rand.New(rand.NewPCG(1, 1))
	owner := connect(t, r.server.URL, r.gate.control)
	relay := testenv.NewRelay(t, r.server.Listener.Addr().String())
	orders := []frame.Command{
		{Do: frame.SetPolicy, Name: "ghost"}, {Do: frame.SetPolicy, Name: "cooling"}, {Do: frame.SetPolicy, Name: "partitioned"},
		{Do: frame.Intervene, Name: "scan"}, {Do: frame.Intervene, Name: "backends", N: 2}, {Do: frame.Set, Name: "buffers", Text: "1024"},
	}
	round := func() {
		var crowd []*stream.Client
		for range 1 + random.IntN(8) {
			address, _ := stream.ParseAddress("http://" + relay.Address + "/")
			crowd = append(crowd, stream.Connect(address, func() {}))
		}
		owner.Send(orders[random.IntN(len(orders))])
		for _, c := range crowd[:random.IntN(len(crowd))] { // the rest never look
			c.Send(frame.Command{Do: frame.SelectBuffer, N: random.Int64N(3000)})
			await(t, c, "a run", running)
		}
		if random.IntN(2) == 0 {
			relay.Cut()
			relay.Mend()
		}
		for _, c := range crowd {
			c.Close()
		}
	}
	// At rest every miss has evicted a page, reused a ring's, or filled an empty buffer.
	settle := func() (goroutines int, heap int64) {
		owner.Send(frame.Command{Do: frame.OpenScenario, Name: "zipf"})
		owner.Send(frame.Command{Do: frame.Set, Name: "backends", Text: "1"})
		owner.Send(frame.Command{Do: frame.Set, Name: "warmup", Text: "0"})
		owner.Send(frame.Command{Do: frame.Set, Name: "buffers", Text: "512"})
		owner.Send(frame.Command{Do: frame.Finish})
		f := await(t, owner, "the end, alone", func(f *frame.Frame) bool {
			return f.Finished && f.Busy == nil && f.Panes[0].Size == 512 && f.Remote.Viewers == 1
		})
		total := func(i int) int {
			n, _ := strconv.Atoi(strings.ReplaceAll(f.Panes[0].Totals[i].Value, ",", "")) // 0 fails below
			return n
		}
		if total(1) != total(2)+512 || f.Step != f.Steps {
			t.Errorf("at step %d of %d: %v", f.Step, f.Steps, f.Panes[0].Totals)
		}
		return runtime.NumGoroutine(), heapInUse()
	}
	await(t, owner, "a run", running)
	round()
	goroutines, heap := settle()
	owner.Send(frame.Command{Do: frame.Set, Name: "accesses", Text: "1e12"})
	owner.Send(frame.Command{Do: frame.Play})
	for range 15 * testenv.Soak(t) {
		round()
	}
	_, grown := settle()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > goroutines; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines, from %d", runtime.NumGoroutine(), goroutines)
		}
	}
	t.Logf("the heap went from %d kB to %d", heap>>10, grown>>10)
	if heapInUse() > heap+4<<20 {
		t.Error("it leaks")
	}
}
