package report

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/text/table"
)

// Provenance names the version and, for live runs, the hardware and the
// placement. Lines that several results share are given once.
func Provenance(results []Result) string {
	var lines []string
	add := func(more ...string) {
		for _, line := range more {
			if !slices.Contains(lines, table.Wrap(line)) {
				lines = append(lines, table.Wrap(line))
			}
		}
	}
	for _, r := range results {
		if r.Version != "" {
			add("coolclock " + r.Version)
		}
		if r.Hardware != nil {
			add("measured on: " + r.Hardware.String())
		}
	}
	for _, r := range results {
		if r.Placement != nil && r.Placement.Warning != "" {
			add("warning: " + r.Placement.Warning)
		}
	}
	return strings.Join(lines, "\n")
}

// NodeNames lists the nodes that have figures in any of the results.
func NodeNames(results []Result) []string {
	all := map[string]bool{}
	for _, r := range results {
		if r.Timing != nil {
			for node := range r.ByNode {
				all[node] = true
			}
		}
	}
	return byNumber(all)
}
