package policy

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestRulesComeFromTheSpec(t *testing.T) {
	for name, want := range map[string]string{
		"stock": "A page is loaded as usage 1. A hit moves it up by one from usage 0 as far as usage 5. " +
			"The hand takes the first unpinned buffer that is usage 0, and moves the others down by one from usage 5 as far as usage 0.",
		"cooling": "A hit moves it from COOL or HOT to HOT+ref. The hand takes the first unpinned buffer that is COOL. " +
			"Only after a whole lap without one does it move the others from HOT+ref to HOT and from HOT to COOL. Ahead of the hand,",
		"ghost":          "whose end promotes a page from probation 2 to count 1",
		"hot-index":      "or as HOT if it belongs to an index",
		"other-lap":      "On one lap in 2 it moves",
		"early-fallback": "Only after 8 ticks",
	} {
		if got := Named(name).Rules(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestNoTwoPoliciesHaveTheSameRules(t *testing.T) {
	nameOf := map[string]string{}
	for _, p := range slices.Concat(All(), Examples()) {
		if other, taken := nameOf[p.Rules()]; taken && p.Engine != nil {
			t.Errorf("%s and %s: %s", other, p.Name, p.Rules())
		}
		nameOf[p.Rules()] = p.Name
	}
}

func TestLegends(t *testing.T) {
	hotCool := []Level{
		{Label: "COOL", Short: "COOL"}, {Label: "HOT", Short: "HOT", Warmth: 0.6}, {}, {Label: "HOT+ref", Short: "HOT+ref", Warmth: 1, Ref: true},
	}
	if got := Named("cooling").Legend(); !reflect.DeepEqual(got, hotCool) {
		t.Errorf("cooling: %+v", got)
	}
	ghost := Named("ghost").Legend()
	if ghost[3] != (Level{Label: "count 3", Short: "3", Warmth: 1}) || ghost[5] != (Level{"probation 1", "p1", true, 0.5, false}) {
		t.Errorf("ghost: %+v", ghost)
	}
}
