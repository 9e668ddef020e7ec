package mode

import "testing"

func TestWhatEachModeIs(t *testing.T) {
	for m, want := range map[Mode][3]bool{ // generated, in turns, clocked
		Modelled: {true, false, true}, Measured: {true, false, true}, Turns: {true, true, false},
		Reference: {false, true, false}, Trace: {false, true, false}, Replay: {false, true, false}, Race: {},
	} {
		if got := [3]bool{m.Generated(), m.InTurns(), m.Clocked()}; got != want {
			t.Errorf("%s is %v", m, got)
		}
	}
}
