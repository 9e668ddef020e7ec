package replay

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

func readTrace(content []byte) (*dataset.Trace, error) {
	file := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	return dataset.ReadTrace("trace", file, trace.Options{}, nil)
}

// bothWays plays a trace as the app does, and as viz replay does.
func bothWays(t *testing.T, content []byte, settings string) (drawn, replayed []report.Result) {
	t.Helper()
	read, err := readTrace(content)
	if err != nil {
		t.Fatal(err)
	}
	sc := scenarios.OfTrace(read)
	if err := sc.SetAll(settings); err != nil {
		t.Fatal(err)
	}
	if drawn, err = runner.Results(sc, runner.Options{Driver: runner.Sim}); err != nil {
		t.Fatal(err)
	}
	job := Job{Open: read.Open, Relations: read.Relations, Policies: sc.Policies, Sizes: []int{sc.Settings.Buffers}, Settings: sc.Settings}
	outcomes, err := job.Run()
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range outcomes {
		replayed = append(replayed, o.Result)
	}
	return drawn, replayed
}

func TestBothPathsGiveTheSameFiguresForATrace(t *testing.T) {
	recorded := readCSV(t, testenv.Data(t, "postgres", "oracle", "precool-lagging-250", "accesses.csv.gz"))
	header, rows := recorded[:1], recorded[1:]
	withoutRounds := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return slices.Contains(row, "bgwriter") })
	for name, records := range map[string][][]string{
		"its own rounds":            recorded,
		"no rounds":                 slices.Concat(header, withoutRounds),
		"rounds only in later rows": slices.Concat(header, withoutRounds, withoutRounds, rows),
	} {
		var content bytes.Buffer
		if err := csv.NewWriter(&content).WriteAll(records); err != nil {
			t.Fatal(err)
		}
		drawn, replayed := bothWays(t, content.Bytes(), "buffers=128 policy=cooling,stock,ghost,lru,opt")
		for i, a := range drawn {
			if b := replayed[i]; a.Misses != b.Misses || a.Evictions != b.Evictions || a.BackendWrites != b.BackendWrites {
				t.Errorf("with %s, %s has %d misses and %d writes drawn, and %d and %d replayed",
					name, a.Policy, a.Misses, a.BackendWrites, b.Misses, b.BackendWrites)
			}
		}
		if rounds := int64(len(rows) - len(withoutRounds)); name == "its own rounds" && replayed[0].BgWriter.Rounds != rounds {
			t.Errorf("the bgwriter ran %d times for the trace's %d rounds", replayed[0].BgWriter.Rounds, rounds)
		}
	}
}

func TestBothPathsRefuseAnUnpinWithNoPin(t *testing.T) {
	const rows = "relfilenode,fork,block,op\n1,0,1,read\n1,0,1,unpin\n"
	_, drawnErr := readTrace([]byte(rows))
	for _, policy := range []string{"stock", "lru"} {
		job := Job{Name: "trace", Relations: new(trace.Relations), Policies: []string{policy}, Sizes: []int{4}, Settings: Defaults()}
		job.Open = func() (*trace.Reader, error) {
			return trace.NewReader(job.Name, strings.NewReader(rows), job.Relations)
		}
		if _, err := job.Run(); !errors.Is(err, dataset.ErrNotPinned) || drawnErr == nil || err.Error() != drawnErr.Error() {
			t.Errorf("replay under %s says %v, and the app says %v", policy, err, drawnErr)
		}
	}
}
