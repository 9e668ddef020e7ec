package state

import (
	"fmt"

	"github.com/coolclock/coolclock/internal/text/number"
)

// Curve is the misses of a trace under some policies, over a range of pool sizes.
type Curve struct {
	Sizes    []int
	Policies []string
	Misses   [][]int64 // by policy, and then by size
	Accesses int64
	Note     string
}

// Percent is a miss ratio.
func (c *Curve) Percent(policy, size int) float64 {
	return 100 * number.Ratio(c.Misses[policy][size], c.Accesses)
}

// Records has a header, and a row for each size.
func (c *Curve) Records() [][]string {
	records := [][]string{{"buffers", "GB"}}
	for _, policy := range c.Policies {
		records[0] = append(records[0], policy+" miss %")
	}
	for n, size := range c.Sizes {
		record := []string{fmt.Sprint(size), number.GB(size)}
		for i := range c.Policies {
			record = append(record, fmt.Sprintf("%.3f", c.Percent(i, n)))
		}
		records = append(records, record)
	}
	return records
}
