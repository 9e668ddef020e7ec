//go:build !js

package server

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/stream"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/testenv"
)

// full starts one live backend, and waits until its pool has turned over.
func full(b *testing.B, buffers int, policies string) *rig {
	link := fmt.Sprintf("scenario=uniform&policy=%s&backends=1&ratio=8&warmup=0&accesses=1e12&buffers=%d", policies, buffers)
	r := start(b, runner.Live, link, loopback)
	for r.step.Load() < 6*int64(buffers) {
		time.Sleep(100 * time.Millisecond)
	}
	return r
}

// watch takes frames for a while, with as many samples as a frame can hold, and counts them.
func watch(c *stream.Client, buffers int, period time.Duration) (frames int) {
	side := int(math.Sqrt(float64(buffers)))
	c.Send(frame.Command{Do: frame.Look, Window: frame.Window{Size: buffers, Stride: side, Majors: side, Minors: side, Block: side / 256}})
	var step int64
	for end := time.Now().Add(period); time.Now().Before(end); time.Sleep(4 * time.Millisecond) {
		if f := c.Update(0, 0); f.Step != step {
			step, frames = f.Step, frames+1
		}
	}
	return frames
}

// BenchmarkWatchedSpeed reports a backend's speed with a viewer as a share of its
// speed with none: the median of many short pairs, on one run of 1M buffers.
func BenchmarkWatchedSpeed(b *testing.B) {
	const buffers, pairs, period = 1 << 20, 41, 500 * time.Millisecond
	r := full(b, buffers, "in-place")
	speed := func(during func()) float64 {
		step, ran := r.step.Load(), r.ran.Load()
		during()
		return float64(r.step.Load()-step) / float64(r.ran.Load()-ran)
	}
	for b.Loop() {
		var shares []float64
		frames := 0
		for range pairs {
			alone := speed(func() { time.Sleep(period) })
			c := connect(b, r.server.URL, "")
			shares = append(shares, speed(func() { frames += watch(c, buffers, period) })/alone)
			c.Close()
		}
		slices.Sort(shares)
		b.ReportMetric(shares[pairs/2], "x-unwatched")
		b.ReportMetric(float64(frames)/pairs/period.Seconds(), "frames/s")
		b.ReportMetric(0, "ns/op")
	}
}

// BenchmarkStream reports what one viewer is sent.
func BenchmarkStream(b *testing.B) {
	const period = 5 * time.Second
	for _, buffers := range []int{1 << 20, 1 << 24} {
		b.Run(fmt.Sprint("buffers=", buffers), func(b *testing.B) {
			relay := testenv.NewRelay(b, full(b, buffers, "stock").server.Listener.Addr().String())
			c := connect(b, "http://"+relay.Address, "")
			for b.Loop() {
				before := relay.Received.Load()
				b.ReportMetric(float64(watch(c, buffers, period))/period.Seconds(), "frames/s")
				b.ReportMetric(float64(relay.Received.Load()-before)/1e6/period.Seconds(), "MB/s")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

// BenchmarkTenfoldViewers reports the process's allocation with 30 viewers as a
// multiple of that with 3, their own included, and the frames that each then gets.
func BenchmarkTenfoldViewers(b *testing.B) {
	const buffers, period = 1 << 14, 3 * time.Second
	r := full(b, buffers, "in-place")
	crowd := func(viewers int) (bytes, rate float64) {
		var before, after runtime.MemStats
		var all sync.WaitGroup
		var frames atomic.Int64
		runtime.ReadMemStats(&before)
		for range viewers {
			c := connect(b, r.server.URL, "")
			all.Go(func() {
				frames.Add(int64(watch(c, buffers, period)))
				c.Close()
			})
		}
		all.Wait()
		runtime.ReadMemStats(&after)
		time.Sleep(time.Second) // for them to leave
		return float64(after.TotalAlloc - before.TotalAlloc), float64(frames.Load()) / float64(viewers) / period.Seconds()
	}
	for b.Loop() {
		few, fewRate := crowd(3)
		many, manyRate := crowd(30)
		b.ReportMetric(many/few, "x-memory")
		b.ReportMetric(fewRate, "frames/s-of-3")
		b.ReportMetric(manyRate, "frames/s-of-30")
		b.ReportMetric(0, "ns/op")
	}
}
