package claims

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

func all(t *testing.T) []Claim {
	t.Helper()
	claims, err := All()
	if err != nil {
		t.Fatal(err)
	}
	return claims
}

func TestEveryClaimCanBeRunAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "claims.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range all(t) {
		if _, err := (&Job{Claims: []Claim{c}, Seeds: 1, Full: true}).plan(); err != nil || !strings.Contains(string(manual), "`"+c.Name+"`") {
			t.Errorf("%s is not in docs/claims.md, or: %v", c.Name, err)
		}
		for _, f := range c.Figures {
			_, known := measures[f.Measure]
			if known != (f.Needs == "") || known && (f.Tolerance <= 0 || f.Points == nil || !slices.Contains([]Arm{Before, After, Change}, f.Of)) {
				t.Errorf("%s has the figure %+v", c.Name, f)
			}
		}
	}
}

func TestStocksUniformHitRatiosAndEvictionShareAreReproduced(t *testing.T) {
	job := Job{Seeds: 1, Change: func(sc *scenarios.Scenario) error { return sc.Set("backends", "8") }} // which is quicker, and changes neither
	for _, c := range all(t) {
		if c.Figures = slices.DeleteFunc(c.Figures, func(f Figure) bool { return f.Of != Before }); c.Scenario == "uniform" {
			job.Claims = append(job.Claims, c)
		}
	}
	outcomes, err := job.Run(t.Context())
	if err != nil || len(outcomes) != 9 {
		t.Fatal(len(outcomes), err)
	}
	for _, o := range outcomes {
		if l, err := link.Parse(o.Link); o.Verdict != Reproduced || err != nil || l.Scenario.Policies[0] != "stock" {
			t.Errorf("%s at %s: %+v (%v)", o.Claim, o.At, o.Numbers, err)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		published float64
		isChange  bool
		ours      []float64
		want      Verdict
	}{
		{5, true, []float64{3.9, 4.3}, Reproduced},
		{5, true, []float64{1, 2}, DirectionOnly},
		{5, true, []float64{9, 9}, DirectionOnly},
		{5, true, []float64{-0.5, 3}, NotReproduced},
		{5, true, []float64{0.01, 0.02}, NotReproduced},
		{0, true, []float64{2, 2}, NotReproduced},
		{5, false, []float64{1, 2}, NotReproduced},
	} {
		if got := judge(c.published, 1, c.isChange, c.ours); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
