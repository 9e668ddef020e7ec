// Package naming gives pages the names that people know them by.
package naming

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// Names names pages.
type Names interface {
	Label(engine.Page) string    // short enough for a cell
	Describe(engine.Page) string // for a sentence
}

// Tables names pages by their relations: a user's, and otherwise those of a generated load.
type Tables struct {
	Generated *workload.Geometry                   // may be nil
	Own       func(engine.Relation) (string, bool) // likewise
}

// Name is that of a user's relation.
func (t Tables) Name(rel engine.Relation) (name string, known bool) {
	if t.Own == nil {
		return "", false
	}
	return t.Own(rel)
}

// With also names the relations of a schema, which may be nil.
func (t Tables) With(schema *workload.Schema) Tables {
	if schema == nil {
		return t
	}
	return Tables{Generated: t.Generated, Own: func(rel engine.Relation) (string, bool) {
		if r, declared := schema.Relation(rel); declared {
			return r.Name, true
		}
		return t.Name(rel)
	}}
}

// Label implements [Names].
func (t Tables) Label(page engine.Page) string {
	prefixes := map[engine.Relation]string{
		workload.AccountsIndex: "i", workload.Tellers: "t", workload.Branches: "b", workload.History: "h", workload.Loaded: "n",
	}
	if t.Generated == nil {
		prefixes = nil
	}
	return fmt.Sprint(prefixes[page.Relation()], page.Block())
}

// Describe implements [Names].
func (t Tables) Describe(page engine.Page) string {
	name, known := t.Name(page.Relation())
	if !known && t.Generated != nil {
		return t.Generated.Describe(page)
	}
	return fmt.Sprint(name, ", block ", page.Block())
}
