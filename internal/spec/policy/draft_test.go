package policy

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
)

func editField(t *testing.T, d *Draft, key, state, value string) error {
	t.Helper()
	fields := d.Fields()
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key && f.State == state })
	if i < 0 {
		t.Fatalf("there is no field %s %s", key, state)
	}
	return d.Set(&fields[i], value)
}

func TestSettingEveryFieldToItsOwnValueChangesNoRule(t *testing.T) {
	for _, p := range slices.Concat(All(), Examples()) {
		d := Edit(p.Text)
		if (d == nil) != (p.Engine == nil) {
			t.Fatalf("the draft of %s is %v", p.Name, d)
		}
		if d == nil {
			continue
		}
		before, _ := d.Policy()
		for _, f := range d.Fields() {
			if err := d.Set(&f, f.Value); err != nil || f.Choices != nil && !slices.Contains(f.Choices, f.Value) {
				t.Errorf("%s: %+v: %v", p.Name, f, err)
			}
		}
		after, err := d.Policy()
		if err != nil || after.Text != before.Text || after.Name != p.Name+"-edited" {
			t.Errorf("%s became %s (%v)", before.Text, after.Text, err)
		}
	}
}

func TestThirdTouchCanBeMadeFromInPlace(t *testing.T) {
	d := Edit("in-place")
	for _, edit := range [][3]string{
		{"states", "", "COOL, WARM, , HOT+ref"}, {"states", "", "COOL, WARM, , HOT"}, {"states", "", "COOL, WARM, HOT"}, {"hit", "COOL", "WARM"},
	} {
		if err := editField(t, d, edit[0], edit[1], edit[2]); err != nil {
			t.Fatal(err)
		}
	}
	p, err := d.Policy()
	if err != nil {
		t.Fatal(err)
	}
	s := Named(p.Text).Engine.Spec()
	if !maps.Equal(s.Hit, engine.Moves{"COOL": "WARM", "WARM": "HOT"}) || !maps.Equal(s.Tick, engine.Moves{"HOT": "WARM", "WARM": "COOL"}) {
		t.Errorf("it is %s", p.Text)
	}
}

func TestADraftMayPassThroughAPolicyThatIsRefused(t *testing.T) {
	d := Edit("in-place")
	for _, wrong := range [][2]string{{"states", "COOL"}, {"states", "A, A"}, {"hand.every", "0"}} {
		if editField(t, d, wrong[0], "", wrong[1]) == nil {
			t.Errorf("%s = %s was taken", wrong[0], wrong[1])
		}
	}
	_ = editField(t, d, "tick", "HOT", "HOT")
	if _, err := d.Policy(); err == nil || !strings.Contains(err.Error(), "HOT") {
		t.Errorf("a hand that never cools HOT gives %v", err)
	}
	_ = editField(t, d, "tick", "HOT", "COOL")
	if _, err := d.Policy(); err != nil {
		t.Error(err)
	}
}
