package advice

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/scenarios"
	"github.com/coolclock/coolclock/scenarios/run"
)

func TestTheWrittenScenarioHasAboutTheServersHitRatio(t *testing.T) {
	for _, l := range loadsFor(smallPool)[:5] {
		s := newServer(t, l, smallPool)
		s.run(30 * smallPool)
		var evidence Evidence
		s.watch(&evidence, 150, smallPool/2)
		a := s.advise(&evidence)

		var file bytes.Buffer
		if err := a.WriteScenario(&file); err != nil {
			t.Fatal(err)
		}
		text := file.String()
		sc, err := scenarios.Parse("observed.toml", &file)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		sc.Policies, sc.Settings.Accesses, sc.Settings.Backends = []string{"stock"}, 300_000, 1
		results, err := run.Scenario(t.Context(), sc, run.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %.2f%%, and the server had %.2f%%", l.name, 100*results[0].HitRatio, 100*a.HitRatio)
		tolerance := 0.02
		if strings.Contains(text, "'scan'") {
			tolerance = 0.05 // The run has few scans, and draws them at random.
		}
		if math.Abs(results[0].HitRatio-a.HitRatio) > tolerance {
			t.Errorf("that is too far, from\n%s", text)
		}
	}
}
