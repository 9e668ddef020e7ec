package main

import (
	"errors"
	"slices"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

// runShared runs the policies side by side for viewers or a recording, and then prints where they got to.
func (cmd *runCommand) runShared(sc scenarios.Scenario, c *console) error {
	if len(sc.Policies) > frame.MaxPanes {
		return badinput.Errorf("up to %d policies can be served or recorded; name fewer", frame.MaxPanes)
	}
	set, _ := cmd.assignments() // they have been applied
	p := player.New(cmd.Driver)
	defer p.Close()
	p.Options = player.Options{Scratch: cmd.Scratch, Shared: true}
	if cmd.Serve != "" && !slices.ContainsFunc(set, func(a assignment) bool { return a.name == "accesses" }) {
		p.Endless = true
		sc.RunOn()
	}
	if err := p.CheckShared(sc); err != nil {
		return err
	}
	if err := runner.Check(sc, p.RunOptions()); err != nil {
		return err
	}
	s := sharing{shareFlags: &cmd.shareFlags}
	defer s.close()
	if err := s.prepare(p, c, cmd.Scenario, sc.Settings.Machine, cmd.Start); err != nil {
		return err
	}
	// Until the pools are built there is nothing to lose, so Ctrl-C is left to end the process at once.
	p.Open(link.ForScenario(sc))
	for f := new(frame.Frame); len(f.Panes) == 0; {
		if f = p.Update(0, 10*time.Millisecond); f.Notice.IsError {
			return errors.New(f.Notice.Text)
		}
		if c.ctx.Err() != nil {
			return errors.New("interrupted before the run began")
		}
	}
	ctx, stop := c.interruptible()
	defer stop()
	var failure error
	bar := newProgress(c.err)
	err := s.run(ctx, c, func(f *frame.Frame) bool {
		if cmd.Serve != "" {
			return true // its viewers see a fault, and can mend it
		}
		if bar.bar(float64(f.Step)/float64(f.Steps), "recording"); f.Notice.IsError {
			failure = errors.New(f.Notice.Text)
		}
		if f.Finished || failure != nil {
			bar.clear()
		}
		return !f.Finished && failure == nil
	})
	if bar.clear(); failure != nil {
		return failure
	}
	p.Send(frame.Command{Do: frame.Cancel})
	p.Settle()
	return errors.Join(err, c.printResults(cmd.Format, p.Results()))
}
