package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

func readTrace(t *testing.T, content []byte) *dataset.Trace {
	t.Helper()
	file := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	read, err := dataset.ReadTrace("trace", file, trace.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// Package replay holds its own path to the same recordings.
func TestATraceThatIsDrawnDoesWhatTheServerDid(t *testing.T) {
	descriptions, _ := filepath.Glob(filepath.Join(testenv.Data(t, "postgres", "oracle"), "*", "case.json")) // The pattern is well formed.
	withRounds := 0
	for _, description := range descriptions {
		read := func(name string) []byte {
			content, err := os.ReadFile(filepath.Join(filepath.Dir(description), name))
			if err != nil {
				t.Fatal(err)
			}
			return content
		}
		server := struct {
			Name, Policy  string
			Buffers, Hand int
			Hits          int64
			EndHand       int            `json:"end_hand"`
			Ticks         int64          `json:"clock_ticks"`
			Rounds        int64          `json:"bgwriter_rounds"`
			MaxPages      int            `json:"bgwriter_lru_maxpages"`
			RingSizes     map[string]int `json:"ring_sizes"`
			Logged        bool           `json:"writes_wal_logged"`
		}{Policy: "pg18"}
		if err := json.Unmarshal(read("case.json"), &server); err != nil {
			t.Fatal(err)
		}
		if server.Rounds == 0 {
			continue
		}
		withRounds++

		accesses := readTrace(t, read("accesses.csv.gz"))
		sc := scenarios.OfTrace(accesses)
		text := fmt.Sprintf("policy=%s buffers=%d bgwriter.lru_maxpages=%d wal.logged=%t",
			server.Policy, server.Buffers, server.MaxPages, server.Logged)
		for ring, size := range server.RingSizes {
			text += fmt.Sprintf(" ring.%s=%d", ring, size)
		}
		setup := prepared(t, sc, text, Sim)
		run := started(t, setup, server.Policy)

		// The app starts a trace on an empty pool, so the server's is put in by hand.
		start, err := trace.ReadSnapshot("start", bytes.NewReader(read("start.csv.gz")), accesses.Relations)
		if err != nil {
			t.Fatal(err)
		}
		driver, isSim := run.driver.(*simDriver)
		if !isSim {
			t.Fatalf("the driver is a %T", run.driver)
		}
		if err := driver.pool.Restore(start.Residents, engine.Buffer(server.Hand)); err != nil {
			t.Fatal(err)
		}
		advance(t, run, setup.Steps())
		if got := run.Result(); got.Hits != server.Hits || got.Ticks != server.Ticks || got.Hand != server.EndHand {
			t.Errorf("%d hits, %d ticks and the hand at %d; the server had %+v", got.Hits, got.Ticks, got.Hand, server)
		}
	}
	if withRounds < 5 {
		t.Errorf("only %d recordings have rounds of the bgwriter", withRounds)
	}
}

func TestATraceThatWouldPinEveryBufferIsRefused(t *testing.T) {
	const rows = "relfilenode,fork,block,op\n" +
		"1,0,1,pin\n1,0,2,pin\n1,0,3,pin\n1,0,4,pin\n1,0,4,read\n1,0,1,unpin\n1,0,5,pin\n1,0,6,read\n"
	sc := scenarios.OfTrace(readTrace(t, []byte(rows)))
	if got := completed(t, prepared(t, sc, "", Sim), "stock"); got.Buffers != 5 || got.NoBufferErrors != 0 {
		t.Errorf("it opened on %d buffers, with %d errors", got.Buffers, got.NoBufferErrors)
	}
	sc.Settings.Buffers = 4
	if err := Check(sc, Options{Driver: Sim}); err == nil || !strings.Contains(err.Error(), "needs 5 buffers") {
		t.Errorf("on 4 buffers: %v", err)
	}
}
