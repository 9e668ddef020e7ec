package source

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/snapshot"
	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

// load is the reading of a file, in a coroutine that gives way when the frame's time is spent.
type load struct {
	frame.Progress
	file      frame.Command
	resume    func() (struct{}, bool) // nil until it has begun
	suspend   func(struct{}) bool
	deadline  time.Time
	cancelled bool
	err       error
}

var errCancelled = errors.New("cancelled")

func (l *load) progress(done float64) error {
	l.Done = done
	return l.pause()
}

func (l *load) pause() error {
	if l.cancelled || time.Now().After(l.deadline) && !l.suspend(struct{}{}) {
		return errCancelled
	}
	return nil
}

// work reads the waiting files for a while. A coroutine starts here, and not
// in Send, because it must always be resumed from the same thread.
func (s *Switch) work(budget time.Duration) {
	l := s.loads[0]
	if l.deadline = time.Now().Add(budget); l.resume == nil {
		l.resume, _ = iter.Pull(func(suspend func(struct{}) bool) { // it is always run to its end
			l.suspend = suspend
			l.err = s.read(l)
		})
	}
	if _, running := l.resume(); !running {
		if s.loads = s.loads[1:]; l.err != nil && !l.cancelled {
			s.notice = frame.Notice{Text: l.err.Error(), IsError: true}
		}
	}
	s.seen.revision = -1
}

func (s *Switch) enqueue(file frame.Command) {
	s.loads = append(s.loads, &load{file: file, Progress: frame.Progress{Label: "Reading " + usertext.Printable(filepath.Base(file.Name)), CanCancel: true}})
}

func (s *Switch) cancelLoads() {
	for _, l := range s.loads {
		l.cancelled = true
	}
}

func (s *Switch) read(l *load) error {
	if trace.IsSnapshot(dataset.Rewound(l.file.Content)) {
		return s.readSnapshot(l)
	}
	s.lastTrace = l.file
	t, err := dataset.ReadTrace(l.file.Name, l.file.Content, s.traceOptions, l.progress)
	if err != nil {
		if strings.Contains(err.Error(), " --") {
			err = fmt.Errorf("%w. Such flags go in the last field of Open", err)
		}
		return err
	}
	s.play(scenarios.OfTrace(t))
	return nil
}

func (s *Switch) play(sc scenarios.Scenario) {
	s.turnTo(s.player)
	s.player.OpenScenario(sc)
}

// readSnapshot puts a snapshot beside the latest one that is shown.
func (s *Switch) readSnapshot(l *load) error {
	var snapshots []*dataset.Snapshot
	relations := new(trace.Relations)
	if shown, ok := s.Source.(*snapshot.Display); ok {
		snapshots = shown.Census().Snapshots
		snapshots = slices.Clone(snapshots[len(snapshots)-1:])
		relations = snapshots[0].Relations
	}
	next, err := dataset.ReadSnapshot(l.file.Name, l.file.Content, relations, l.progress)
	if err != nil {
		return err
	}
	l.Label, l.Done = "Counting", -1
	c, err := census.Take(l.pause, append(snapshots, next)...)
	if err == nil {
		s.ShowCensus(c)
	}
	return err
}

// ShowCensus turns to one or two snapshots.
func (s *Switch) ShowCensus(c *census.Census) {
	s.turnTo(snapshot.NewDisplay(c, s.player.Current().Catalogue))
}

// Show turns to a source of the caller's own.
func (s *Switch) Show(source frame.Source) { s.turnTo(source) }

// startFrom runs a generated load on the snapshot in a pane.
func (s *Switch) startFrom(pane int64) error {
	shown, ok := s.Source.(interface{ Census() *census.Census })
	if !ok || pane < 0 || pane >= int64(len(shown.Census().Snapshots)) {
		return badinput.Errorf("there is no snapshot here to start from; open one")
	}
	sc, err := scenarios.Builtin("uniform")
	sc.Policies = []string{"stock"}
	sc.StartFrom(shown.Census().Snapshots[pane])
	if err = cmp.Or(err, runner.Check(sc, s.player.RunOptions())); err == nil {
		s.play(sc)
	}
	return err
}

// reread takes options for traces, and tries the last one again.
func (s *Switch) reread(flags string) error {
	o, err := trace.ParseOptions(flags)
	if err != nil {
		return err
	}
	if s.traceOptions = o; s.lastTrace.Content != nil {
		s.enqueue(s.lastTrace)
	}
	return nil
}
