package textbook_test

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/testenv"
)

func openRecording(t *testing.T, name string) *os.File {
	file, err := os.Open(testenv.Data(t, "postgres", "applications", name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func recordedPages(t *testing.T, name string) (pages []engine.Page) {
	reader, err := trace.Open(name, openRecording(t, name), new(trace.Relations), trace.Options{})
	block := make([]trace.Record, 1024)
	for n := 0; err == nil; {
		n, err = reader.Read(block)
		for _, record := range block[:n] {
			pages = append(pages, record.Page)
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return pages
}

// libCacheSim's misses come from ratios of four decimals, and lirs agrees with it to those. W-TinyLFU
// leaves its sketch and its hashes to whoever writes it, so two versions only come near each other.
func TestLIRSAndWTinyLFUBesideLibCacheSim(t *testing.T) {
	rows, err := csv.NewReader(openRecording(t, "misses.csv")).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("misses.csv has no figures: ", err)
	}
	traces := map[string][]engine.Page{}
	for _, row := range rows[1:] {
		figure := func(column string) int {
			n, _ := strconv.Atoi(row[slices.Index(rows[0], column)]) // A 0 fails below.
			return n
		}
		if traces[row[0]] == nil {
			traces[row[0]] = recordedPages(t, row[0])
		}
		pages := traces[row[0]]
		for policy, tolerance := range map[string]float64{"lirs": 0.00005 * float64(len(pages)), "wtinylfu": 0.06 * float64(figure("wtinylfu"))} {
			pool, err := textbook.New(textbook.PolicyNamed(policy), figure("buffers"))
			if err != nil {
				t.Fatal(err)
			}
			misses := 0
			for _, page := range pages {
				if outcome, _ := pool.Serve(&textbook.Request{Page: page}); !outcome.Hit { // Nothing is pinned.
					misses++
				}
			}
			t.Logf("%s, %s buffers: %s misses %d times, and libCacheSim's %d", row[0], row[1], policy, misses, figure(policy))
			if math.Abs(float64(misses-figure(policy))) > tolerance {
				t.Errorf("they are more than %.0f apart", tolerance)
			}
		}
	}
}
