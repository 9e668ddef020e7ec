package census

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Change compares two snapshots page by page.
type Change struct {
	Before  *Summary `json:"before"`
	Kept    int      `json:"kept"`
	Arrived int      `json:"arrived"`
	Left    int      `json:"left"`
}

// Sentence sums the change up.
func (c *Change) Sentence() string {
	return fmt.Sprintf("%s pages are in both; %s have left, and %s have arrived.", count64(c.Kept), count64(c.Left), count64(c.Arrived))
}

// InBoth reports whether a buffer of the first or the second snapshot holds a page that the other has too.
func (c *Census) InBoth(snapshot int, buf engine.Buffer) bool { return c.inBoth[snapshot][buf] }

// tellEvery is how many buffers are counted between two words of progress.
const tellEvery = 1 << 14

// compare fills in the change. The rows must still be in the order of their numbers.
func (c *Census) compare(tell progress.Func) error {
	first, second := c.Snapshots[0], c.Snapshots[1]
	before, holdings := count(first)
	c.Change = &Change{Before: &before}
	c.inBoth = [2][]bool{make([]bool, first.Buffers), make([]bool, second.Buffers)}
	for i := range c.Relations {
		c.Relations[i].Before, c.Relations[i].Kept = &holdings[i], new(int)
	}
	tellAt := func(buffer int) error {
		if buffer%tellEvery != 0 {
			return nil
		}
		return tell.Tell(progress.Unknown, "comparing the snapshots")
	}

	where := make(map[engine.Page]engine.Buffer, len(first.Residents))
	for i, r := range first.Residents {
		where[r.Page] = r.Buffer
		if err := tellAt(i); err != nil {
			return err
		}
	}
	for i, r := range second.Residents {
		if buf, found := where[r.Page]; found && !c.inBoth[0][buf] {
			c.inBoth[0][buf], c.inBoth[1][r.Buffer] = true, true
			c.Kept++
			*c.Relations[r.Page.Relation()].Kept++
		}
		if err := tellAt(i); err != nil {
			return err
		}
	}
	c.Arrived, c.Left = c.Used-c.Kept, before.Used-c.Kept
	c.findChurn(c.findRewrites())
	return nil
}

// findRewrites pairs a name's old file, which has lost all its pages, with its new one, which had none.
// It returns the old file's number by the new one's.
func (c *Census) findRewrites() map[engine.Relation]engine.Relation {
	type name struct {
		relation string
		database uint32
	}
	formerly := map[engine.Relation]engine.Relation{}
	gone := map[name]*Row{}
	for i := range c.Relations {
		if r := &c.Relations[i]; r.Fork == 0 && r.Before.Buffers > 0 && r.Buffers == 0 {
			gone[name{r.Relation, r.Database}] = r
		}
	}
	for i := range c.Relations {
		r := &c.Relations[i]
		if old := gone[name{r.Relation, r.Database}]; old != nil && r.Before.Buffers == 0 && r.Buffers > 0 {
			r.RewrittenFrom = old.Relfilenode
			formerly[r.number] = old.number
		}
	}
	return formerly
}

// rewrites explains why some names come twice in the table.
func (s *Summary) rewrites() (notes []string) {
	for _, r := range s.Relations {
		if r.RewrittenFrom != 0 {
			notes = append(notes, fmt.Sprintf("%s was rewritten from relfilenode %d to %d, as by VACUUM FULL, CLUSTER, REINDEX, TRUNCATE or "+
				"ALTER TABLE. Its old pages were dropped with their file, and not evicted.",
				usertext.Shorten(r.Relation), r.RewrittenFrom, r.Relfilenode))
		}
	}
	return notes
}
