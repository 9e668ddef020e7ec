package runner

import (
	"fmt"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/scenarios"
)

func firstResult(t *testing.T, sc scenarios.Scenario) report.Result {
	t.Helper()
	results, err := Results(sc, Options{Driver: Sim})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestFastForwardIsAutomaticOnlyForALargePoolWithAClock(t *testing.T) {
	for settings, want := range map[string]bool{
		"buffers=65536": false, "buffers=65537": true, "buffers=65537 fast_forward=false": false,
		"buffers=64 fast_forward=true": true, "buffers=65537 in_turns=true": false, "buffers=65537 policy=lru fast_forward=true": false,
	} {
		s, err := outline(builtin(t, "uniform", settings), Options{Driver: Sim})
		if err != nil || s.FastForwards() != want {
			t.Errorf("%s: want %v (%v)", settings, want, err)
		}
	}
}

func TestAWarmUpThatEndsWhenSteadyIsOneOfThatLength(t *testing.T) {
	const settings = "buffers=4096 ratio=8 accesses=5000 fast_forward=true "
	auto := firstResult(t, builtin(t, "uniform", settings))
	if f := auto.FastForward; !f.Steady || f.Accesses > 100*4096 || f.Seconds <= 0 || string(auto.Settings["warmup"]) != `"auto"` {
		t.Fatalf("%+v, with warmup=%s", f, auto.Settings["warmup"])
	}
	fixed := firstResult(t, builtin(t, "uniform", settings+fmt.Sprint("warmup=", auto.FastForward.Accesses+leastSettling)))
	if fixed.Digest != auto.Digest || fixed.TPS != auto.TPS || auto.Accesses != 5000 {
		t.Errorf("%s at %v TPS when steady, and %s at %v after as many accesses", auto.Digest, auto.TPS, fixed.Digest, fixed.TPS)
	}
	if short := firstResult(t, builtin(t, "uniform", settings+"warmup=9000")); short.FastForward.Steady {
		t.Error("a pool that has not filled is called steady")
	}
	for _, warmup := range []string{"0", "1", "2"} {
		if r := firstResult(t, builtin(t, "uniform", settings+"warmup="+warmup)); r.Accesses != 5000 {
			t.Errorf("warmup=%s: %d accesses", warmup, r.Accesses)
		}
	}
}

func TestAResumedRunGivesTheSameResultAndPicture(t *testing.T) {
	sc := builtin(t, "uniform", "buffers=512 backends=8 warmup=70000 accesses=45000 fast_forward=true")
	sc.Interventions = []intervention.Intervention{
		{Step: 100, Kind: intervention.Pin, Page: engine.PageOf(1, 3)}, {Step: 30_000, Kind: intervention.AddBackends, Count: 2},
		{Step: 50_000, Kind: intervention.Scan}, {Step: 80_000, Kind: intervention.Stall},
	}
	setup, err := Prepare(sc, Options{Driver: Sim, Watched: true})
	if err != nil {
		t.Fatal(err)
	}
	play := func(from *Keyframe, keyframes *[]*Keyframe) string {
		run, err := setup.Resume("cooling", from, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		run.OnRest(func() {
			k, err := run.Save()
			if err != nil {
				t.Error(err)
			}
			*keyframes = append(*keyframes, k)
		})
		if _, err := run.Advance(setup.Steps(), time.Hour); err != nil {
			t.Fatal(err)
		}
		r := run.Result()
		text := fmt.Sprint(r.Digest, r.TPS, *r.Latency, r.ByNode["0"].TPS, *r.FastForward, len(run.Changed()))
		for buf := range engine.Buffer(512) {
			text += fmt.Sprint(run.Buffer(buf))
		}
		return text
	}
	var keyframes, ignored []*Keyframe
	want := play(nil, &keyframes)
	if len(keyframes) < 3 {
		t.Fatalf("there are only %d keyframes", len(keyframes))
	}
	for _, k := range keyframes {
		if got := play(k, &ignored); got != want {
			t.Errorf("from step %d: %.100s, and from the seed: %.100s", k.Step(), got, want)
		}
	}

	first := keyframes[0]
	earlier := append(sc.Interventions[:2:2], intervention.Intervention{Step: first.Step(), Kind: intervention.Stall})
	if !first.Suits(sc.Interventions[:2]) || first.Suits(sc.Interventions[:1]) || first.Suits(earlier) {
		t.Error("a keyframe suits a run with another past, or not one with another future")
	}
}
