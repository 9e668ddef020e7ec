package dataset

import (
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

// BlockRows is how many rows of a trace are read at once.
const BlockRows = 1 << 14

// NoteContent adds what a block of a trace asks for to what is known of it.
//
// A trace that gives the bgwriter's rounds gets those and no others, as the server that made it did.
// Any other gets one whenever [engine.BgWriter.RoundDue]. A trace may come through a pipe, so
// whoever plays it learns which kind it is a block at a time, from the first block that has a round.
func NoteContent(c *settings.Content, block []trace.Record) {
	var ops, strategies uint // a bit for each
	for i := range block {
		ops |= 1 << (block[i].Op & 7)
		strategies |= 1 << (block[i].Strategy & 7)
	}
	c.Writes = c.Writes || ops&(1<<trace.Write) != 0
	c.Unpins = c.Unpins || ops&(1<<trace.Unpin) != 0
	c.Rounds = c.Rounds || ops&(1<<trace.Round) != 0
	for s := range c.Strategies {
		c.Strategies[s] = c.Strategies[s] || strategies&(1<<s) != 0
	}
}

// Source plays the trace as a backend's accesses. In a run in turns it also says when the bgwriter runs.
func (t *Trace) Source() (workload.Source, error) {
	reader, err := t.Open()
	return &source{reader: reader, block: make([]trace.Record, BlockRows)}, err
}

type source struct {
	reader *trace.Reader
	block  []trace.Record
	rows   []trace.Record // those of the block that are still to be played
	ended  bool
	seen   settings.Content // in the blocks so far
	access [1]workload.Access
}

// peek is the next row, or nil at the end. If the file has changed, the run says that it has run out.
func (s *source) peek() *trace.Record {
	for len(s.rows) == 0 {
		if s.ended {
			return nil
		}
		n, err := s.reader.Read(s.block)
		s.rows, s.ended = s.block[:n], err != nil
		NoteContent(&s.seen, s.rows)
	}
	return &s.rows[0]
}

func (s *source) Active(int64) (bool, int64) { return s.peek() != nil, workload.Forever }

// RoundDue takes the next row if that is a round. A trace with no such rows goes by the engine's pace.
func (s *source) RoundDue(paced bool) bool {
	if paced && !s.seen.Rounds {
		return true
	}
	row := s.peek()
	if row == nil || row.Op != trace.Round {
		return false
	}
	s.rows = s.rows[1:]
	return true
}

var actions = [...]workload.Actions{trace.Write: workload.Write, trace.Pin: workload.Keep, trace.Unpin: workload.Release}

// Next gives one row at a time, so that the place of each round is known. It passes
// over the rounds that nobody took, as under a policy that has no bgwriter.
func (s *source) Next(int64) []workload.Access {
	for row := s.peek(); row != nil; row = s.peek() {
		s.rows = s.rows[1:]
		if row.Op != trace.Round {
			s.access[0] = workload.Access{Request: row.Request, Does: actions[row.Op]}
			return s.access[:]
		}
	}
	return nil
}
