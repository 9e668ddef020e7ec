package main

import (
	"bytes"
	"context"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const journalSample = "testdata/formats/sweep-1.jsonl"

func sweepOf(more ...string) []string {
	return append(strings.Fields("sweep uniform --policy stock,cooling --set buffers=128 --set accesses=3000 --vary ratio=2,8 --repeat 2"),
		more...)
}

func TestASweepIsItsRuns(t *testing.T) {
	folder := t.TempDir()
	journal, svg, picture := filepath.Join(folder, "j"), filepath.Join(folder, "p.svg"), filepath.Join(folder, "p.png")
	all := results(t, sweepOf("--resume", journal, "--plot", svg, "--plot", picture)...)
	for _, r := range all {
		alone := run(t, "uniform", r.Policy, "buffers=128 accesses=3000 ratio="+r.Vary["ratio"]+" seed="+"012"[r.Repeat:][:1])[0]
		if alone.Digest != r.Digest {
			t.Errorf("%s, %v, repeat %d is not the run of that seed", r.Policy, r.Vary, r.Repeat)
		}
	}
	if len(all) != 8 {
		t.Errorf("%d runs", len(all))
	}
	if _, err := png.Decode(bytes.NewReader(readFile(t, picture))); err != nil || !bytes.Contains(readFile(t, svg), []byte("modelled")) {
		t.Errorf("the plots: %v", err)
	}
	table := viz(sweepOf("--resume", journal)...).stdout
	for line := range strings.Lines(table) {
		isLink := strings.HasPrefix(line, "viz '#scenario=uniform")
		if len(line) > 80 && !isLink || strings.Contains(line, journal) || !strings.Contains(table, "coolclock "+buildVersion()) {
			t.Fatalf("this would not do in an email:\n%s", table)
		}
	}
}

func TestShardsMergeIntoTheWholeSweep(t *testing.T) {
	var journals []string
	runs := 0
	for _, shard := range []string{"1/3", "2/3", "3/3"} {
		journals = append(journals, filepath.Join(t.TempDir(), "j"))
		runs += len(results(t, sweepOf("--shard", shard, "--resume", journals[len(journals)-1])...))
	}
	merged := viz(sweepOf("--merge", strings.Join(journals, ","))...)
	whole := viz(sweepOf()...)
	if runs != 8 || merged.stdout != whole.stdout || !strings.Contains(merged.stderr, "8 runs are already finished") {
		t.Errorf("%d runs gave %+v", runs, merged)
	}
}

func TestAnInterruptedSweepKeepsItsRunsAndGoesOn(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "j")
	args := append(strings.Fields("sweep uniform --policy stock --set buffers=128 --vary accesses=1000,1e11 --format csv --resume"), journal)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for text := []byte(nil); bytes.Count(text, []byte("\n")) < 2 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			text, _ = os.ReadFile(journal)
		}
		interrupt()
	}()
	out := vizUntil(ctx, args...)
	if out.status != exitFailure || strings.Count(out.stdout, "\n") != 2 || !strings.Contains(out.stderr, "1 finished runs are in") {
		t.Errorf("%+v", out)
	}
}

func TestTheFirstVersionOfAJournalResumes(t *testing.T) {
	sample := string(readFile(t, journalSample))
	for name, text := range map[string]string{"whole": sample, "cut short": sample[:len(sample)-40],
		"from Windows": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		path := tempFile(t, "j", text)
		out := viz(sweepOf("--resume", path)...)
		again := viz(sweepOf("--resume", path)...)
		if out.status != exitOK || !strings.Contains(out.stderr, "already finished") || !strings.Contains(again.stderr, "8 runs") {
			t.Errorf("%s: %+v, and then %+v", name, out, again)
		}
	}
}

func TestBadSweeps(t *testing.T) {
	notes := tempFile(t, "notes", "my notes\n")
	for want, args := range map[string][]string{
		"would be spoilt":      {"--resume", notes},
		"another sweep":        {"--merge", journalSample, "--set", "backends=3"},
		"did you mean":         {"--vary", "ratoi=1,2"},
		"has no effect":        {"--vary", "live.pin=spread,none"},
		"--shard":              {"--shard", "3/2"},
		"larger than the pool": {"--vary", "batch=1,500"},
		"a page's address":     {"--site", "example.org"},
		".svg":                 {"--plot", "a.jpg"},
	} {
		if out := viz(slices.Concat(sweepOf(), args)...); out.status != exitBadInput || !strings.Contains(out.stderr, want) || out.stdout != "" {
			t.Errorf("%v: %+v", args, out)
		}
	}
	if string(readFile(t, notes)) != "my notes\n" {
		t.Error("a file that is no journal was changed")
	}
}
