package advice

import (
	"fmt"
	"math"
	"time"
)

// Doubt is a reason to give no estimate.
type Doubt string

// The doubts.
const (
	TooShort  Doubt = "too-short"
	Idle      Doubt = "idle"
	Changing  Doubt = "changing"
	Thrashing Doubt = "thrashing"
	Misfit    Doubt = "misfit"
)

// Refusal is a doubt, with its evidence and the way out.
type Refusal struct {
	Doubt  Doubt  `json:"doubt"`
	Reason string `json:"reason"`
}

func refuse(doubt Doubt, format string, args ...any) *Refusal {
	return &Refusal{doubt, fmt.Sprintf(format, args...)}
}

// Shortest is the shortest watch that can give advice. A backend reports its counts only once a second.
const Shortest = 8 * time.Second

// The limits of what is trusted. A share of the accesses is from 0 to 1.
const (
	fewestPolls       = 8
	idleRate          = 50 // accesses a second
	accessesPerBuffer = 2  // in the whole watch
	mostSwing         = 0.05
	mostDrift         = 0.5
	mostLapped        = 0.2
	mostMisfit        = 0.04
)

// doubtCounters looks at the server's own counts.
func (w *Watch) doubtCounters() *Refusal {
	if w.counted < Shortest || w.polls < fewestPolls {
		return refuse(TooShort, "the watch has %d polls over %.0f s, and needs at least %d over %.0f s; watch for longer",
			w.polls, w.counted.Seconds(), fewestPolls, Shortest.Seconds())
	}
	rate := w.perSecond(w.counts.Accesses())
	if rate < idleRate && w.loadsPerSecond() >= idleRate {
		return refuse(Idle, "pages are being read, but by statements that have not ended, which the server has yet to count; "+
			"watch for longer than they take")
	}
	if rate < idleRate {
		return refuse(Idle, "the server is idle, with %.0f page requests a second; watch it under its usual load", rate)
	}
	if needed := accessesPerBuffer * float64(w.buffers) / rate; needed > w.counted.Seconds() {
		return refuse(TooShort, "at %.0f page requests a second, most of the pool has not been asked for yet; watch for at least %s",
			rate, time.Duration(1.2*needed*float64(time.Second)).Round(time.Second))
	}
	const quietest = 0.25 / 3
	for _, third := range w.thirds {
		if float64(third.Accesses()) < quietest*float64(w.counts.Accesses()) {
			return refuse(Changing, "the load is changing: the thirds of the watch had %d, %d and %d page requests; watch a steadier period",
				w.thirds[0].Accesses(), w.thirds[1].Accesses(), w.thirds[2].Accesses())
		}
	}
	if w.swing() > mostSwing {
		return refuse(Changing, "the load is changing: the hit ratio was %.1f%%, %.1f%% and %.1f%% in the thirds of the watch; "+
			"watch a steadier period, or a longer one", 100*w.thirds[0].HitRatio(), 100*w.thirds[1].HitRatio(), 100*w.thirds[2].HitRatio())
	}
	return nil
}

// swing is the difference between the best and the worst hit ratio of the thirds of the watch.
func (w *Watch) swing() float64 {
	a, b, c := w.thirds[0].HitRatio(), w.thirds[1].HitRatio(), w.thirds[2].HitRatio()
	return max(a, b, c) - min(a, b, c)
}

func (w *Watch) loadsPerSecond() float64 {
	var loads int64
	for _, r := range w.relations {
		loads += r.loads + r.ringReuses
	}
	return float64(loads) / w.seconds()
}

// doubt looks at the trace.
func (s *sample) doubt() *Refusal {
	if s.lapped > mostLapped {
		return refuse(Thrashing, "the pool turns over faster than it can be polled: the hand went all the way round between polls "+
			"for %.0f%% of the reads, so pages came and went unseen; watch from nearer the server, or when it is less busy", 100*s.lapped)
	}
	if drift := s.drift(); drift > mostDrift {
		return refuse(Changing, "the load is changing: %.0f%% of the pages in steady use at the start of the watch were out of use at its end; "+
			"watch a steadier period, or a longer one", 100*drift)
	}
	return nil
}

func doubtFit(estimated, counted float64) *Refusal {
	if math.Abs(estimated-counted) > mostMisfit {
		return refuse(Misfit, "at the present size the estimate is a hit ratio of %.1f%%, and the server counted %.1f%%, so it cannot be "+
			"trusted at other sizes; watch for longer, under a steady load", 100*estimated, 100*counted)
	}
	return nil
}
