package report

import (
	"slices"
	"strings"
)

// emailWidth is the width that mail readers leave alone.
const emailWidth = 72

// Wrap breaks text at spaces to fit an email, and indents the lines after the first.
func Wrap(text string) string {
	var out, line string
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = word
		case len(line)+len(word) >= emailWidth:
			out, line = out+line+"\n", "  "+word
		default:
			line += " " + word
		}
	}
	return out + line
}

// Provenance names the version and, for live runs, the hardware and the
// placement. Lines that several results share are given once.
func Provenance(results []Result) string {
	var lines []string
	add := func(more ...string) {
		for _, line := range more {
			if !slices.Contains(lines, Wrap(line)) {
				lines = append(lines, Wrap(line))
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
