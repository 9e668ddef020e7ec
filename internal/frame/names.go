package frame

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

// Pgbench names the pages of a generated load.
type Pgbench struct{ workload.Geometry }

// Label implements [Names].
func (Pgbench) Label(page engine.Page) string {
	prefixes := map[engine.Relation]string{
		workload.AccountsIndex: "i", workload.Tellers: "t", workload.Branches: "b", workload.History: "h", workload.Loaded: "n",
	}
	return fmt.Sprint(prefixes[page.Relation()], page.Block())
}
