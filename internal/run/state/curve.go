package state

import (
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/internal/text/number"
)

// Curve is the misses of a trace under some policies, over a range of pool sizes.
type Curve struct {
	Sizes     []int
	PageBytes int64
	Policies  []string
	Misses    [][]int64 // by policy, and then by size
	// FirstMisses are those of the Misses that were the trace's first touch of a page. A longer trace has a smaller share of them.
	FirstMisses [][]int64
	Accesses    int64
	Note        string
	Warning     string // It is set if the trace is too short for some of the sizes.
}

// Percent is a miss ratio.
func (c *Curve) Percent(policy, size int) float64 {
	return 100 * number.Ratio(c.Misses[policy][size], c.Accesses)
}

// FirstPercent is the part of a miss ratio that is first touches.
func (c *Curve) FirstPercent(policy, size int) float64 {
	return 100 * number.Ratio(c.FirstMisses[policy][size], c.Accesses)
}

// RepeatPercent is the rest of it: misses of pages that the trace had touched before.
func (c *Curve) RepeatPercent(policy, size int) float64 {
	return 100 * number.Ratio(c.Misses[policy][size]-c.FirstMisses[policy][size], c.Accesses)
}

// Memory is what so many buffers hold, in a unit that suits it.
func (c *Curve) Memory(buffers int) string { return number.Bytes(int64(buffers) * c.PageBytes) }

// Records has a header, and a row for each size.
func (c *Curve) Records() [][]string {
	const bufferBytes = 8192 // in which number.GB counts
	var totals, firsts []string
	for _, policy := range c.Policies {
		totals = append(totals, policy+" miss %")
		firsts = append(firsts, policy+" first-touch miss %")
	}
	records := [][]string{slices.Concat([]string{"buffers", "GB"}, totals, firsts, []string{"size"})}
	for n, size := range c.Sizes {
		for i := range c.Policies {
			totals[i] = fmt.Sprintf("%.3f", c.Percent(i, n))
			firsts[i] = fmt.Sprintf("%.3f", c.FirstPercent(i, n))
		}
		gb := number.GB(int(int64(size) * c.PageBytes / bufferBytes))
		records = append(records, slices.Concat([]string{fmt.Sprint(size), gb}, totals, firsts, []string{c.Memory(size)}))
	}
	return records
}
