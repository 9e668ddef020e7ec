package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

func TestAJournalKeepsWholeRunsAndOnlyThoseOfItsSweep(t *testing.T) {
	const small = "policy=stock,lru buffers=32 accesses=500"
	p, path := planOf(t, "uniform", small, 2, Axis{"ratio", []string{"2", "8"}}), filepath.Join(t.TempDir(), "journal")
	job := Job{Plan: p, Shard: Shard{1, 1}, Done: Results{}}
	journal, err := p.Open(path, "viz sweep", job.Done)
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	job.Keep = journal.Add
	if err := job.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	for cut, want := range map[int]int{0: 8, 30: 7} {
		read := Results{}
		if _, err := p.Read("j", strings.NewReader(string(text[:len(text)-cut])), read); err != nil || len(read) != want {
			t.Errorf("without its last %d bytes it has %d runs, want %d: %v", cut, len(read), want, err)
		}
		for k, r := range read {
			if r.Digest != job.Done[k].Digest {
				t.Errorf("run %v is read back as another", k)
			}
		}
	}
	other := planOf(t, "uniform", small, 2, Axis{"ratio", []string{"2", "4"}})
	if _, err := other.Read("j", strings.NewReader(string(text)), Results{}); !badinput.IsFault(err) {
		t.Errorf("another sweep reads it with the error %v", err)
	}
}
