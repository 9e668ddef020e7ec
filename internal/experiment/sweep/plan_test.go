package sweep

import (
	"slices"
	"testing"

	"github.com/coolclock/coolclock/scenarios"
)

func TestRepeatsAreInterleavedAndPoliciesTakeTurnsToGoFirst(t *testing.T) {
	p := Plan{Scenario: scenarios.Scenario{Policies: []string{"a", "b"}}, Axes: []Axis{{"ratio", []string{"2", "8"}}}, Repeats: 2}
	want := []key{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 1, 0}, {1, 1, 1}, {1, 1, 0}}
	if got := p.order(Shard{1, 1}); !slices.Equal(got, want) {
		t.Errorf("the order is %v", got)
	}
}
