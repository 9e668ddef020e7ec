package badinput

import "testing"

func TestNearestSuggestsNothingWhenNothingIsNear(t *testing.T) {
	known := []string{"run", "buffers", "bgwriter.delay", "cost.write", "HOT", "r8i"}
	for name, want := range map[string]string{
		"rnu": "run", "bufers": "buffers", "delay": "bgwriter.delay", "bgwriter_delay": "bgwriter.delay", "hot": "HOT", "r8": "r8i",
		"promote_after": "", "xy": "", "q": "", "": "", "window": "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("%q suggests %q, want %q", name, got, want)
		}
	}
	if got := Unknown("key", "window", known[:2]).Error(); got != `unknown key "window". The choices are run, buffers` {
		t.Error(got)
	}
}
