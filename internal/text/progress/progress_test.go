package progress

import (
	"errors"
	"slices"
	"testing"
)

func TestAPartTellsItsShareOfTheWhole(t *testing.T) {
	var told []float64
	enough := errors.New("that is enough")
	whole := Func(func(done float64, _ string) error {
		told = append(told, done)
		return enough
	})
	for _, done := range []float64{Unknown, 0.5, 1} {
		if err := whole.Part(1, 4)(done, ""); !errors.Is(err, enough) {
			t.Errorf("the error was lost: %v", err)
		}
	}
	if !slices.Equal(told, []float64{0.25, 0.375, 0.5}) {
		t.Errorf("the whole was told %v", told)
	}
	if err := Func(nil).Part(0, 1)(1, ""); err != nil {
		t.Errorf("with nobody to tell: %v", err)
	}
}
