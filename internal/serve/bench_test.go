//go:build !js

package serve

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/internal/stream"
	"github.com/coolclock/coolclock/internal/testenv"
)

// full starts one live backend, and waits until its pool has turned over.
func full(b *testing.B, buffers int, policies string) *rig {
	r := start(b, runner.Live, fmt.Sprintf("scenario=uniform&policy=%s&backends=1&ratio=8&warmup=0&accesses=1e12&buffers=%d", policies, buffers), loopback)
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
