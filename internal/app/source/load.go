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
func (v *Viewer) work(budget time.Duration) {
	l := v.loads[0]
	if l.deadline = time.Now().Add(budget); l.resume == nil {
		l.resume, _ = iter.Pull(func(suspend func(struct{}) bool) { // it is always run to its end
			l.suspend = suspend
			l.err = v.read(l)
		})
	}
	if _, running := l.resume(); !running {
		if v.loads = v.loads[1:]; l.err != nil && !l.cancelled {
			v.notice = frame.Notice{Text: l.err.Error(), IsError: true}
		}
	}
	v.seen.revision = -1
}

func (v *Viewer) enqueue(file frame.Command) {
	v.loads = append(v.loads, &load{file: file, Progress: frame.Progress{Label: "Reading " + usertext.Printable(filepath.Base(file.Name)), CanCancel: true}})
}

func (v *Viewer) cancelLoads() {
	for _, l := range v.loads {
		l.cancelled = true
	}
}

func (v *Viewer) read(l *load) error {
	if trace.IsSnapshot(dataset.Rewound(l.file.Content)) {
		return v.readSnapshot(l)
	}
	v.lastTrace = l.file
	t, err := dataset.ReadTrace(l.file.Name, l.file.Content, v.traceOptions, l.progress)
	if err != nil {
		if strings.Contains(err.Error(), " --") {
			err = fmt.Errorf("%w. Such flags go in the last field of Open", err)
		}
		return err
	}
	v.play(scenarios.OfTrace(t))
	return nil
}

func (v *Viewer) play(sc scenarios.Scenario) {
	v.turnTo(v.player)
	v.player.OpenScenario(sc)
}

// readSnapshot puts a snapshot beside the latest one that is shown.
func (v *Viewer) readSnapshot(l *load) error {
	var snapshots []*dataset.Snapshot
	relations := new(trace.Relations)
	if shown, ok := v.Source.(*snapshot.Display); ok {
		snapshots = shown.Census().Snapshots
		snapshots = slices.Clone(snapshots[len(snapshots)-1:])
		relations = snapshots[0].Relations
	}
	s, err := dataset.ReadSnapshot(l.file.Name, l.file.Content, relations, l.progress)
	if err != nil {
		return err
	}
	l.Label, l.Done = "Counting", -1
	c, err := census.Take(l.pause, append(snapshots, s)...)
	if err == nil {
		v.ShowCensus(c)
	}
	return err
}

// ShowCensus turns to one or two snapshots.
func (v *Viewer) ShowCensus(c *census.Census) {
	v.turnTo(snapshot.NewDisplay(c, v.player.Current().Catalogue))
}

// Show turns to a source of the caller's own.
func (v *Viewer) Show(source frame.Source) { v.turnTo(source) }

// startFrom runs a generated load on the snapshot in a pane.
func (v *Viewer) startFrom(pane int64) error {
	shown, ok := v.Source.(interface{ Census() *census.Census })
	if !ok || pane < 0 || pane >= int64(len(shown.Census().Snapshots)) {
		return badinput.Errorf("there is no snapshot here to start from; open one")
	}
	sc, err := scenarios.Builtin("uniform")
	sc.Policies = []string{"stock"}
	sc.StartFrom(shown.Census().Snapshots[pane])
	if err = cmp.Or(err, runner.Check(sc, v.player.RunOptions())); err == nil {
		v.play(sc)
	}
	return err
}

// reread takes options for traces, and tries the last one again.
func (v *Viewer) reread(flags string) error {
	o, err := trace.ParseOptions(flags)
	if err != nil {
		return err
	}
	if v.traceOptions = o; v.lastTrace.Content != nil {
		v.enqueue(v.lastTrace)
	}
	return nil
}
