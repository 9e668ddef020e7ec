package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/scenarios"
)

// noPilot fixes the settings that would otherwise need a pilot run.
const noPilot = "buffers=128 backends=4 batch=4 warmup=2000 accesses=4000 bgwriter.delay=2ms "

func TestEachBuiltinPrintedAndReadBackHasTheSameDigests(t *testing.T) {
	for _, builtin := range engine.Policies() {
		name := builtin.Name()
		// Under its own name the file would simply be taken for the built-in.
		printed := strings.Replace(viz("policy", name).stdout, `name = "`+name+`"`, `name = "copy"`, 1)
		path := tempFile(t, "copy.toml", printed)
		for _, scenario := range []string{"tpcb", "vacuum"} {
			both := run(t, scenario, name+","+path, noPilot)
			if both[1].Policy != "copy" || both[0].Digest != both[1].Digest {
				t.Errorf("%s under %s gives %s, and under %s gives %s", scenario, name, both[0].Digest, both[1].Policy, both[1].Digest)
			}
		}
	}
}

func TestAPolicyFileGoesWhereverANameDoes(t *testing.T) {
	path := tempFile(t, "mine.toml", "base = 'in-place'\nhand.every = 3\n")
	folder, line := filepath.Dir(path), strings.TrimSpace(viz("policy", path, "--line").stdout)
	scenario := filepath.Join(folder, "scenario.toml")
	text := "policy = ['stock', \"mine.toml\"]\nbuffers = 64\nwarmup = 500\naccesses = 1000\nbgwriter.delay = '2ms'\n"
	if err := os.WriteFile(scenario, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	trace := tempFile(t, "trace.txt", "1\n2\n3\n1\n4\n5\n1\n")
	for _, args := range [][]string{
		{"run", scenario},
		{"run", scenario, "--policy", path, "--driver", "live"},
		{"run", "scenario=uniform&buffers=64&warmup=0&accesses=500&policy=" + line},
		{"sweep", scenario, "--repeat", "1", "--vary", "policy=stock," + path},
		{"replay", trace, "--buffers", "2", "--policy", path},
		{"check", "same-miss", "--preemptions", "0", "--policy", path},
		{"study", "index", "--policy", path, "--set", "buffers=64", "--set", "warmup=100", "--set", "accesses=500"},
	} {
		if out := viz(args...); out.status != exitOK || !strings.Contains(out.stdout, "mine ") && !strings.Contains(out.stdout, " mine") {
			t.Errorf("viz %v: %+v", args, out)
		}
	}

	const lesson = "[[page]]\nscenario = 'uniform'\npolicy = 'mine.toml'\ntext = 'Hello.'\n"
	inlined, err := scenarios.InlinePolicies(filepath.Join(folder, "lesson.toml"), strings.NewReader(lesson))
	if err != nil {
		t.Fatal(err)
	}
	if l, err := scenarios.ParseLesson("lesson", strings.NewReader(inlined)); err != nil || l.Pages[0].Scenario.Policies[0] != line {
		t.Errorf("the lesson %q: %v", inlined, err)
	}
	if out := viz("run", "scenario=uniform&policy="+path); out.status != exitBadInput || !strings.Contains(out.stderr, "cannot be opened") {
		t.Errorf("a link opens a file: %+v", out)
	}
	if out := viz("run", path); out.status != exitBadInput || !strings.Contains(out.stderr, "this is a policy") {
		t.Errorf("a policy as the scenario: %+v", out)
	}
}

func TestEachExampleHasItsEffect(t *testing.T) {
	const (
		uniform = "buffers=512 backends=8 batch=8 warmup=10000 accesses=10000 bgwriter.delay=2ms ratio=8 "
		// A, B and C fill the pool. A is touched twice, and must then outlast the misses.
		twoTouches = "buffers=3 reference=A,B,C,A,D,E,F,G,A "
	)
	handBusy := func(r report.Result) float64 { return *r.HandBusy }
	effects := map[string]struct {
		base, scenario, settings string
		figure                   func(report.Result) float64
		most                     float64 // of the base's figure
	}{
		"third-touch": {"in-place", "reference", twoTouches, func(r report.Result) float64 { return float64(r.Hits) }, 0.5},
		"hot-index": {"in-place", "uniform", uniform + "ratio=3", func(r report.Result) float64 {
			return float64(r.ByKind["index"].Misses)
		}, 0.9},
		"other-lap": {"in-place", "uniform", uniform, func(r report.Result) float64 { return 1 / r.TicksPerVictim.Mean }, 0.9},
		"both-cool": {"in-place", "uniform", uniform, func(r report.Result) float64 { return r.TicksPerVictim.Mean }, 0.9},
		"own-line":  {"in-place", "uniform", uniform, handBusy, 0.5},
		"per-batch": {"in-place", "uniform", uniform, handBusy, 0.5},

		"batched-parts": {"partitioned", "uniform", uniform, func(r report.Result) float64 { return float64(r.HandClaims) }, 0.2},
		"early-fallback": {"cooling", "uniform", uniform + "bgwriter.lru_maxpages=0", func(r report.Result) float64 {
			return r.TicksPerVictim.Mean
		}, 0.4},
	}
	for _, example := range policy.Examples() {
		e, known := effects[example.Name]
		if !known {
			t.Fatalf("%s has no test of its effect", example.Name)
		}
		both := run(t, e.scenario, e.base+","+example.Name, e.settings)
		if base, own := e.figure(both[0]), e.figure(both[1]); !(base > 0 && own <= e.most*base) {
			t.Errorf("%s has %v, and %s has %v", example.Name, own, e.base, base)
		}
		if out := viz("check", "--policy", example.Name, "--preemptions", "0"); out.status != exitOK {
			t.Errorf("viz check: %+v", out)
		}
	}
}
