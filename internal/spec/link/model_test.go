package link

import (
	"strings"
	"testing"
)

func TestALinkOfModel1IsNeverFastForwardedByItself(t *testing.T) {
	for text, want := range map[string]string{
		"buffers=131072&model=1":                   "fast_forward=false",
		"buffers=131072&fast_forward=true&model=1": "fast_forward=true",
		"buffers=65536&model=1":                    "",
		"buffers=131072&model=2":                   "",
		"buffers=131072":                           "",
	} {
		l, err := Parse("scenario=uniform&" + text)
		if err != nil {
			t.Fatal(err)
		}
		got := l.String()
		if l.Model != ModelVersion || !strings.Contains(got, want) || want == "" && strings.Contains(got, "fast_forward") {
			t.Errorf("%s became %s", text, got)
		}
	}
}
