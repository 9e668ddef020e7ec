// Package census counts and compares snapshots of a real server's pool.
package census

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/data/dataset"
)

// UsageCounts is the number of buffers at each usage count.
type UsageCounts [6]int

// Holding is the buffers that a relation has in one snapshot.
type Holding struct {
	Buffers     int         `json:"buffers"`
	Dirty       int         `json:"dirty"`
	UsageCounts UsageCounts `json:"usage_counts"`
}

// Summary is one snapshot, and how it differs from an earlier one if there is one.
type Summary struct {
	Snapshot    string      `json:"snapshot"`
	Buffers     int         `json:"buffers"`
	Used        int         `json:"used"`
	Dirty       int         `json:"dirty"`
	Pinned      int         `json:"pinned"`
	UsageCounts UsageCounts `json:"usage_counts"`
	*Change
	Relations []Row `json:"relations,omitempty"` // the largest first, or the most changed
}

// Change compares two snapshots page by page.
type Change struct {
	Before  *Summary `json:"before"`
	Kept    int      `json:"kept"`
	Arrived int      `json:"arrived"`
	Left    int      `json:"left"`
}

// Row is one fork of one relation.
type Row struct {
	Relation    string `json:"relation"`
	Kind        string `json:"kind"`
	Tablespace  uint32 `json:"reltablespace"`
	Database    uint32 `json:"reldatabase"`
	Relfilenode uint32 `json:"relfilenode"`
	Fork        uint8  `json:"relforknumber"`
	Holding
	Before *Holding `json:"before,omitempty"`
	Kept   *int     `json:"kept,omitempty"`

	number engine.Relation
}

// Census is one or two snapshots, counted.
type Census struct {
	Snapshots []*dataset.Snapshot
	Summary
	inBoth [2][]bool // for each buffer of each
}

// pauseEvery is how many buffers are counted between two calls of a pause.
const pauseEvery = 1 << 14

// Take counts a snapshot, or compares two that share their relations, the earlier first.
// It calls pause now and then, whose error ends it.
func Take(pause func() error, snapshots ...*dataset.Snapshot) (*Census, error) {
	c, last := &Census{Snapshots: snapshots}, snapshots[len(snapshots)-1]
	var holdings []Holding
	c.Summary, holdings = count(last)
	for i, rel := range last.Relations.All() {
		c.Relations = append(c.Relations, Row{
			Relation: rel.String(), Kind: rel.Kind.String(), Tablespace: rel.Tablespace, Database: rel.File.Database,
			Relfilenode: rel.Relfilenode, Fork: rel.Fork, Holding: holdings[i], number: engine.Relation(i),
		})
	}
	if len(snapshots) > 1 {
		if err := c.compare(pause); err != nil {
			return nil, err
		}
	}
	c.Relations = slices.DeleteFunc(c.Relations, func(r Row) bool { return r.Buffers == 0 && (r.Before == nil || r.Before.Buffers == 0) })
	slices.SortFunc(c.Relations, func(a, b Row) int {
		return cmp.Or(b.moved()-a.moved(), b.Buffers-a.Buffers, cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.Database, b.Database), cmp.Compare(a.Relfilenode, b.Relfilenode))
	})
	return c, nil
}

// InBoth reports whether a buffer of the first or the second snapshot holds a page that the other has too.
func (c *Census) InBoth(snapshot int, buf engine.Buffer) bool { return c.inBoth[snapshot][buf] }

// Number is the relation's number in the snapshots' pages.
func (r *Row) Number() engine.Relation { return r.number }

func (r *Row) moved() int {
	if r.Before == nil {
		return 0
	}
	return max(r.Buffers-r.Before.Buffers, r.Before.Buffers-r.Buffers)
}

func count(s *dataset.Snapshot) (Summary, []Holding) {
	sum := Summary{Snapshot: s.Name, Buffers: s.Buffers, Used: len(s.Residents), Pinned: s.Pinned}
	holdings := make([]Holding, len(s.Relations.All()))
	for _, r := range s.Residents {
		h := &holdings[r.Page.Relation()]
		h.Buffers++
		h.UsageCounts[r.Usage]++
		if sum.UsageCounts[r.Usage]++; r.Dirty {
			h.Dirty++
			sum.Dirty++
		}
	}
	return sum, holdings
}

func (c *Census) compare(pause func() error) error {
	first, second := c.Snapshots[0], c.Snapshots[1]
	before, holdings := count(first)
	c.Change, c.inBoth = &Change{Before: &before}, [2][]bool{make([]bool, first.Buffers), make([]bool, second.Buffers)}
	for i := range c.Relations {
		c.Relations[i].Before, c.Relations[i].Kept = &holdings[i], new(int)
	}
	where := make(map[engine.Page]engine.Buffer, len(first.Residents))
	for i, r := range first.Residents {
		if where[r.Page] = r.Buffer; i%pauseEvery == 0 {
			if err := pause(); err != nil {
				return err
			}
		}
	}
	for i, r := range second.Residents {
		if buf, found := where[r.Page]; found && !c.inBoth[0][buf] {
			c.inBoth[0][buf], c.inBoth[1][r.Buffer] = true, true
			c.Kept++
			*c.Relations[r.Page.Relation()].Kept++
		}
		if i%pauseEvery == 0 {
			if err := pause(); err != nil {
				return err
			}
		}
	}
	c.Arrived, c.Left = c.Used-c.Kept, before.Used-c.Kept
	return nil
}

// Records has a header, and a row for each relation.
func (s *Summary) Records() [][]string {
	header := []string{"relation", "kind", "reltablespace", "reldatabase", "relfilenode", "relforknumber", "buffers", "dirty"}
	for usage := range s.UsageCounts {
		header = append(header, fmt.Sprint("usage_", usage))
	}
	if s.Change != nil {
		header = append(header, "buffers_before", "dirty_before", "kept")
	}
	records := [][]string{header}
	for _, r := range s.Relations {
		record := []string{r.Relation, r.Kind}
		numbers := append([]int{int(r.Tablespace), int(r.Database), int(r.Relfilenode), int(r.Fork), r.Buffers, r.Dirty}, r.UsageCounts[:]...)
		if r.Before != nil {
			numbers = append(numbers, r.Before.Buffers, r.Before.Dirty, *r.Kept)
		}
		for _, n := range numbers {
			record = append(record, strconv.Itoa(n))
		}
		records = append(records, record)
	}
	return records
}
