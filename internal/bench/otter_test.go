package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/live"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/host/numa"
)

var buffersFlag = flag.Int("buffers", 131072, "the size of the pools")

var cpuFlag = flag.Bool("cputime", false, "compare with otter and simplelru by processor time, for a busy machine")

func chosenClock() func(func()) time.Duration {
	if *cpuFlag {
		return cpuTime
	}
	return timed
}

const (
	keysPerThread = 1 << 20
	repeats       = 5
)

// distribution makes a source of page numbers.
type distribution struct {
	name string
	make func(r *rand.Rand, buffers uint64) func() uint64
}

var distributions = []distribution{
	{"fits", func(r *rand.Rand, buffers uint64) func() uint64 {
		return func() uint64 { return r.Uint64N(buffers * 8 / 10) }
	}},
	{"zipf", func(r *rand.Rand, buffers uint64) func() uint64 { return rand.NewZipf(r, 1.01, 1, 8*buffers-1).Uint64 }},
	{"uniform8", func(r *rand.Rand, buffers uint64) func() uint64 {
		return func() uint64 { return r.Uint64N(8 * buffers) }
	}},
}

// keys is one thread's pre-generated accesses, played over and over.
type keys []workload.Access

func (k keys) Active(int64) (bool, int64)   { return true, workload.Forever }
func (k keys) Next(int64) []workload.Access { return k }

func (d distribution) keys(threads int) []keys {
	all := make([]keys, threads)
	for t := range all {
		draw := d.make(rand.New(rand.NewPCG(1, uint64(t))), uint64(*buffersFlag))
		all[t] = make(keys, keysPerThread)
		for i := range all[t] {
			all[t][i].Page = engine.Page(draw())
		}
	}
	return all
}

// otterPass returns a function that plays every thread's keys once: get, and set on a miss.
func otterPass(b *testing.B, all []keys) func() {
	cache := otter.Must(&otter.Options[engine.Page, engine.Buffer]{MaximumSize: *buffersFlag, InitialCapacity: *buffersFlag})
	b.Cleanup(func() { cache.StopAllGoroutines() })
	return func() {
		var threads sync.WaitGroup
		for _, k := range all {
			threads.Go(func() {
				for i := range k {
					if _, ok := cache.GetIfPresent(k[i].Page); !ok {
						cache.Set(k[i].Page, 0)
					}
				}
			})
		}
		threads.Wait()
	}
}

// mapped is memory as viz allocates it.
type mapped struct{ *testing.B }

func (m mapped) Allocate(_ engine.Region, bytes int) ([]byte, error) {
	region, err := numa.Allocate(bytes, numa.Request{Layout: numa.Unplaced, HugePages: true})
	if err != nil {
		return nil, err
	}
	m.Cleanup(region.Free)
	return region.Bytes, nil
}

// livePass does the same through the live driver: pin, and unpin.
func livePass(b *testing.B, policy string, all []keys, delay time.Duration) (func(), *live.Run) {
	config := engine.Config{Buffers: *buffersFlag, Policy: engine.PolicyNamed(policy), Batch: 32, BgWriter: engine.DefaultBgWriter()}
	config.BgWriter.Delay = delay
	config.Memory = mapped{b}
	pool, err := engine.New(config)
	if err != nil {
		b.Fatal(err)
	}
	var clients []*workload.Client
	for _, k := range all {
		clients = append(clients, &workload.Client{Source: k})
	}
	run, err := live.New(live.Config{Pool: pool, Clients: clients})
	if err != nil {
		b.Fatal(err)
	}
	return func() {
		if err := run.RunUntil(run.Step() + int64(len(all))*keysPerThread); err != nil {
			b.Fatal(err)
		}
	}, run
}

// autoDelay applies the rule of bgwriter.delay=auto to pre-generated keys.
func autoDelay(b *testing.B, all []keys) time.Duration {
	longest := engine.DefaultBgWriter().Delay
	pass, run := livePass(b, "stock", all, longest)
	pass()
	run.ResetStats()
	took := timed(pass)
	var activity live.Activity
	run.Observe(&activity)
	return min(took*time.Duration(*buffersFlag/engine.RoundsPerPoolful)/time.Duration(activity.Stats.Count(engine.Allocations)+1), longest)
}

func timed(f func()) time.Duration {
	runtime.GC()
	start := time.Now()
	f()
	return time.Since(start)
}

// race warms two contenders up, runs them alternately and returns each one's median time.
func race(first, second func()) (time.Duration, time.Duration) { return raceBy(timed, first, second) }

// raceBy is race by a given clock.
func raceBy(clock func(func()) time.Duration, first, second func()) (time.Duration, time.Duration) {
	first()
	second()
	var a, b []time.Duration
	for range repeats {
		a, b = append(a, clock(first)), append(b, clock(second))
	}
	slices.Sort(a)
	slices.Sort(b)
	return a[repeats/2], b[repeats/2]
}

// BenchmarkAgainstOtter reports accesses per second as a multiple of otter's.
// Under cooling, one core is left for the bgwriter.
func BenchmarkAgainstOtter(b *testing.B) {
	cores := runtime.GOMAXPROCS(0)
	for _, policy := range []string{"in-place", "cooling"} {
		most := cores
		if policy == "cooling" {
			most = max(cores-1, 1)
		}
		for _, threads := range slices.Compact([]int{1, most}) {
			for _, d := range distributions {
				b.Run(fmt.Sprintf("%s/threads=%d/%s", policy, threads, d.name), func(b *testing.B) {
					all := d.keys(threads)
					pass, _ := livePass(b, policy, all, autoDelay(b, all))
					for b.Loop() {
						ours, theirs := raceBy(chosenClock(), pass, otterPass(b, all))
						accesses := float64(threads * keysPerThread)
						b.ReportMetric(float64(ours)/accesses, "ns/op")
						b.ReportMetric(float64(theirs)/accesses, "otter-ns/op")
						b.ReportMetric(float64(theirs)/float64(ours), "x-otter")
					}
				})
			}
		}
	}
}

// quartiles reports those of the time that one pass takes over another's, times a scale, in many pairs.
func quartiles(b *testing.B, unit string, scale float64, over, under func()) {
	const pairs = 41
	over()
	under()
	for b.Loop() {
		ratios := make([]float64, pairs)
		for i := range ratios {
			ratios[i] = scale * float64(timed(over)) / float64(timed(under))
		}
		slices.Sort(ratios)
		b.ReportMetric(ratios[pairs/4], "x-low")
		b.ReportMetric(ratios[pairs/2], unit)
		b.ReportMetric(ratios[pairs*3/4], "x-high")
		b.ReportMetric(0, "ns/op")
	}
}

// BenchmarkTwoThreads reports the accesses per second of two in-place threads as a
// multiple of one's, on uniform keys at ratio 8.
func BenchmarkTwoThreads(b *testing.B) {
	uniform := distributions[len(distributions)-1]
	delay := engine.DefaultBgWriter().Delay
	one, _ := livePass(b, "in-place", uniform.keys(1), delay)
	two, _ := livePass(b, "in-place", uniform.keys(2), delay)
	quartiles(b, "x-one-thread", 2, one, two)
}
