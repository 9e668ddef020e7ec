package parallel

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestEachTaskIsDoneOnceAndCounted(t *testing.T) {
	times, last := make([]int, 1000), 0.0
	err := Each(t.Context(), len(times), 0, func(done float64, _ int) { last = done }, func(i int, note Note) error {
		times[i]++
		return note(0.5)
	})
	if err != nil || slices.Min(times) != 1 || slices.Max(times) != 1 || last != 1000 {
		t.Errorf("tasks ran %d to %d times, and %v were counted: %v", slices.Min(times), slices.Max(times), last, err)
	}
}

func TestTheFirstFailureEndsTheOthersAndIsReturned(t *testing.T) {
	failure := errors.New("the first task failed")
	err := Each(t.Context(), 1000, 0, nil, func(i int, note Note) error {
		if i == 0 {
			return failure
		}
		for note(0) == nil {
			time.Sleep(time.Millisecond)
		}
		return errors.New("it was stopped")
	})
	if !errors.Is(err, failure) {
		t.Error(err)
	}
}
