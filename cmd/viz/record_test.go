package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/stream"
	"github.com/coolclock/coolclock/internal/text/number"
)

const recordingSample = "testdata/formats/recording-1.rec"

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func play(data []byte) (*stream.Playback, error) {
	return stream.Play("mine.rec", io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func after(p *stream.Playback, c frame.Command) *frame.Frame {
	p.Send(c)
	return p.Update(0, 0)
}

func TestARecordingEndsAsItsRunDidUnderBothDrivers(t *testing.T) {
	for _, driver := range []string{"sim", "live"} {
		path := filepath.Join(t.TempDir(), "run.rec")
		results := run(t, "tpcb", "stock,cooling", "buffers=300 backends=3 warmup=1000 accesses=30000", "--record", path, "--driver", driver)
		p, err := play(readFile(t, path))
		if err != nil {
			t.Fatal(err)
		}
		f := after(p, frame.Command{Do: frame.Finish})
		for i, r := range results {
			pane := f.Panes[i]
			if f.Step != 31000 || pane.Totals[1].Value != number.Count(r.Misses) || int(pane.Hand) != r.Hand || len(pane.Buffers) != 300 {
				t.Errorf("%s, %s: step %d and %v, for %d misses", driver, r.Policy, f.Step, pane.Totals, r.Misses)
			}
		}
		if driver == "sim" && results[1].Digest != run(t, "tpcb", "cooling", "buffers=300 backends=3 warmup=1000 accesses=30000")[0].Digest {
			t.Error("recording changed the run")
		}
	}
}

func TestTheFirstVersionOfARecordingPlaysAndScrubs(t *testing.T) {
	p, err := play(readFile(t, recordingSample))
	if err != nil {
		t.Fatal(err)
	}
	first, later := p.Update(0, 0).Step, p.Update(200*time.Millisecond, 0).Step
	end := after(p, frame.Command{Do: frame.Scrub, Value: 1})
	middle := after(p, frame.Command{Do: frame.Scrub, Value: 0.5}).Step
	back := after(p, frame.Command{Do: frame.Step, N: -1}).Step
	if first >= later || back >= middle || middle >= end.Step || end.Step != 20000 ||
		after(p, frame.Command{Do: frame.Step, N: 1}).Step != middle {
		t.Errorf("steps %d and %d; %d and %d; %d", first, later, back, middle, end.Step)
	}
	in := after(p, frame.Command{Do: frame.SelectBuffer, N: 5}).Inspection
	file, _ := p.Export(frame.ScenarioFile)
	if end.Basis != "measured" || end.Panes[1].Policy != "cooling" || !strings.HasPrefix(in.Subtitle, "pgbench_") ||
		!bytes.Contains(file.Data, []byte("buffers = 64")) {
		t.Errorf("%s, %s, %q, %s", end.Basis, end.Panes[1].Policy, in.Subtitle, file.Data)
	}
}

func TestARecordingPlaysUpToACutAndNamesDamage(t *testing.T) {
	whole := readFile(t, recordingSample)
	var ends []int64
	for length := len("coolclock recording 1\n"); length < len(whole); length += 37 {
		p, err := play(whole[:length])
		if err != nil && (ends != nil || !strings.Contains(err.Error(), "before its first frame")) {
			t.Fatalf("cut at %d: %v", length, err)
		} else if err == nil {
			ends = append(ends, after(p, frame.Command{Do: frame.Finish}).Step)
		}
	}
	if !slices.IsSorted(ends) || len(slices.Compact(ends)) < 4 {
		t.Errorf("the cuts end at %v", ends)
	}
	if p, _ := play(whole[:len(whole)-1]); !strings.Contains(p.Update(0, 0).Notice.Text, "cut short") {
		t.Error("a cut goes unmentioned")
	}
	whole[len(whole)-5]++
	if p, _ := play(whole); !strings.Contains(after(p, frame.Command{Do: frame.Finish}).Notice.Text, "is damaged") {
		t.Error("a wrong byte goes unnoticed")
	}
	for head, want := range map[string]string{"2\n": "use a newer one", "1\r\n": "as a binary file"} {
		if out := viz(tempFile(t, "new.rec", "coolclock recording "+head)); out.status != exitBadInput || !strings.Contains(out.stderr, want) {
			t.Errorf("%q: %+v", head, out)
		}
	}
}

func TestWhatCannotBeShared(t *testing.T) {
	scenario := tempFile(t, "mine.toml", "buffers = 64")
	for want, args := range map[string][]string{
		"cannot be served":    {"reference", "--serve"},
		"up to 4 policies":    {"--serve", "uniform", "--policy", "stock,pg18,batched,cooling,cliff"},
		"is not HOST:PORT":    {"--serve", "localhost:http"},
		"would be replaced":   {scenario, "--record", scenario},
		"there is no folder":  {"uniform", "--record", filepath.Join(scenario, "a", "b")},
		`expected "<scenario`: {"--record", scenario},
	} {
		if out := viz(append([]string{"run"}, args...)...); out.status != exitBadInput || !strings.Contains(out.stderr, want) {
			t.Errorf("%v: %+v", args, out)
		}
	}
	if out := viz("run", recordingSample); out.status != exitBadInput || !strings.Contains(out.stderr, "is a recording") {
		t.Errorf("running a recording: %+v", out)
	}
}
