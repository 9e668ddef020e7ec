// Package trace reads recorded page accesses and snapshots of a pool.
//
// Both are CSV, plain or compressed with gzip or zstd. Columns are found by
// name. Errors name the file and the line.
package trace

import (
	"io"
	"math"

	"github.com/coolclock/coolclock/engine"
)

// Op is what a row of a trace does.
type Op uint8

// The rows of a trace. The first three are accesses.
const (
	Read  Op = iota // pin and release
	Write           // pin, dirty and release
	Pin             // pin and keep
	Unpin           // release one kept pin
	Round           // one round of the bgwriter
)

// IsAccess reports whether the row asks for a page.
func (op Op) IsAccess() bool { return op <= Pin }

// Record is one row of a trace.
type Record struct {
	engine.Request
	Op   Op
	Line int
}

// Reader streams a trace with the columns relfilenode and block, and optionally
// fork, op, strategy, kind and repin.
type Reader struct {
	table     *table
	relations *Relations

	relfilenode, fork, block, op, strategy, kind, repin *column
}

// NewReader reads a trace's header. The name is for messages. A snapshot that
// goes with the trace must share its relations.
func NewReader(name string, r io.Reader, relations *Relations) (*Reader, error) {
	t := &Reader{
		relations:   relations,
		relfilenode: required("relfilenode"), fork: optional("fork", "relforknumber"), block: required("block"),
		op: optional("op"), strategy: optional("strategy"), kind: optional("kind"), repin: optional("repin"),
	}
	var err error
	t.table, err = openTable(name, r, t.relfilenode, t.fork, t.block, t.op, t.strategy, t.kind, t.repin)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// HasKinds reports whether the trace says which pages are heap and which are
// index. If not, every page is [engine.Other].
func (r *Reader) HasKinds() bool { return r.kind.present() }

// Next returns the next row, or io.EOF.
func (r *Reader) Next() (Record, error) {
	t := r.table
	if err := t.next(); err != nil {
		return Record{}, err
	}
	record := Record{Line: t.line, Op: Op(t.choice(r.op, "read", "write", "pin", "unpin", "bgwriter"))}
	if record.Op == Round {
		return record, nil
	}
	record.Page = engine.PageOf(r.relations.read(t, r.relfilenode, r.fork), uint32(t.number(r.block, math.MaxUint32)))
	if t.text(r.strategy) != "" {
		record.Strategy = engine.Strategy(t.choice(r.strategy, "normal", "bulkread", "bulkwrite", "vacuum"))
	}
	record.Kind = engine.Other
	if t.text(r.kind) != "" {
		record.Kind = engine.Kind(t.choice(r.kind, "heap", "index", "other"))
		r.relations.learn(record.Page.Relation(), record.Kind)
	}
	if t.text(r.repin) != "" && t.boolean(r.repin) {
		record.Intent = engine.Repin
	}
	return record, t.err
}
