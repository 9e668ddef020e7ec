package measure

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/lesson"
	"github.com/coolclock/coolclock/internal/spec/reference"
)

func TestEveryMeasureOfALessonHasAValue(t *testing.T) {
	moment := &Moment{Since: new(report.Result), Buffers: make([]state.Buffer, 2), Touched: -1}
	for _, name := range lesson.MeasureNames() {
		if name != "victim" && name != "state" && math.IsNaN(moment.Number(name)) {
			t.Errorf("a lesson may ask for %s, which has no value", name)
		}
	}
	for name := range inLessons {
		if !slices.Contains(lesson.MeasureNames(), name) {
			t.Errorf("no lesson can ask for %s", name)
		}
	}
}

func TestAFigureWithNoMeaningIsNaNAndNotZero(t *testing.T) {
	textbookInTurns := &report.Result{Accesses: 8, Hits: 2, Misses: 6}
	for name, m := range map[string]Measure{
		"ticks": Ticks, "mean ticks": MeanTicks, "fallbacks": FallbackPercent, "promotions": Promotions, "index misses": IndexMisses,
		"tps": TPS, "hand busy": HandBusyPercent, "latency": P99LatencyUs, "node": NodeTPS("0"), "cache": CPUCacheMissPercent,
	} {
		if !math.IsNaN(m(textbookInTurns)) || m.OrZero(textbookInTurns) != 0 {
			t.Errorf("%s is %v", name, m(textbookInTurns))
		}
	}
	if got := HitPercent(new(report.Result)); !math.IsNaN(got) {
		t.Errorf("the hit ratio of no accesses is %v", got)
	}
}

func TestRatios(t *testing.T) {
	r := &report.Result{
		Buffers: 10, Accesses: 200, Hits: 150, Misses: 50, Evictions: 40, BackendWrites: 3,
		ByKind: map[string]report.KindCounts{"index": {Evictions: 10}},
		Sweep:  &report.Sweep{Allocations: 50, Ticks: 250, Fallbacks: new(int64(5))},
		Timing: &report.Timing{Seconds: 2, HandBusy: new(0.25)},
	}
	for i, c := range []struct {
		measure Measure
		want    float64
	}{
		{HitPercent, 75}, {IndexEvictionPercent, 25}, {FallbackPercent, 10}, {LapsPerAllocation, 0.5},
		{ReadsPerSecond, 25}, {HandBusyPercent, 25}, {PerThousandAccesses(BackendWrites), 15},
	} {
		if got := c.measure(r); got != c.want {
			t.Errorf("case %d is %v, and should be %v", i, got, c.want)
		}
	}
}

func TestAMomentReadsThePool(t *testing.T) {
	pages, err := reference.Parse("A B")
	if err != nil {
		t.Fatal(err)
	}
	first := pages.Script().Next(0)[0].Page
	moment := &Moment{
		Buffers: []state.Buffer{{Page: first, Level: 1, Pins: 2, Flags: state.Used | state.Dirty}, {}, {}, {}},
		Levels:  []string{"usage 0", "usage 1"}, Names: pages,
	}
	got := fmt.Sprintln(moment.Number("dirty"), moment.Number("cold"), moment.Number("touched_pins"), moment.StateOf("A"), moment.StateOf("B"))
	if got != "25 0 2 1 absent\n" {
		t.Errorf("the readings are %s", got)
	}
}
