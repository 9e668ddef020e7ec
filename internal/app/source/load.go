package source

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/job"
	"github.com/coolclock/coolclock/internal/app/snapshot"
	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

// enqueue has a trace or a snapshot read over the frames to come.
func (s *Switch) enqueue(file frame.Command) {
	label := "Reading " + usertext.Printable(filepath.Base(file.Name))
	s.loads.Append(job.Task{Label: label, Kind: job.Stepping, Work: func() error { return s.read(file) }})
}

// work reads the waiting files for a while.
func (s *Switch) work(budget time.Duration) {
	s.loads.Allow(budget)
	j, ended := s.loads.Resume()
	if ended && j.Err != nil && !j.Cancelled() {
		s.notice = frame.Notice{Text: j.Err.Error(), IsError: true}
	}
	s.seen.revision = -1
}

func (s *Switch) cancelLoads() { s.loads.Cancel(job.Stepping) }

func (s *Switch) read(file frame.Command) error {
	if trace.IsSnapshot(dataset.Rewound(file.Content)) {
		return s.readSnapshot(file)
	}
	return s.readTrace(file)
}

func (s *Switch) play(sc scenarios.Scenario) {
	s.turnTo(s.player)
	s.player.OpenScenario(sc)
}

// readSnapshot puts a snapshot beside the latest one that is shown.
func (s *Switch) readSnapshot(file frame.Command) error {
	var snapshots []*dataset.Snapshot
	relations := new(trace.Relations)
	if shown, ok := s.Source.(*snapshot.Display); ok {
		snapshots = shown.Census().Snapshots
		snapshots = slices.Clone(snapshots[len(snapshots)-1:])
		relations = snapshots[0].Relations
	}
	next, err := dataset.ReadSnapshot(file.Name, file.Content, relations, s.loads.Report)
	if err != nil {
		return err
	}
	running := s.loads.Running()
	running.Label, running.Done = "Counting", -1
	c, err := census.Take(s.loads.Report, append(snapshots, next)...)
	if err == nil {
		s.ShowCensus(c)
		if next.MayBeFiltered() {
			s.notice.Text = usertext.Printable(dataset.FilterWarning(file.Name, next.Snapshot)) + "."
		}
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
