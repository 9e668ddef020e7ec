package report

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/table"
)

// Provenance names the version and, for live runs, the hardware and the
// placement. It warns of settings that had no effect. Lines that several results share are given once.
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
	for _, w := range IgnoredByAll(results) {
		add("warning: " + w.String())
	}
	return strings.Join(lines, "\n")
}

// IgnoredByAll lists the settings that had no effect on any of the results.
func IgnoredByAll(results []Result) (warnings []settings.Warning) {
	for _, name := range settings.Names() {
		hadEffect := slices.ContainsFunc(results, func(r Result) bool { return r.Ignored[name] == "" })
		if len(results) > 0 && !hadEffect {
			warnings = append(warnings, settings.Warning{Setting: name, Reason: results[0].Ignored[name]})
		}
	}
	return warnings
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
