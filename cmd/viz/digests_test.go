package main

import (
	"fmt"
	"strings"
	"testing"
)

// A released run must come out the same in every later release, to the last buffer and the last modelled nanosecond.
func TestRunsOfVersion1KeepTheirDigests(t *testing.T) {
	paragraphs := strings.Split(strings.TrimSpace(string(readFile(t, "testdata/digests-1.txt"))), "\n\n")
	for _, paragraph := range paragraphs[1:] {
		command, want, _ := strings.Cut(paragraph, "\n")
		var got []string
		for _, r := range results(t, strings.Fields(command)...) {
			tps := 0.0 // A run in turns has no clock.
			if r.Timing != nil {
				tps = r.TPS
			}
			got = append(got, fmt.Sprintf("%s %s %.0f", r.Policy, r.Digest, tps))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("viz %s gave\n%s\nand version 1 gave\n%s", command, strings.Join(got, "\n"), want)
		}
	}
}
