package settings

import (
	"cmp"
	"slices"
	"testing"
)

func TestEverySettingReadsWhatItWritesAndHasAFieldOfItsOwn(t *testing.T) {
	defaults := Defaults()
	for i, s := range All() {
		if s.Help == "" || s.Range == "" || slices.Contains(Names()[:i], s.Name) {
			t.Errorf("%s lacks its words, or is in the table twice", s.Name)
		}
		for _, text := range slices.Concat(s.Choices, []string{s.Default, "3", "0.25", "20us"}) {
			v := defaults
			if s.Set(&v, text) != nil {
				if changed := v.Changed(&defaults); changed != nil {
					t.Errorf("%s=%s was refused, and changed %v", s.Name, text, changed)
				}
				continue
			}
			changed := slices.DeleteFunc(v.Changed(&defaults), func(name string) bool { return name == s.Name })
			again := defaults
			if err := s.Set(&again, s.Get(&v)); err != nil || again.Changed(&v) != nil || len(changed) > 0 {
				t.Errorf("%s=%s is written as %s, and also changes %v: %v", s.Name, text, s.Get(&v), changed, err)
			}
		}
	}
}

func TestUnitsAndWordsAsPostgreSQLTakesThem(t *testing.T) {
	for _, c := range [][3]string{
		{"buffers", "128MB", "16384"}, {"buffers", "4 GiB", "524288"}, {"accesses", "2e3", "2000"},
		{"bgwriter.delay", "200", "200ms"}, {"bgwriter.delay", "1000µs", "1ms"}, {"checkpoint.timeout", "5min", "300s"},
		{"wal.logged", "off", "false"}, {"batch", "AUTO", "auto"},
	} {
		v := Defaults()
		s, err := Named(c[0])
		if err = cmp.Or(err, v.Set(c[0], c[1])); err != nil || s.Get(&v) != c[2] {
			t.Errorf("%s=%s should be %s: %v", c[0], c[1], c[2], err)
		}
	}
}
