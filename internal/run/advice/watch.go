package advice

import (
	"slices"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/activity"
)

// Watch is the evidence at one moment. It shares nothing that changes, so
// advice can be worked out from it while the polls go on.
type Watch struct {
	began, ended time.Time
	polls        int
	buffers      int
	blockBytes   int
	sampleRate   float64

	intervals []interval
	fullAtEnd []engine.Page // the sampled pages whose count is at the top

	counts  activity.Counts
	counted time.Duration
	resets  int
	thirds  [3]activity.Counts

	relations  []relation
	relationOf []int // by file
}

// relation is a table or an index, with all its forks.
type relation struct {
	name      string
	kind      engine.Kind
	pages     int64
	isCounted bool // pg_statio has it, as it has only those of the connected database
	activity.Counts

	buffers, dirty    int
	loads, ringReuses int64 // as the polls saw them
	ringReads         int64
}

// Watch copies what has been gathered so far.
func (e *Evidence) Watch() *Watch {
	w := &Watch{
		began: e.began, ended: e.last, polls: e.polls, buffers: len(e.pool), blockBytes: e.blockBytes, sampleRate: e.sampleRate,
		intervals: slices.Clone(e.intervals),
		counts:    e.ledger.Counts, counted: e.ledger.Counted, resets: e.ledger.Resets,
	}
	if len(e.course.points) > 0 {
		w.thirds = e.course.thirds()
	}
	w.gatherRelations(e.files, e.ledger.ByFile())
	if w.counted > 0 {
		w.findRingReads()
	}
	for _, s := range e.pool {
		if !s.used {
			continue
		}
		r := w.relationOfPage(s.page)
		r.buffers++
		if s.dirty {
			r.dirty++
		}
		if s.isFull() && e.isSampled(s.page) {
			w.fullAtEnd = append(w.fullAtEnd, s.page)
		}
	}
	return w
}

func (w *Watch) gatherRelations(files []file, counted map[trace.File]*activity.Relation) {
	places := map[trace.File]int{}
	for _, f := range files {
		main := f.Relation
		main.Fork = 0
		place, known := places[main.File]
		if !known {
			place = len(w.relations)
			places[main.File] = place
			w.relations = append(w.relations, relation{name: main.String(), kind: engine.Other})
		}
		w.relationOf = append(w.relationOf, place)
		r := &w.relations[place]
		r.pages += f.blocks
		r.loads += f.loads
		r.ringReuses += f.ringReuses
		if f.Fork == 0 {
			r.kind = f.Kind
		}
	}
	for file, c := range counted {
		place, known := places[file]
		if !known && c.Accesses() == 0 {
			continue
		}
		if !known {
			place = len(w.relations)
			w.relations = append(w.relations, relation{})
		}
		r := &w.relations[place]
		r.name, r.kind, r.Counts = c.Name, c.Kind, c.Counts
		r.pages = max(r.pages, c.Pages)
		r.isCounted = true
	}
}

func (w *Watch) relationOfPage(page engine.Page) *relation {
	return &w.relations[w.relationOf[page.Relation()]]
}

func (w *Watch) seconds() float64 { return w.ended.Sub(w.began).Seconds() }

// perSecond turns one of the server's counts into a rate.
func (w *Watch) perSecond(count int64) float64 { return float64(count) / w.counted.Seconds() }
