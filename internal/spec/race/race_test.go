package race

import (
	"strings"
	"testing"
)

func TestBadCasesAndSchedules(t *testing.T) {
	for text, want := range map[string]string{
		"A B": "neither a case", "A : A": "1 buffers", "A A* : B": "comes twice", "A é : B": "no page", "A b : b": "cannot do",
		"A B : A |": "backend 1 has 0", "A B : A^": "cannot do", "A B : drop": "asks for a page", "A B : A|A|A|A|A": "up to 4",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	for _, text := range []string{"3", "3:", "3:4", "-1:0", "3:0,3:1", "3:w0"} {
		if _, err := ParseSchedule(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
