// Package attach shows the pool of a running PostgreSQL server as it is polled.
package attach

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/snapshot"
	"github.com/coolclock/coolclock/internal/data/postgres"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

const (
	// restFactor keeps the polling to a tenth of one of the server's processes.
	restFactor   = 9
	slowestRetry = 10 * time.Second
	keptSamples  = 4096
)

// rest is the time between the end of one poll and the start of the next.
func rest(interval, took time.Duration) time.Duration { return max(interval-took, restFactor*took) }

// Watch is a [frame.Source] that shows a server's pool as it is polled.
type Watch struct {
	*snapshot.Display
	interval time.Duration
	polls    chan poll
	last     postgres.Reading
}

type poll struct {
	postgres.Reading
	err error
}

// NewWatch goes on from a first reading until the context ends, and then closes the server.
func NewWatch(ctx context.Context, s *postgres.Server, first postgres.Reading, interval time.Duration, catalogue *frame.Catalogue) *Watch {
	w := &Watch{Display: snapshot.NewDisplay(first.Census, catalogue), interval: interval, polls: make(chan poll, 1)}
	w.Base.Endless, w.Base.Steps, w.Base.Playing = true, settings.MaxSteps, true
	w.take(first)
	go w.keepPolling(ctx, s, first.Took)
	return w
}

func (w *Watch) keepPolling(ctx context.Context, s *postgres.Server, took time.Duration) {
	defer s.Close()
	for wait := rest(w.interval, took); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		r, err := s.Poll(ctx)
		if wait = max(min(2*wait, slowestRetry), restFactor*r.Took); err == nil {
			wait = rest(w.interval, r.Took)
		}
		select {
		case <-ctx.Done():
		case w.polls <- poll{r, err}:
		}
	}
}

// Update implements [frame.Source].
func (w *Watch) Update(elapsed, budget time.Duration) *frame.Frame {
	select {
	case p := <-w.polls:
		if p.err == nil {
			w.Replace(p.Census)
			w.take(p.Reading)
			break
		}
		reason, _, _ := strings.Cut(p.err.Error(), ";")
		w.Base.Busy = &frame.Progress{Label: "The server is lost. Trying again", Done: -1}
		w.Status = usertext.Printable(fmt.Sprintf("This is the pool at %s. Since then: %s.", w.last.At.Format(time.TimeOnly), reason))
		w.Touch()
	default:
	}
	return w.Display.Update(elapsed, budget)
}

// Last is the latest reading that has been shown.
func (w *Watch) Last() postgres.Reading { return w.last }

func (w *Watch) take(r postgres.Reading) {
	before, f := w.last, &w.Base
	w.last, f.Busy = r, nil
	f.Step++
	f.Title = usertext.Printable("PostgreSQL " + r.Version)
	f.Description = "The pool is polled, so the hand, the order of accesses, and pages that come and go between polls are not seen. The charts are the server's own counters, for all its databases."
	f.Metrics = []frame.Metric{
		{Key: "hit_ratio", Title: "Hit ratio", Unit: "%", Most: 100}, {Key: "evictions", Title: "Evictions", Unit: "a second, measured"},
		{Key: "reads", Title: "Pages read", Unit: "a second, measured"}, {Key: "dirty", Title: "Dirty", Unit: "% of the pool", Most: 100},
	}
	if r.Evictions == nil {
		f.Metrics[1].Key, f.Metrics[1].Title = "allocations", "Buffers allocated"
	}
	w.Status = fmt.Sprintf("Polled every %s; a poll takes %s, measured.", (r.Took + rest(w.interval, r.Took)).Round(10*time.Millisecond), r.Took.Round(time.Millisecond))
	if rest(w.interval, r.Took) > w.interval-r.Took {
		w.Status += " That is slower than asked, to spare the server."
	}
	// A counter that has gone back, or belongs to another life of the server, gives no rate.
	rise := func(now, then int64) float64 {
		if now < then || !r.Started.Equal(before.Started) {
			return math.NaN()
		}
		return float64(now - then)
	}
	taken := func(c postgres.Counters) int64 { return *cmp.Or(c.Evictions, &c.Allocated) }
	hits, reads, seconds := rise(r.Hits, before.Hits), rise(r.Reads, before.Reads), r.At.Sub(before.At).Seconds()
	values := []float64{100 * hits / (hits + reads), rise(taken(r.Counters), taken(before.Counters)) / seconds, reads / seconds, 100 * float64(r.Dirty) / float64(r.Buffers)}
	w.Samples = append(w.Samples[max(len(w.Samples)-keptSamples, 0):], frame.Sample{Step: f.Step, Values: values})
}
