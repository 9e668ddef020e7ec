package trace

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/input"
)

// Snapshot is a pool as pg_buffercache shows it. It has no hand.
type Snapshot struct {
	Buffers   int
	Residents []engine.Resident // of kind Other
	Pinned    int               // buffers that had a pin
}

// ReadSnapshot reads a table with a row for every buffer, in any order. The name is for messages.
func ReadSnapshot(name string, r io.Reader, relations *Relations) (*Snapshot, error) {
	id, relfilenode := required("bufferid"), required("relfilenode")
	fork, block := required("relforknumber", "fork"), required("relblocknumber", "block")
	dirty, usage, pins := required("isdirty"), required("usagecount"), optional("pinning_backends")
	t, err := openTable(name, r, id, relfilenode, fork, block, dirty, usage, pins)
	if err != nil {
		return nil, err
	}

	s := &Snapshot{}
	bufferLines, pageLines := map[uint64]int{}, map[engine.Page]int{}
	for err = t.next(); err == nil; err = t.next() {
		number := t.number(id, engine.MaxBuffers)
		if number == 0 {
			t.reject(id, "1 or more")
		}
		if first, seen := bufferLines[number]; seen && t.err == nil {
			return nil, t.errorf("buffer %d is also on line %d; a snapshot has one row for each buffer", number, first)
		}
		bufferLines[number], s.Buffers = t.line, max(s.Buffers, int(number))

		if t.text(relfilenode) != "" || t.text(block) != "" {
			page := engine.PageOf(relations.read(t, relfilenode, fork), uint32(t.number(block, math.MaxUint32)))
			if first, seen := pageLines[page]; seen && t.err == nil {
				return nil, t.errorf("this page is also on line %d; if they are in different databases, keep one database's pages", first)
			}
			pageLines[page] = t.line
			s.Residents = append(s.Residents, engine.Resident{
				Buffer: engine.Buffer(number - 1), Page: page, Kind: engine.Other,
				Usage: engine.Usage(t.number(usage, uint64(engine.MaxUsage))), Dirty: t.boolean(dirty),
			})
			if t.text(pins) != "" && t.number(pins, math.MaxUint32) > 0 {
				s.Pinned++
			}
		}
		if t.err != nil {
			return nil, t.err
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(bufferLines) < max(s.Buffers, engine.MinBuffers) {
		return nil, input.Errorf("%s: it has %d rows, but a snapshot needs one for every buffer from 1 to %d, unused ones too",
			name, len(bufferLines), max(s.Buffers, engine.MinBuffers))
	}
	return s, nil
}

// WriteSnapshot writes a pool in the form that ReadSnapshot reads.
func WriteSnapshot(w io.Writer, pool *engine.Pool, relations *Relations) error {
	_, err := fmt.Fprintln(w, "bufferid,relfilenode,relforknumber,relblocknumber,isdirty,usagecount,pinning_backends")
	for buf := engine.Buffer(0); err == nil && int(buf) < pool.Size(); buf++ {
		h := pool.Header(buf)
		if !h.State.Used() {
			_, err = fmt.Fprintf(w, "%d,,,,,,\n", buf+1)
			continue
		}
		file, dirty := relations.forks[h.Page.Relation()], 'f'
		if h.State.Dirty() {
			dirty = 't'
		}
		_, err = fmt.Fprintf(w, "%d,%d,%d,%d,%c,%d,%d\n",
			buf+1, file.relfilenode, file.fork, h.Page.Block(), dirty, h.State.Usage(), h.State.Pins())
	}
	return err
}
