package trace

import (
	"errors"
	"fmt"
	"io"

	"github.com/coolclock/coolclock/engine"
)

// WriteSnapshot writes a pool in the form that ReadSnapshot reads. It has the
// database and the tablespace only if they tell some relations apart.
// The pool's pages must come from traces or snapshots that were read with the same relations.
func WriteSnapshot(w io.Writer, pool *engine.Pool, relations *Relations) error {
	if w == nil || pool == nil || relations == nil {
		return errors.New("trace: WriteSnapshot needs a writer, a pool and relations, and one is nil")
	}
	for buf := range engine.Buffer(pool.Size()) {
		if h := pool.Header(buf); h.State.Used() && !relations.knows(h.Page.Relation()) {
			return fmt.Errorf("trace: buffer %d holds a page of relation %d, which no trace or snapshot has named, so it has no relfilenode",
				buf, h.Page.Relation())
		}
	}
	header := "bufferid,relfilenode,relforknumber,relblocknumber,isdirty,usagecount,pinning_backends"
	unused := ",,,,,,"
	if relations.placed {
		header += ",reltablespace,reldatabase"
		unused += ",,"
	}
	_, err := fmt.Fprintln(w, header)
	for buf := engine.Buffer(0); err == nil && int(buf) < pool.Size(); buf++ {
		if pool.Header(buf).State.Used() {
			err = writeResident(w, pool, buf, relations)
		} else {
			_, err = fmt.Fprintf(w, "%d%s\n", buf+1, unused)
		}
	}
	return err
}

func writeResident(w io.Writer, pool *engine.Pool, buf engine.Buffer, relations *Relations) error {
	h := pool.Header(buf)
	file := relations.known[h.Page.Relation()].File
	dirty := 'f'
	if h.State.Dirty() {
		dirty = 't'
	}
	usage := min(h.State.Usage(), engine.MaxUsage) // A snapshot has no higher count.
	if pool.Config().Policy.IsOnProbation(h.State.Usage()) {
		usage = 0 // A snapshot has no FIFOs.
	}
	place := ""
	if relations.placed {
		place = fmt.Sprintf(",%d,%d", file.Tablespace, file.Database)
	}
	_, err := fmt.Fprintf(w, "%d,%d,%d,%d,%c,%d,%d%s\n",
		buf+1, file.Relfilenode, file.Fork, h.Page.Block(), dirty, usage, h.State.Pins(), place)
	return err
}
