package sweep

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

func planOf(t *testing.T, scenario, settings string, repeats int, axes ...Axis) *Plan {
	t.Helper()
	sc, err := scenarios.Load(scenario)
	if err == nil {
		err = sc.SetAll(settings)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &Plan{Scenario: sc, Options: runner.Options{Driver: runner.Sim}, Axes: axes, Repeats: repeats}
}

func textOf(t *testing.T, r Reply, done Results) string {
	t.Helper()
	var out strings.Builder
	if err := r.Print(&out, done); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The seeds differ far more than the policies do, so only a comparison seed by seed gives these ranges.
func TestAReplyGivesEachChangeWithItsRange(t *testing.T) {
	p := planOf(t, "uniform", "policy=stock,ghost buffers=128", 3, Axis{"ratio", []string{"2", "8"}})
	done := Results{}
	for repeat, runs := range [][2]struct{ misses, tps float64 }{
		{{1000, 100}, {900, 101}},
		{{2000, 200}, {1900, 210}},
		{{4000, 400}, {3200, 392}},
	} {
		for policy, run := range runs {
			done[key{1, repeat, policy}] = report.Result{
				Buffers: 128, Accesses: 10_000, Misses: int64(run.misses), Repeat: repeat + 1,
				Timing: &report.Timing{TimeBasis: report.Modelled, Seconds: 1, TPS: run.tps},
			}
		}
	}
	text := textOf(t, Reply{p, []string{"viz", "sweep", "uniform"}, "https://example.org/app/"}, done)
	words := strings.Join(strings.Fields(text), " ")
	for _, want := range []string{
		"viz sweep uniform",
		"128 1 MB 8 MB 16 10,000",
		"1,900 -10.0% -20.0 to -5.0",
		"+1.0% -2.0 to +5.0",
		"Times are modelled",
		"at ratio=8: https://example.org/app/#scenario=uniform&policy=stock,ghost&buffers=128&ratio=8",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestTheLinkOfAReplyGivesTheSameRunWithoutTheFiles(t *testing.T) {
	profile, err := scenarios.LoadMachine("r8i")
	if err != nil {
		t.Fatal(err)
	}
	machine := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(machine, profile.TOML(), 0o600); err != nil {
		t.Fatal(err)
	}
	p := planOf(t, testenv.Data(t, "own-tables-1.toml"), "policy=stock,batched,in-place,ghost,lru accesses=3000 machine="+machine, 1)
	job := Job{Plan: p, Shard: Shard{1, 1}, Done: Results{}}
	if err := job.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(textOf(t, Reply{Plan: p, Site: "https://example.org/"}, job.Done)), "\n")
	if err := os.Remove(machine); err != nil {
		t.Fatal(err)
	}
	shared, err := link.Parse(lines[len(lines)-1])
	if err != nil {
		t.Fatal(err)
	}
	again, err := runner.Results(shared.Scenario, p.Options)
	if err != nil || len(again) != 4 {
		t.Fatalf("%d runs: %v", len(again), err)
	}
	for policy, r := range again {
		if want := job.Done[key{policy: policy}]; r.Digest != want.Digest {
			t.Errorf("%s: the link gives %s, and the sweep %s", r.Policy, r.Digest, want.Digest)
		}
	}
}

func TestAShellReadsTheCommandBackWordForWord(t *testing.T) {
	words := []string{"my file.toml", "--set", "reference=A +B* it's", "#a=1&b=$HOME", "--policy", strings.Repeat("p,", 25)}
	text := shellText(append([]string{"printf", `%s\n`}, words...))
	out, err := exec.Command(testenv.Program(t, "sh"), "-c", text).Output()
	if got := strings.Split(strings.TrimSpace(string(out)), "\n"); err != nil || !slices.Equal(got, words) || !strings.Contains(text, "\\\n") {
		t.Errorf("%s\ngives %q: %v", text, got, err)
	}
}
