package job

import (
	"errors"
	"slices"
	"testing"
)

// diary has tasks that note their name for each of two frames.
type diary struct {
	Queue
	notes []string
}

func (d *diary) task(name string, kind Kind) Task {
	return Task{Label: name, Kind: kind, Work: func() error {
		d.notes = append(d.notes, name)
		if err := d.Yield(); err != nil {
			return err
		}
		d.notes = append(d.notes, name+" ends")
		return nil
	}}
}

func (d *diary) drain() {
	for !d.Empty() {
		d.Allow(0)
		d.Resume()
	}
}

func TestALaterTaskReplacesOnlyMovement(t *testing.T) {
	for kind, want := range map[Kind][]string{
		Essential: {"first", "first ends", "second", "second ends"},
		Stepping:  {"first", "first ends", "second", "second ends"},
		Moving:    {"first", "second", "second ends"},
		Playback:  {"first", "second", "second ends"},
	} {
		var d diary
		d.Add(d.task("first", kind))
		d.Resume()
		d.Add(d.task("second", Essential))
		d.drain()
		if !slices.Equal(d.notes, want) {
			t.Errorf("after a task of kind %d: %q", kind, d.notes)
		}
	}
}

func TestAMoveFollowsUnlessSomethingElseIsWanted(t *testing.T) {
	for waiting, wantMove := range map[Kind]bool{Stepping: true, Essential: false, Moving: false} {
		var d diary
		d.Append(d.task("waiting", waiting))
		d.Then(d.task("move", Moving))
		d.drain()
		if (d.notes[0] == "move") != wantMove {
			t.Errorf("before a task of kind %d: %q", waiting, d.notes)
		}
	}
}

func TestCancellingWaitsForWorkThatMustBeFinished(t *testing.T) {
	var q Queue
	finished := false
	q.Add(Task{Kind: Moving, Work: func() error {
		finished = q.YieldUncancelled() == nil
		return q.Yield()
	}})
	q.Resume()
	q.Cancel(Stepping)
	j, ended := q.Resume()
	if !finished || !ended || !errors.Is(j.Err, ErrCancelled) {
		t.Errorf("finished %v, ended %v, with %v", finished, ended, j.Err)
	}
}
