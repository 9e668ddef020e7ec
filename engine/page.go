package engine

// Buffer is a buffer's number, from 0. PostgreSQL's views count from 1.
type Buffer int32

const noBuffer Buffer = -1

// Relation numbers one fork of one table or index. The caller picks the numbers.
type Relation uint32

// Page is a buffer tag: a relation and a block in it. Every value is valid.
type Page uint64

// PageOf is the tag of one block of a relation.
func PageOf(rel Relation, block uint32) Page { return Page(rel)<<32 | Page(block) }

// Relation is the relation that the page belongs to.
func (p Page) Relation() Relation { return Relation(p >> 32) }

// Block is the page's block number in its relation.
func (p Page) Block() uint32 { return uint32(p) }

// Kind says what a page holds. It sorts the counters, and affects eviction
// only under a policy that has a [Spec].LoadIndex.
type Kind uint8

// The kinds of page.
const (
	Heap Kind = iota
	Index
	Other // free space maps, visibility maps, and pages of unknown kind

	kinds = 4 // a power of two, so that a mask keeps a Kind in range
)

func (k Kind) String() string { return [kinds]string{"heap", "index", "other", "other"}[k%kinds] }

// Strategy is a buffer access strategy, which is also a context of pg_stat_io.
type Strategy uint8

// Normal access uses the whole pool. The others each have a ring.
const (
	Normal Strategy = iota
	BulkRead
	BulkWrite
	Vacuum

	strategies = 4
)

func (s Strategy) String() string {
	return [strategies]string{"normal", "bulkread", "bulkwrite", "vacuum"}[s%strategies]
}

// Intent says what a request knows about its page beforehand.
type Intent uint8

const (
	// Fetch reads the page on a miss.
	Fetch Intent = iota
	// Extend adds a page to its relation, so a miss needs no read.
	Extend
	// Repin leaves the usage field alone on a hit. It is for recordings that
	// say a page was already pinned but not for how long.
	Repin
)

// Request asks for one page.
type Request struct {
	Page     Page
	Kind     Kind
	Strategy Strategy
	Intent   Intent
}
