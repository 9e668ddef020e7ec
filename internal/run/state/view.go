package state

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
)

// Part is a run of buffers with a hand of its own.
type Part struct {
	First, Hand, Cursor engine.Buffer
	Size, Lead          int
}

// View is the state of a run, apart from its buffers, backends and counters.
type View struct {
	Hand      engine.Buffer // −1 if there is none
	HandNode  int           // −1 if unknown
	Cursor    engine.Buffer // the bgwriter's
	Lead      int           // how far that is ahead of the hand
	Parts     []Part        // of a partitioned pool; never changed in place
	Backends  int
	Structure *textbook.Structure
	Probation *Probation
}

// SetHands fills in the hands of a pool, and the bgwriter's place before each.
func (v *View) SetHands(pool *engine.Pool, writers []engine.BgWriterView) {
	var room [engine.MaxHands]engine.HandView
	hands := pool.Hands(room[:0])
	for i, hand := range hands {
		part := Part{First: hand.First, Size: hand.Size, Hand: hand.Next, Cursor: hand.First}
		if i < len(writers) && writers[i].Started {
			writer := writers[i]
			lapsAhead := int(int32(writer.Pass - hand.Passes))
			lead := lapsAhead*hand.Size + int(writer.Cursor-hand.Next)
			part.Cursor, part.Lead = writer.Cursor, min(max(lead, 0), hand.Size)
		}
		if i == 0 {
			v.Hand, v.Cursor, v.Lead = part.Hand, part.Cursor, part.Lead
		}
		if len(hands) > 1 {
			v.Parts = append(v.Parts, part)
		}
	}
	if v.Parts != nil {
		v.HandNode = -1
	}
}
