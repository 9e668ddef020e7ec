package runner

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

// threads pins a live run's backends. Those that share a CPU take turns on one
// thread, except under direct I/O, where each needs its own for reads to overlap.
type threads struct {
	setup *Setup
	seats *numa.Seats
	cpus  []numa.CPU // of each thread
	nodes []int      // the kernel's, of each backend

	mu       sync.Mutex
	found    map[int]numa.CPU // the threads that the kernel has confirmed
	doubt    error
	cache    report.Cache
	uncached bool // a thread could not count
}

// newThreads fails if the system will not pin.
func newThreads(s *Setup) (*threads, error) {
	v, homes := &s.Settings, s.host.used(&s.Settings)
	if v.LivePin == settings.PinToNode {
		homes = slices.DeleteFunc(s.host.Homes(), func(n numa.Node) bool { return n.ID != v.LiveNode.Value })
	}
	tried := make(chan error)
	go func() {
		release, err := numa.Pin(homes[0].CPUs[0])
		if err == nil {
			release()
		}
		tried <- err
	}()
	if err := <-tried; err != nil {
		return nil, err
	}
	seats := numa.NewSeats(homes, numa.Pinning(v.LivePin), s.host.Quota)
	return &threads{setup: s, seats: seats, found: map[int]numa.CPU{}, uncached: s.options.Watched}, nil
}

// Assign implements live.Threads.
func (t *threads) Assign(c *workload.Client) int {
	s := t.setup
	cpu, _ := t.seats.Next(c.Node)
	if homes := s.host.Homes(); s.Settings.LivePin != settings.PinSpread && len(homes) > 1 {
		c.Node = slices.IndexFunc(homes, func(n numa.Node) bool { return n.ID == cpu.Node }) % s.Settings.Nodes.Value
	}
	t.nodes = append(t.nodes, cpu.Node)
	thread := slices.Index(t.cpus, cpu)
	if thread < 0 || s.Settings.LivePages == settings.PagesInDirectFile {
		thread, t.cpus = len(t.cpus), append(t.cpus, cpu)
	}
	return thread
}

// makeRoom has Go let every thread run, and leave the kernel to share out the
// CPUs. The spare places are for the background processes and a viewer.
func (t *threads) makeRoom() {
	const spare = 2
	if len(t.cpus)+spare > runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(len(t.cpus) + spare)
	}
}

// Enter implements live.Threads.
func (t *threads) Enter(thread int) (leave func()) {
	release, err := numa.Pin(t.cpus[thread])
	t.mu.Lock()
	if err != nil {
		t.doubt, t.uncached = err, true
		t.mu.Unlock()
		return func() {}
	}
	t.found[thread] = t.cpus[thread]
	uncached := t.uncached
	t.mu.Unlock()
	if uncached {
		return release
	}
	stop, err := numa.CountCache()
	return func() {
		var references, misses int64
		if err == nil {
			references, misses = stop()
		}
		release()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.cache.References += references
		t.cache.Misses += misses
		t.uncached = t.uncached || err != nil
	}
}

func (t *threads) resetCache() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cache = report.Cache{}
}

// describe adds what the kernel has confirmed so far.
func (t *threads) describe(p *report.Placement) (cache *report.Cache, doubt error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	byNode := map[int][]int{}
	for _, cpu := range t.found {
		byNode[cpu.Node] = append(byNode[cpu.Node], cpu.ID)
	}
	p.Pinned, p.Threads, p.CPUs = t.doubt == nil, len(t.cpus), map[string]string{}
	for node, cpus := range byNode {
		p.CPUs[fmt.Sprint(node)] = numa.FormatList(cpus)
	}
	if !t.uncached && t.cache.References > 0 {
		cache = new(t.cache)
	}
	return cache, t.doubt
}
