package scenarios

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// longestName has room for PostgreSQL's longest, after that of its schema.
const longestName = 127

// The orders of an index's keys.
const (
	tableOrder     = "table"
	scatteredOrder = "scattered"
)

// Schema is the scenario's own relations, or nil if it declares none.
func (s *Scenario) Schema() *workload.Schema { return s.schema }

// Ignores reports whether a setting has no effect because it shapes pgbench's tables, which no group uses.
func (s *Scenario) Ignores(setting string) bool {
	load := workload.Plan{Schema: s.schema, Groups: s.Groups(0)}
	return !load.UsesPgbench() && slices.Contains(settings.OfPgbench, setting)
}

// relationReader reads the [[relation]] tables of one file.
type relationReader struct {
	tables []workload.Table
	lines  map[string]int // on which each name is declared
}

func (s *Scenario) readRelations(list *tomlfile.Value) error {
	r := relationReader{lines: map[string]int{}}
	for _, v := range list.List() {
		if err := r.readTable(v); err != nil {
			return err
		}
	}
	schema, err := workload.NewSchema(r.tables...)
	s.tables, s.schema = r.tables, schema
	return list.Blame(err)
}

func (r *relationReader) readTable(v *tomlfile.Value) error {
	var t workload.Table
	readers := append(sizeReaders(&t.Pages),
		nameReader(&t.Name),
		integerReader("rows", &t.Rows, 1, workload.MaxPages*workload.MaxRowsPerPage),
		tomlfile.Reader{Key: "index", Read: func(*tomlfile.Value) error { return nil }}, // They need the table's name and rows.
	)
	if err := readPart(v, readers); err != nil {
		return err
	}
	switch rows := t.RowCount(); {
	case t.Name == "":
		return v.Errorf(`this relation has no name; add a line such as name = "orders"`)
	case t.Pages == 0:
		return v.Errorf(`relation %s has no size; add a line such as pages = 3000 or size = "24MB"`, usertext.Quote(t.Name))
	case rows < t.Pages || rows > t.Pages*workload.MaxRowsPerPage:
		return v.Field("rows").Errorf("a page holds 1 to %d rows, so %d pages hold %[2]d to %d, and not %d; change rows or the size",
			workload.MaxRowsPerPage, t.Pages, t.Pages*workload.MaxRowsPerPage, rows)
	}
	if err := r.declare(v, t.Name); err != nil {
		return err
	}
	if indexes := v.Field("index"); indexes != nil {
		for _, index := range indexes.List() {
			if err := r.readIndex(index, &t); err != nil {
				return err
			}
		}
	}
	r.tables = append(r.tables, t)
	return nil
}

func (r *relationReader) readIndex(v *tomlfile.Value, t *workload.Table) error {
	if !v.IsMap {
		return v.Errorf(`an index is a table of its own; write [[relation.index]] on a line below the relation's, and under it size = "2MB"`)
	}
	if len(t.Indexes) == workload.MaxIndexes {
		return v.Errorf("a relation may have %d indexes; leave out those that no statement needs", workload.MaxIndexes)
	}
	var index workload.Index
	readers := append(sizeReaders(&index.Pages), nameReader(&index.Name), tomlfile.Scalar("order", func(text string) error {
		index.Scattered = text == scatteredOrder
		return badinput.OneOf("order", text, []string{tableOrder, scatteredOrder})
	}))
	if err := readPart(v, readers); err != nil {
		return err
	}
	if index.Name == "" {
		index.Name = indexName(t.Name, len(t.Indexes))
	}
	// With one key on each leaf, the inner pages add a seventh, and then there are the root and the metapage.
	if rows := t.RowCount(); index.Pages > rows+rows/7+2 {
		return v.Errorf("index %s has %d pages for the keys of only %d rows; make it smaller, or give its relation more rows",
			usertext.Quote(index.Name), index.Pages, rows)
	}
	t.Indexes = append(t.Indexes, index)
	return r.declare(v, index.Name)
}

// indexName is for a table's nth index, from 0, if the file gives it no name.
func indexName(table string, n int) string {
	if n == 0 {
		return table + "_pkey"
	}
	return fmt.Sprint(table, "_idx", n)
}

// declare checks what tables and indexes have in common.
func (r *relationReader) declare(v *tomlfile.Value, name string) error {
	if v.Field("pages") != nil && v.Field("size") != nil {
		return v.Field("size").Errorf("%s has both pages and size, which say the same; keep one", usertext.Quote(name))
	}
	if line, taken := r.lines[name]; taken {
		return v.Errorf("the name %s is already taken on line %d; give this one another", usertext.Quote(name), line)
	}
	if len(r.lines) == workload.MaxRelations {
		return v.Errorf("a scenario may have %d tables and indexes in all; leave out the smallest, or declare several as one",
			workload.MaxRelations)
	}
	r.lines[name] = v.Line
	return nil
}

// plainName makes two names that look alike equal, whether an editor saved an accent apart from its letter or not.
func plainName(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func nameReader(into *string) tomlfile.Reader {
	return tomlfile.Scalar("name", func(text string) error {
		*into = plainName(text)
		if *into == "" || utf8.RuneCountInString(*into) > longestName || usertext.Printable(text) != text || strings.Contains(text, "\n") {
			return fmt.Errorf("name cannot be %s; use 1 to %d characters, none of them a control character", usertext.Quote(text), longestName)
		}
		return nil
	})
}

func integerReader(key string, into *int64, least, most int64) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) (err error) {
		*into, err = settings.ParseInteger(key, text, least, most)
		return err
	})
}

func sizeReaders(pages *int64) tomlfile.Readers {
	return tomlfile.Readers{
		integerReader("pages", pages, 1, workload.MaxPages),
		tomlfile.Scalar("size", func(text string) (err error) {
			*pages, err = settings.ParseSize("size", text, workload.MaxPages)
			return err
		}),
	}
}

func writeTable(out *bytes.Buffer, t *workload.Table) {
	out.WriteString("\n[[relation]]\n")
	writeKey(out, "name", t.Name)
	writeKey(out, "pages", t.Pages)
	if t.Rows != 0 {
		writeKey(out, "rows", t.Rows)
	}
	for i, index := range t.Indexes {
		out.WriteString("\n[[relation.index]]\n")
		if index.Name != indexName(t.Name, i) {
			writeKey(out, "name", index.Name)
		}
		if index.Pages != 0 {
			writeKey(out, "pages", index.Pages)
		}
		if index.Scattered {
			writeKey(out, "order", scatteredOrder)
		}
	}
}
