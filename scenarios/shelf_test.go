package scenarios

import "testing"

func TestEveryBuiltinLessonIsReadAndTheTourComesFirst(t *testing.T) {
	names := LessonNames()
	for _, name := range names {
		if l, err := BuiltinLesson(name); err != nil || l.Pages[0].Scenario == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if names[0] != Tour || Names()[0] != Opening {
		t.Errorf("the first lesson is %s, and the first scenario %s", names[0], Names()[0])
	}
}

func TestNoTraceAndNoSnapshotAreHarmless(t *testing.T) {
	sc := OfTrace(nil)
	sc.StartFrom(nil)
	if sc.IsPrivate() || len(sc.Groups(0)) != 0 {
		t.Errorf("the scenario is %+v", sc)
	}
}
