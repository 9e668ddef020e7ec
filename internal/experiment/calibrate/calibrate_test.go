package calibrate

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/scenarios"
)

// The machine that is measured here is the model itself, with costs that the fit is not told.
func TestTheFitFindsTheCostsOfAKnownMachine(t *testing.T) {
	const row, read = 80 * time.Nanosecond, 900 * time.Nanosecond
	sc, err := scenarios.Builtin("uniform")
	if err != nil {
		t.Fatal(err)
	}
	sc.Settings.Buffers = 256
	m := modeller{Job: &Job{Scenario: sc}, accesses: 20_000}

	o := Outcome{Profile: scenarios.Profile{Machine: assumedMachine(1, 1)}}
	o.Profile.Machine.OwnLine = 5
	o.setTransfers(transfers{SameNode: 40})
	truth := o.Profile
	truth.Machine.Row, truth.Machine.Read = row, read
	var measured []float64
	for _, p := range slices.Concat(fitted, checked) {
		result, err := m.run(p, &truth)
		if err != nil {
			t.Fatal(err)
		}
		measured = append(measured, result.TPS)
	}
	measured[len(measured)-1] *= 2 // In one run the machine is twice as fast as any model of it.

	if err := m.fitAndCheck(measured, &o); err != nil {
		t.Fatal(err)
	}
	if got := o.Profile.Machine; (got.Row-row).Abs() > row/20 || (got.Read-read).Abs() > read/20 {
		t.Errorf("a row costs %v and a read %v, want %v and %v", got.Row, got.Read, row, read)
	}
	for i, want := range []float64{0, 0, 0, -0.5} {
		if math.Abs(o.Checks[i].Error-want) > 0.03 {
			t.Errorf("%+v, want an error of %v", o.Checks[i], want)
		}
	}
}

func TestRoundsInWhichTheCPUsMovedAreLeftOut(t *testing.T) {
	near, far := transfers{SameNode: 20}, transfers{SameNode: 100}
	all := []round{{far, far, []float64{1}}, {near, near, []float64{2}}, {near, far, []float64{3}}, {transfers{25}, near, []float64{4}}}
	if kept := usual(all); len(kept) != 2 || kept[0].tps[0] != 2 || kept[1].tps[0] != 4 {
		t.Errorf("it keeps %v", kept)
	}
}

func TestADistanceThatTheMachineLacksTakesTheNearestCost(t *testing.T) {
	var o Outcome
	o.setTransfers(transfers{SameNode: 30, OtherSocket: 120})
	if want := (sim.Machine{SameNode: 30, SameSocket: 30, OtherSocket: 120}); o.Profile.Machine != want || len(o.Readings) != 2 {
		t.Errorf("the machine is %+v, from %v", o.Profile.Machine, o.Readings)
	}
}
