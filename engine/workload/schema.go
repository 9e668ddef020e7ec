package workload

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/coolclock/coolclock/engine"
)

// The limits of a schema.
const (
	MaxRelations   = 200 // tables and indexes together, so that each is among engine.CountedRelations
	MaxIndexes     = 16  // on one table
	MaxPages       = 1 << 31
	MaxRowsPerPage = 291 // MaxHeapTuplesPerPage
)

// firstDeclared is the relation of a schema's first table. Each table's indexes follow it.
const firstDeclared engine.Relation = 16

// Table declares a table by its size at the start of a run.
type Table struct {
	Name    string
	Pages   int64
	Rows    int64 // 0 is pgbench's 61 on each page
	Indexes []Index
}

// Index declares a B-tree with an entry for each row of its table.
type Index struct {
	Name  string
	Pages int64 // all levels and the metapage; 0 is the size of an index on one integer

	// Scattered says that the keys are in no order of the table's, as random UUIDs are. Otherwise
	// neighbouring keys are neighbouring rows, as those of a serial key are.
	Scattered bool
}

// RowCount is the table's rows, whether or not it declares them.
func (t *Table) RowCount() int64 { return cmp.Or(t.Rows, t.Pages*accountsPerPage) }

// Schema is some tables and their indexes, laid out in pages. It never changes.
type Schema struct {
	tables    []heap
	relations []Relation // from firstDeclared
}

// heap is a table that has been laid out.
type heap struct {
	declared    Table
	number      int // in the schema
	relation    engine.Relation
	pages, rows int64
	indexes     []btree
}

// Relation is a table or an index that a plan's backends may ask for.
type Relation struct {
	Number engine.Relation
	Name   string
	Kind   engine.Kind
	Table  engine.Relation // the one that an index is on, or a table itself
	Pages  int64           // at the start of a run
}

// NewSchema lays tables out.
func NewSchema(tables ...Table) (*Schema, error) {
	if len(tables) == 0 {
		return nil, errors.New("a schema needs at least one table")
	}
	var names []string
	for _, t := range tables {
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("table %q: %w", t.Name, err)
		}
		names = append(names, t.Name)
		for _, index := range t.Indexes {
			names = append(names, index.Name)
		}
	}
	if len(names) > MaxRelations {
		return nil, fmt.Errorf("there are %d tables and indexes; the limit is %d", len(names), MaxRelations)
	}
	for i, name := range names {
		if name == "" || slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("the name %q is empty or taken; give each table and index one of its own", name)
		}
	}
	return layOut(tables), nil
}

func (t *Table) check() error {
	switch rows := t.RowCount(); {
	case t.Pages < 1 || t.Pages > MaxPages:
		return fmt.Errorf("it has %d pages; use 1 to %d", t.Pages, int64(MaxPages))
	case rows < t.Pages || rows > t.Pages*MaxRowsPerPage:
		return fmt.Errorf("it has %d rows on %d pages, and a page holds 1 to %d", rows, t.Pages, MaxRowsPerPage)
	case len(t.Indexes) > MaxIndexes:
		return fmt.Errorf("it has %d indexes; the limit is %d", len(t.Indexes), MaxIndexes)
	}
	for _, index := range t.Indexes {
		if index.Pages < 0 || index.Pages > MaxPages {
			return fmt.Errorf("index %q has %d pages; use 0 to %d", index.Name, index.Pages, int64(MaxPages))
		}
	}
	return nil
}

func layOut(tables []Table) *Schema {
	s := new(Schema)
	next := func() engine.Relation { return firstDeclared + engine.Relation(len(s.relations)) }
	for i, t := range tables {
		t.Indexes = slices.Clone(t.Indexes)
		h := heap{declared: t, number: i, relation: next(), pages: t.Pages, rows: t.RowCount()}
		s.relations = append(s.relations, Relation{h.relation, t.Name, engine.Heap, h.relation, h.pages})
		for _, index := range t.Indexes {
			tree := newBtree(index, next(), h.rows)
			h.indexes = append(h.indexes, tree)
			s.relations = append(s.relations, Relation{tree.relation, index.Name, engine.Index, h.relation, tree.pages})
		}
		s.tables = append(s.tables, h)
	}
	return s
}

// Shrunk is the schema with every size multiplied by part/whole, for a smaller pool. A nil schema gives nil.
func (s *Schema) Shrunk(part, whole int) *Schema {
	if s == nil || part < 1 || part >= whole {
		return s
	}
	shrink := func(size int64) int64 {
		smaller, _ := mulDiv(size, int64(part), int64(whole))
		return max(smaller, 1)
	}
	tables := make([]Table, len(s.tables))
	for i, h := range s.tables {
		tables[i] = Table{Name: h.declared.Name, Pages: shrink(h.pages), Rows: shrink(h.rows)}
		for j, index := range h.declared.Indexes {
			index.Pages = shrink(h.indexes[j].pages)
			tables[i].Indexes = append(tables[i].Indexes, index)
		}
	}
	return layOut(tables)
}

// table finds a table by its name, or returns nil.
func (s *Schema) table(name string) *heap {
	for i := 0; s != nil && i < len(s.tables); i++ {
		if s.tables[i].declared.Name == name {
			return &s.tables[i]
		}
	}
	return nil
}

func (s *Schema) largest() string {
	return slices.MaxFunc(s.tables, func(a, b heap) int { return cmp.Compare(a.pages, b.pages) }).declared.Name
}

// block is the page of a row, which may be past those that the table started with.
func (h *heap) block(row int64) int64 {
	block, _ := mulDiv(row, h.pages, h.rows)
	return block
}

func (h *heap) access(block int64, does Actions) Access {
	return Access{engine.Request{Page: engine.PageOf(h.relation, uint32(block)), Kind: engine.Heap}, does}
}

// mulDiv is a × b / c and its remainder, where only the result need fit in 64 bits.
func mulDiv(a, b, c int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(high, low, uint64(c))
	return int64(q), int64(r)
}

// growth counts the rows that the backends of one run have inserted into each table.
type growth []paddedCount

// paddedCount has two cache lines to itself, since processors fetch them in pairs.
type paddedCount struct {
	atomic.Int64
	_ [120]byte
}

func (s *Schema) newGrowth() growth {
	if s == nil {
		return nil
	}
	return make(growth, len(s.tables))
}

func (g growth) counts() []int64 {
	counts := make([]int64, len(g))
	for i := range g {
		counts[i] = g[i].Load()
	}
	return counts
}

func (g growth) set(counts []int64) {
	for i := range min(len(g), len(counts)) {
		g[i].Store(counts[i])
	}
}
