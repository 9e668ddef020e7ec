package calibrate

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Each figure is the median of several readings.
const (
	readings    = 9
	readingTime = 20 * time.Millisecond
)

type line struct {
	_ [128]byte
	atomic.Int64
	_ [128]byte
}

// together runs a function on each of some CPUs, all starting at once.
func together(cpus []numa.CPU, run func(i int)) error {
	var all, ready sync.WaitGroup
	failures := make([]error, len(cpus))
	ready.Add(len(cpus))
	for i, cpu := range cpus {
		all.Go(func() {
			release, err := numa.Pin(cpu)
			if err == nil {
				defer release()
			}
			failures[i] = err
			ready.Done()
			ready.Wait()
			if errors.Join(failures...) == nil {
				run(i)
			}
		})
	}
	all.Wait()
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return fmt.Errorf("calibrating needs pinned threads: %w; copy a built-in profile and edit it instead", failures[i])
	}
	return nil
}

func median(values []float64) float64 { return number.SpreadOf(values).Median }

// transfer is the time in nanoseconds for a line to move one way between two
// CPUs. They take turns to advance a count by CAS.
func transfer(a, b numa.CPU) (float64, error) {
	const trips, stop = 500, -1
	var count line
	var each []float64
	err := together([]numa.CPU{a, b}, func(i int) {
		// pass waits for the count to reach n and adds 1, unless the other side has stopped.
		pass := func(n int64) bool {
			for !count.CompareAndSwap(n, n+1) {
				if count.Load() == stop {
					return false
				}
			}
			return true
		}
		n := int64(i)
		for i == 1 && pass(n) {
			n += 2
		}
		for i == 0 && len(each) < readings {
			began := time.Now()
			for range trips {
				pass(n)
				n += 2
			}
			each = append(each, float64(time.Since(began))/(2*trips))
		}
		count.Store(stop)
	})
	return median(each), err
}

// transfers holds the median transfer at each distance, or 0 where the machine has no such pair.
type transfers [distances]float64

func measureTransfers(picked [distances][][2]numa.CPU) (t transfers, err error) {
	for d, list := range picked {
		each := make([]float64, len(list))
		for i, pair := range list {
			if each[i], err = transfer(pair[0], pair[1]); err != nil {
				return t, err
			}
		}
		t[d] = median(each)
	}
	return t, nil
}

func (t transfers) near(other transfers) bool {
	const factor = 1.5
	for d := range t {
		if t[d] > factor*other[d] || other[d] > factor*t[d] {
			return false
		}
	}
	return true
}

// fetchAdd is the time in nanoseconds between two fetch-adds on one line, when
// all the CPUs make them as fast as they can.
func fetchAdd(cpus []numa.CPU) (float64, error) {
	const addsPerLook = 1024
	var count, over line
	var each []float64
	err := together(cpus, func(i int) {
		from, began := count.Load(), time.Now()
		for over.Load() == 0 {
			for range addsPerLook {
				count.Add(1)
			}
			if i == 0 && time.Since(began) >= readingTime {
				each = append(each, float64(time.Since(began))/float64(count.Load()-from))
				if len(each) == readings {
					over.Store(1)
				}
				from, began = count.Load(), time.Now()
			}
		}
	})
	return median(each), err
}

// Distance is how far apart two CPUs are.
type Distance int

// The distances.
const (
	SameNode Distance = iota
	SameSocket
	OtherSocket
	distances
)

func (d Distance) String() string {
	return [distances]string{"same node", "same socket, other node", "other socket"}[d]
}

// pairs picks a few pairs of CPUs at each distance, on different cores. On a
// machine with a mesh or chiplets, they differ even within a node.
func pairs(t *numa.Topology) (picked [distances][][2]numa.CPU) {
	const most = 7
	var all [distances][][2]numa.CPU
	cpus := t.CPUs()
	for i, a := range cpus {
		for _, b := range cpus[i+1:] {
			d := OtherSocket
			if a.Node == b.Node {
				d = SameNode
			} else if a.Socket == b.Socket {
				d = SameSocket
			}
			if a.Core != b.Core {
				all[d] = append(all[d], [2]numa.CPU{a, b})
			}
		}
	}
	if len(slices.Concat(all[:]...)) == 0 && len(cpus) > 1 { // two siblings are all there is
		all[SameNode] = [][2]numa.CPU{{cpus[0], cpus[1]}}
	}
	for d, list := range all {
		for i := range min(len(list), most) {
			picked[d] = append(picked[d], list[(2*i+1)*len(list)/(2*min(len(list), most))])
		}
	}
	return picked
}
