package workload

import (
	"fmt"
	"sort"

	"github.com/coolclock/coolclock/engine"
)

// The relations of a pgbench database, and the table that bulk loads fill.
const (
	Accounts engine.Relation = iota + 1
	AccountsIndex
	Tellers
	Branches
	History
	Loaded
)

var pgbenchNames = [...]string{
	Accounts: "pgbench_accounts", AccountsIndex: "pgbench_accounts_pkey", Tellers: "pgbench_tellers",
	Branches: "pgbench_branches", History: "pgbench_history", Loaded: "bulk_load",
}

// Measured on PostgreSQL 18.6, with freshly built tables. Branches have shorter
// rows than tellers; their figure is worked out from the row size.
const (
	accountsPerPage  = 61
	accountsPerLeaf  = 366
	childrenPerPage  = 284
	tellersPerPage   = 185
	branchesPerPage  = 226
	historyPerPage   = 157
	accountsPerScale = 100_000
	tellersPerScale  = 10
)

// MaxDataPages keeps every block number within 32 bits.
const MaxDataPages = 1<<32 - 1

// Geometry is the layout of pgbench's accounts table and its primary key.
type Geometry struct {
	accounts int64
	levels   []level // from the root down
}

// level is one level of the index.
type level struct {
	first, pages    uint32 // its blocks
	accountsPerPage int64
}

// NewGeometry lays out a table of so many accounts. If the index is shallower
// than indexLevels, single-page levels are added on top.
func NewGeometry(accounts int64, indexLevels int) Geometry {
	accounts = max(accounts, 1)
	g := Geometry{accounts: accounts}
	block := uint32(1) // block 0 is the metapage, which backends cache privately
	for span := int64(accountsPerLeaf); ; span = min(span*childrenPerPage, accounts) {
		pages := uint32(ceilDiv(accounts, span))
		g.levels = append([]level{{block, pages, span}}, g.levels...)
		block += pages
		if pages == 1 && len(g.levels) >= indexLevels {
			return g
		}
	}
}

// GeometryOfSize is the largest layout whose heap and index together fit in so
// many pages, or the smallest layout if none does.
func GeometryOfSize(pages int64, indexLevels int) Geometry {
	heapPages := sort.Search(int(min(pages, MaxDataPages)), func(heap int) bool {
		g := NewGeometry(int64(heap+1)*accountsPerPage, indexLevels)
		return g.HeapPages()+g.IndexPages() > pages
	})
	return NewGeometry(int64(max(heapPages, 1))*accountsPerPage, indexLevels)
}

// HeapPages is the size of the accounts table.
func (g Geometry) HeapPages() int64 { return ceilDiv(g.accounts, accountsPerPage) }

// IndexPages is the size of its primary key, with the metapage.
func (g Geometry) IndexPages() int64 {
	if len(g.levels) == 0 {
		return 0 // This is the zero Geometry.
	}
	return int64(g.levels[0].first) + 1
}

// IndexLevels is the depth of the primary key.
func (g Geometry) IndexLevels() int { return len(g.levels) }

func (g Geometry) scale() int64 { return max(g.accounts/accountsPerScale, 1) }

// Extents gives the length in pages of each relation of fixed size, by its number.
func (g Geometry) Extents() []int64 {
	return []int64{
		Accounts: g.HeapPages(), AccountsIndex: g.IndexPages(),
		Tellers: ceilDiv(g.scale()*tellersPerScale, tellersPerPage), Branches: ceilDiv(g.scale(), branchesPerPage),
	}
}

// Describe names a page, as in "pgbench_accounts_pkey, leaf block 88".
func (g Geometry) Describe(page engine.Page) string {
	name, role := fmt.Sprintf("relation %d", page.Relation()), ""
	if rel := page.Relation(); rel >= Accounts && rel <= Loaded {
		name = pgbenchNames[rel]
	}
	if page.Relation() == AccountsIndex {
		switch leaves := g.levels[len(g.levels)-1]; {
		case page.Block() == 0:
			role = "meta "
		case page.Block() == g.levels[0].first:
			role = "root "
		case page.Block() <= leaves.pages:
			role = "leaf "
		default:
			role = "inner "
		}
	}
	return fmt.Sprintf("%s, %sblock %d", name, role, page.Block())
}

// lookup appends a statement that descends the index to one account's row.
func (g *Geometry) lookup(out []Access, account int64, onHeap Actions) []Access {
	does := Statement
	for _, l := range g.levels {
		block := int64(l.first)
		if l.pages > 1 {
			block += account / l.accountsPerPage
		}
		out = append(out, access(AccountsIndex, block, engine.Normal, does))
		does = 0
	}
	return append(out, access(Accounts, account/accountsPerPage, engine.Normal, onHeap))
}

// nthPage numbers the heap's pages and then the index's.
func (g *Geometry) nthPage(n int64) (engine.Relation, int64) {
	if heap := g.HeapPages(); n >= heap {
		return AccountsIndex, n - heap
	}
	return Accounts, n
}

func access(rel engine.Relation, block int64, strategy engine.Strategy, does Actions) Access {
	kind := engine.Heap
	if rel == AccountsIndex {
		kind = engine.Index
	}
	return Access{engine.Request{Page: engine.PageOf(rel, uint32(block)), Kind: kind, Strategy: strategy}, does}
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
