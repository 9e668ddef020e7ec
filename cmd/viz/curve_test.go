package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
)

// warmServer is the snapshot of a full pool of 128 pages, whose first 64 are the most used,
// and a trace that goes ten times round those 64 and 16 others.
func warmServer(t *testing.T) (snapshot, trace string) {
	pool, accesses := snapshotHeader, "relfilenode,block\n"
	for block := range 128 {
		pool += fmt.Sprintf("%d,7,1663,5,0,%d,f,%d,0,\n", 128-block, block, 3*(1-block/64))
	}
	for i := range 800 {
		block := i % 80
		if block >= 64 {
			block += 1000
		}
		accesses += fmt.Sprintf("7,%d\n", block)
	}
	return tempFile(t, "pool.csv", pool), tempFile(t, "trace.csv", accesses)
}

func TestACurveShowsFirstTouchesApart(t *testing.T) {
	snapshot, trace := warmServer(t)
	curve := []string{"replay", trace, "--curve", "--policy", "stock,lru", "--buffers", "64,128,256"}
	for _, c := range []struct {
		flags       []string
		firstMisses int64
	}{{nil, 80}, {[]string{"--set", "warmup=50"}, 30}, {[]string{"--start", snapshot}, 16}} {
		for _, r := range results(t, append(curve, c.flags...)...) {
			// Only the pool of 64 is too small for the loop.
			if *r.FirstTouchMisses != c.firstMisses || (r.Misses > c.firstMisses) != (r.Buffers == 64) {
				t.Errorf("%v, %s at %d: %d of %d misses are first touches", c.flags, r.Policy, r.Buffers, *r.FirstTouchMisses, r.Misses)
			}
		}
	}
	plain := results(t, "replay", trace, "--policy", "stock", "--start", snapshot, "--hand", "9")[0]
	onCurve := results(t, append(curve, "--start", snapshot, "--hand", "9")...)[3]
	if onCurve.Digest != plain.Digest {
		t.Errorf("at the snapshot's size the curve has %+v, and a replay %+v", onCurve, plain)
	}
}

func TestACurveWarnsOfSizesThatItsTraceIsTooShortFor(t *testing.T) {
	_, trace := warmServer(t)
	curve := []string{"replay", trace, "--curve", "--policy", "lru", "--buffers", "64,128,256"}
	if out := viz(curve...); !strings.Contains(out.stderr, "too short for 1 MB and more") {
		t.Errorf("%+v", out)
	}
	if out := viz(append(curve, "--set", "warmup=80")...); strings.Contains(out.stderr, "too short") {
		t.Errorf("%+v", out)
	}
}

func TestTheAppAndTheCommandStartFromOnePolicy(t *testing.T) {
	_, trace := warmServer(t)
	if app, command := shown(t, trace).Panes[0].Policy, results(t, "replay", trace)[0].Policy; app != command {
		t.Errorf("the app starts from %s, and the command from %s", app, command)
	}
}

func TestACompressedRecordingPlays(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(readFile(t, recordingSample)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	path := tempFile(t, "run.rec.gz", packed.String())
	refused(t, "is a recording", "replay", path)
	refused(t, "is a recording", "run", path)
	p, err := play(packed.Bytes())
	if err != nil || after(p, frame.Command{Do: frame.Finish}).Step != 20000 {
		t.Errorf("it does not play to its end: %v", err)
	}
}
