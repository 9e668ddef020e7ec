package trace

import (
	"math"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
)

// findPagesHeader is findHeader for a table of pages, which spaces may part too.
func findPagesHeader(text *text, separators string, columns ...*column) (t *table, missing []string, err error) {
	if separators == "" {
		t, missing, err = findHeader(text, delimited(), columns...)
		if t != nil || chooseSplitter(text).runsOf == "" {
			return t, missing, err
		}
	}
	return findHeader(text, []splitter{{runsOf: blanks + separators}}, columns...)
}

func isPages(text *text) bool {
	t, _, _ := findPagesHeader(text, "", required("relfilenode"))
	text.line = 0
	return t != nil
}

// pagesReader reads the columns relfilenode and block, and optionally the rest of
// the tag, op, strategy, kind and repin.
type pagesReader struct {
	*table
	tag
	reader                *Reader
	op                    opColumn
	strategy, kind, repin *column
}

func (r *Reader) openPages(text *text) error {
	o := &r.options
	p := &pagesReader{reader: r, tag: newTag(optional), strategy: optional("strategy"), kind: optional("kind"), repin: optional("repin")}
	p.fork.names = []string{"fork", "relforknumber"}
	columns := append(p.columns(), p.strategy, p.kind, p.repin)
	t, missing, err := findPagesHeader(text, o.Separators, columns...)
	if t == nil {
		return noHeader(text, missing, columns)
	}
	if err != nil {
		return err
	}
	text.startAt(t.headerLine, t.headerLine-1)
	rows := slices.DeleteFunc(headRows(text, t.splitter), func(r row) bool { return r.line < t.headerLine })
	c := &chooser{table: t, reader: r, rows: rows}
	var names []string
	for _, column := range columns {
		if column.present() {
			c.used = append(c.used, column.index)
			names = append(names, t.header[column.index])
		}
	}
	r.choices = []string{"columns " + strings.Join(names, " ")}
	p.table, p.op.column = t, c.op(o.Op)
	count := c.choose("count", o.Count, t.named(countNames...))
	c.where(o.Where)
	r.kinds = p.kind.present()
	r.decode = t.repeating(count, p.decode)
	return c.finish()
}

func (p *pagesReader) decode(record *Record) (uint64, error) {
	if err := p.next(); err != nil {
		return 0, err
	}
	record.Line = p.line
	if i := indexOfWord(p.field(p.op.column), "read", "write", "pin", "unpin", "bgwriter"); i >= 0 {
		record.Op = Op(i)
	} else {
		record.Op = p.op.read(p.table)
	}
	if record.Op == Round {
		record.Request = engine.Request{}
		return 1, nil
	}
	page := p.read(p.table, p.reader.relations)
	if p.err != nil {
		return 0, p.err
	}
	p.reader.place(record, page)
	if p.has(p.strategy) {
		record.Strategy = engine.Strategy(p.choice(p.strategy, "normal", "bulkread", "bulkwrite", "vacuum"))
	}
	if p.has(p.kind) {
		record.Kind = engine.Kind(p.choice(p.kind, "heap", "index", "other"))
		p.reader.relations.known[page.Relation()].Kind = record.Kind
	}
	if p.has(p.repin) && p.boolean(p.repin) {
		record.Intent = engine.Repin
	}
	return 1, p.err
}

// newBlock is P_NEW, with which PostgreSQL up to 15 asks for a page to be added to a relation.
const newBlock = math.MaxUint32

// relationEnds has, for each relation, the block after the highest that has been seen.
type relationEnds []uint32

func (e *relationEnds) see(page engine.Page) {
	rel := int(page.Relation())
	for len(*e) <= rel {
		*e = append(*e, 0)
	}
	(*e)[rel] = max((*e)[rel], page.Block()+1)
}

func (e *relationEnds) of(rel engine.Relation) uint32 {
	if int(rel) >= len(*e) {
		return 0
	}
	return (*e)[rel]
}

// place gives a record its page. The probe does not say which block a new page becomes, so that is taken
// to be the one after the highest so far. An insert has usually just looked at its relation's last page.
func (r *Reader) place(record *Record, page engine.Page) {
	rel := page.Relation()
	if page.Block() == newBlock {
		page = engine.PageOf(rel, max(r.ends.of(rel), r.relations.snapshotEnds.of(rel)))
		record.Intent = engine.Extend
	}
	r.ends.see(page)
	record.Page = page
}
