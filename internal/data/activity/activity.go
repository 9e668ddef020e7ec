// Package activity holds what a PostgreSQL server says of its relations: the buffers that each has,
// and its counts of hits and reads. It adds those up over a watch, during which they may be reset.
package activity

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/text/number"
)

// Counts is page requests, by whether the pool had the page.
type Counts struct{ Hits, Reads int64 }

// Accesses is all the requests.
func (c Counts) Accesses() int64 { return c.Hits + c.Reads }

// HitRatio is from 0 to 1, as pg_stat_database gives it.
func (c Counts) HitRatio() float64 { return number.Ratio(c.Hits, c.Accesses()) }

// Plus is the sum of two counts.
func (c Counts) Plus(other Counts) Counts { return Counts{c.Hits + other.Hits, c.Reads + other.Reads} }

// Minus is the rise since earlier counts.
func (c Counts) Minus(earlier Counts) Counts {
	return Counts{c.Hits - earlier.Hits, c.Reads - earlier.Reads}
}

func (c Counts) wentBack() bool { return c.Hits < 0 || c.Reads < 0 }

// OID is a relation's number in pg_class. Unlike its relfilenode, it stays when the relation is rewritten.
type OID uint32

// Relation is one table or index of the connected database, as pg_statio has it.
type Relation struct {
	OID   OID
	File  trace.File // its main fork
	Name  string
	Kind  engine.Kind
	Pages int64 // as of the last VACUUM or ANALYZE
	Counts
}

// Reading is the server's counters at one moment. They leave out statements that are still running.
type Reading struct {
	At      time.Time
	Started time.Time // of the server
	Reset   time.Time // the latest reset of any database's counters

	Counts               // of all databases, without the watcher's own queries
	Relations []Relation // of users, in the connected database
}

// Ledger is what has been counted since its first reading. The zero value is ready to use.
type Ledger struct {
	Counts
	Counted time.Duration // the time that the counts cover
	Resets  int           // each leaves a gap in that time

	Relations map[OID]*Relation // with the counts of the watch

	last     *Reading
	previous map[OID]Counts
}

// Add takes the next reading, and returns the rise since the one before. If
// there was none, or the counters were reset in between, it reports false.
func (l *Ledger) Add(r *Reading) (rise Counts, known bool) {
	if l.last != nil {
		rise = r.Minus(l.last.Counts)
		known = r.Started.Equal(l.last.Started) && r.Reset.Equal(l.last.Reset) && !rise.wentBack()
		if known {
			l.Counts = l.Plus(rise)
			l.Counted += r.At.Sub(l.last.At)
		} else {
			l.Resets++
		}
	}
	l.addRelations(r.Relations, known)
	l.last = r
	return rise, known
}

// addRelations also forgets the relations that have been dropped, so that the ledger does not grow.
func (l *Ledger) addRelations(relations []Relation, followsOn bool) {
	totals := make(map[OID]*Relation, len(relations))
	current := make(map[OID]Counts, len(relations))
	for _, r := range relations {
		current[r.OID] = r.Counts
		rise := r.Minus(l.previous[r.OID])
		r.Counts = Counts{}
		if sofar := l.Relations[r.OID]; sofar != nil {
			r.Counts = sofar.Counts
		}
		if followsOn && !rise.wentBack() {
			r.Counts = r.Plus(rise)
		}
		totals[r.OID] = &r
	}
	l.Relations, l.previous = totals, current
}

// ByFile finds the relations by their main forks.
func (l *Ledger) ByFile() map[trace.File]*Relation {
	byFile := make(map[trace.File]*Relation, len(l.Relations))
	for _, r := range l.Relations {
		byFile[r.File] = r
	}
	return byFile
}
