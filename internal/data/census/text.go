package census

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Caveat is what a snapshot cannot say.
const Caveat = "A snapshot has no order of accesses and no hand, so it cannot say what a larger or smaller pool would do. That takes a trace."

func count64(n int) string { return number.Count(int64(n)) }

// Total is one figure of a whole snapshot, as text.
type Total struct{ Label, Value string }

// Totals has the same labels for every snapshot.
func (s *Summary) Totals() []Total {
	figures := []Total{
		{Label: "buffers", Value: count64(s.Buffers)}, {Label: "size", Value: number.Size(s.Buffers)},
		{Label: "used", Value: count64(s.Used)}, {Label: "dirty", Value: count64(s.Dirty)}, {Label: "pinned", Value: count64(s.Pinned)},
	}
	for usage, n := range s.UsageCounts {
		figures = append(figures, Total{Label: fmt.Sprint("usage ", usage), Value: count64(n)})
	}
	return figures
}

// Sides lists the snapshots, the earlier first.
func (s *Summary) Sides() []*Summary {
	if s.Change == nil {
		return []*Summary{s}
	}
	return []*Summary{s.Before, s}
}

// Sentence sums the change up.
func (c *Change) Sentence() string {
	return fmt.Sprintf("%s pages are in both; %s have left, and %s have arrived.", count64(c.Kept), count64(c.Left), count64(c.Arrived))
}

// Text is the summary as tables that fit an email, with up to so many relations.
func (s *Summary) Text(most int) string {
	var names []string
	totals := make([][]string, len(s.Totals()))
	for _, side := range s.Sides() {
		names = append(names, side.Snapshot)
		for i, f := range side.Totals() {
			if totals[i] == nil {
				totals[i] = []string{f.Label}
			}
			totals[i] = append(totals[i], f.Value)
		}
	}
	rows, notes := [][]string{{"relation", "buffers", "size", "of pool", "dirty", "mean usage"}}, []string{Caveat}
	if s.Change != nil {
		rows[0], notes = []string{"relation", "before", "after", "change", "kept", "dirty"}, []string{s.Sentence(), Caveat}
	}
	for _, r := range s.Relations[:min(most, len(s.Relations))] {
		name := strings.ReplaceAll(usertext.Shorten(r.Relation), "\n", " ")
		if r.Before != nil {
			rows = append(rows, []string{name, count64(r.Before.Buffers), count64(r.Buffers), fmt.Sprintf("%+d", r.Buffers-r.Before.Buffers), count64(*r.Kept), count64(r.Dirty)})
			continue
		}
		var usage int64
		for level, n := range r.UsageCounts {
			usage += int64(level * n)
		}
		rows = append(rows, []string{
			name, count64(r.Buffers), number.Size(r.Buffers), number.Share(r.Buffers, s.Buffers), count64(r.Dirty), fmt.Sprintf("%.1f", number.Ratio(usage, int64(r.Buffers))),
		})
	}
	if more := len(s.Relations) - most; more > 0 {
		notes = append([]string{fmt.Sprintf("%s more relations are in --format csv and json.", count64(more))}, notes...)
	}
	return usertext.Printable(strings.Join([]string{strings.Join(names, ", and then "), table.Grid(totals, 1), table.Grid(rows, 1), table.Wrap(strings.Join(notes, " "))}, "\n\n"))
}
