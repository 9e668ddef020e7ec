package table

import (
	"slices"
	"strings"
	"testing"
)

func TestLabelsGoLeftAndFiguresRight(t *testing.T) {
	got := Grid([][]string{{"policy", "hit %", "µs"}, {"lru", "7.5", ""}, {"in-place", "100.0", "12"}}, 1)
	want := "policy    hit %  µs\nlru         7.5   -\nin-place  100.0  12"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFiguresThatDoNotFitGoIntoAnotherTable(t *testing.T) {
	rows := [][]string{{"n", "aaaa", "bbbb", "a figure wider than any line"}, {"1", "2", "3", "4"}}
	got := Layout{Labels: 1, Gap: 1, Width: 11}.Tables(rows)
	want := []string{"n aaaa bbbb\n1    2    3", "n a figure wider than any line\n1                            4"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColumnsAreRowsTurned(t *testing.T) {
	got := Columns([][]string{{"policy", "lru"}}, [][]string{{"misses", "9"}})
	if want := Grid([][]string{{"policy", "misses"}, {"lru", "9"}}, 1); len(got) != 1 || got[0] != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAListHasNoDashesAndNoSpacesAtTheEnd(t *testing.T) {
	if got := List([][]string{{"a", "", "x"}, {"long", "b", ""}}); got != "a        x\nlong  b" {
		t.Errorf("got %q", got)
	}
}

func TestWrappedTextFitsAnEmailAndKeepsItsWords(t *testing.T) {
	text := strings.Repeat("the hand takes a victim ", 20)
	wrapped := Wrap(text)
	for line := range strings.SplitSeq(wrapped, "\n") {
		if len(line) > EmailWidth {
			t.Errorf("%q is too long", line)
		}
	}
	if !slices.Equal(strings.Fields(wrapped), strings.Fields(text)) {
		t.Errorf("the words changed: %s", wrapped)
	}
}

func TestUsersTextIsNeverAFormulaInCSV(t *testing.T) {
	var out strings.Builder
	err := WriteCSV(&out, [][]string{{"=1+1", "a,b", "\x1b[2J", "plain"}})
	if want := "'=1+1,\"a,b\",\uFFFD[2J,plain\n"; err != nil || out.String() != want {
		t.Errorf("got %q and %v, want %q", out.String(), err, want)
	}
}
