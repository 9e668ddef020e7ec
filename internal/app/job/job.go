// Package job spreads long work over the frames of a screen.
//
// A job is straight-line code in a coroutine, which gives way whenever the
// frame's time is spent. So the screen answers at any speed, on one thread.
package job

import (
	"errors"
	"iter"
	"slices"
	"time"
)

// Task is one piece of work that may take many frames.
type Task struct {
	Label string // shown if it takes a while
	Kind  Kind
	Work  func() error
}

// Kind says how easily a task is dropped. Each kind is dropped more easily than the one before.
type Kind uint8

// The kinds.
const (
	Essential Kind = iota // Later tasks wait for it.
	Stepping              // Later tasks wait for it, but the user can cancel it.
	Moving                // A later task replaces it.
	Hurrying              // A later task or a pause replaces it. It is a warm-up, or a run to the end.
	Playback              // It is replaced in the same way, and shows no progress.
)

// ErrCancelled is what a task gets from [Queue.Yield], and should return, once it has been cancelled.
var ErrCancelled = errors.New("cancelled")

// Job is a task that has begun. Its own work may change its label, kind and progress.
type Job struct {
	Task
	Began time.Time
	Done  float64 // from 0 to 1, or negative if that is not known
	Err   error   // once it has ended

	resume    func() (struct{}, bool)
	suspend   func(struct{}) bool
	cancelled bool
}

// Cancelled reports whether the job has been told to stop.
func (j *Job) Cancelled() bool { return j.cancelled }

// Queue runs tasks one after another. The zero value is empty and ready.
//
// Only [Queue.Resume] and [Queue.Close] run a coroutine. Ebitengine locks its
// thread, so they must always be called from the same one.
type Queue struct {
	running  *Job
	waiting  []Task
	deadline time.Time
}

// Running is the job under way, or nil.
func (q *Queue) Running() *Job { return q.running }

// Waiting is the number of tasks that have not begun.
func (q *Queue) Waiting() int { return len(q.waiting) }

// Empty reports whether there is no work at all.
func (q *Queue) Empty() bool { return q.running == nil && len(q.waiting) == 0 }

// Idle reports whether there is no work apart from playback.
func (q *Queue) Idle() bool {
	j := q.running
	return len(q.waiting) == 0 && (j == nil || j.Kind == Playback && !j.cancelled)
}

// Add puts a task last, in place of any movement that it makes pointless.
func (q *Queue) Add(t Task) {
	q.Cancel(Moving)
	q.Append(t)
}

// Append puts a task last, and drops nothing.
func (q *Queue) Append(t Task) { q.waiting = append(q.waiting, t) }

// Prepend puts a task next.
func (q *Queue) Prepend(t Task) { q.waiting = slices.Insert(q.waiting, 0, t) }

// Then has a move follow the running job, unless another task is waiting. A
// waiting step is meant from where the move ends, so then the move still comes first.
func (q *Queue) Then(move Task) {
	if len(q.waiting) == 0 || q.waiting[0].Kind == Stepping {
		q.Prepend(move)
	}
}

// Cancel drops the tasks of a kind, and of the kinds that are dropped more easily.
// The running job learns of it when it next yields.
func (q *Queue) Cancel(least Kind) {
	if q.running != nil && q.running.Kind >= least {
		q.running.cancelled = true
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(t Task) bool { return t.Kind >= least })
}

// Allow starts a frame, in which jobs may work for about the given time.
func (q *Queue) Allow(budget time.Duration) { q.deadline = time.Now().Add(budget) }

// TimeLeft is what remains of the frame's time.
func (q *Queue) TimeLeft() time.Duration { return time.Until(q.deadline) }

// Resume runs the present job, or else the next task, until it ends or gives
// way. The queue must not be empty.
func (q *Queue) Resume() (j *Job, ended bool) {
	if q.running == nil {
		q.running = start(q.waiting[0])
		q.waiting = q.waiting[1:]
	}
	j = q.running
	if _, suspended := j.resume(); suspended {
		return j, false
	}
	q.running = nil
	return j, true
}

func start(t Task) *Job {
	j := &Job{Task: t, Began: time.Now(), Done: -1}
	// Every job is run to its end, so the coroutine never has to be stopped.
	j.resume, _ = iter.Pull(func(suspend func(struct{}) bool) {
		j.suspend = suspend
		j.Err = j.Work()
	})
	return j
}

// Close drops every task, and lets the running job wind up.
func (q *Queue) Close() {
	for q.running != nil {
		q.running.cancelled = true
		q.Resume()
	}
	q.waiting = nil
}

// Yield gives way if the frame's time is spent. A task returns its error at once.
func (q *Queue) Yield() error {
	if q.TimeLeft() > 0 && !q.running.cancelled {
		return nil
	}
	return q.NextFrame()
}

// YieldUncancelled is Yield for work that must be finished, and never fails. A
// cancellation waits for the next call of Yield.
func (q *Queue) YieldUncancelled() error {
	if q.TimeLeft() <= 0 {
		q.running.suspend(struct{}{})
	}
	return nil
}

// NextFrame gives way whether or not there is time left.
func (q *Queue) NextFrame() error {
	j := q.running
	if !j.cancelled {
		j.suspend(struct{}{})
	}
	if j.cancelled {
		return ErrCancelled
	}
	return nil
}

// Report sets the running job's progress, and then yields. It is a progress.Func; a job has its own label.
func (q *Queue) Report(done float64, _ string) error {
	q.running.Done = done
	return q.Yield()
}
