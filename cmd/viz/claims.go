package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/coolclock/coolclock/internal/experiment/claims"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

type claimsCommand struct {
	Names []string `arg:"" optional:"" name:"claim" help:"Only these; viz list claims shows them."`
	Full  bool     `help:"Use the published pools where memory allows, and longer runs. All the claims then take about half an hour."`
	Seeds *int     `help:"Runs of each figure. The default is 2, or 1 with --full." placeholder:"N"`
	everyRunFlag
	formatFlag
}

func (*claimsCommand) Help() string { return "Example:\n\n  viz claims index-eviction --full" }

func (cmd *claimsCommand) Run(c *console) error {
	defer cmd.warnOfUnused(c)
	job, err := cmd.plan()
	if err != nil {
		return err
	}
	var outcomes []claims.Outcome
	err = c.withProgress("the figures that were finished are printed", func(ctx context.Context, p *progress) (err error) {
		job.Progress = p.tell
		outcomes, err = job.Run(ctx)
		return err
	})
	switch {
	case len(outcomes) == 0:
		return err
	case cmd.Format == report.JSON:
		return errors.Join(err, report.PrintJSON(c.out, outcomes))
	case cmd.Format == report.CSV:
		return errors.Join(err, report.PrintRows(c.out, outcomes))
	}
	return errors.Join(err, cmd.print(c.out, job, outcomes))
}

func (cmd *claimsCommand) plan() (*claims.Job, error) {
	const mostSeeds = 100
	all, err := claims.All()
	if err = errors.Join(err, cmd.check()); err != nil {
		return nil, err
	}
	var names []string
	for _, claim := range all {
		names = append(names, claim.Name)
	}
	for _, name := range cmd.Names {
		if err := badinput.OneOf("claim", name, names); err != nil {
			return nil, err
		}
	}
	usualSeeds := 2
	if cmd.Full {
		usualSeeds = 1
	}
	job := &claims.Job{Full: cmd.Full, Seeds: *cmp.Or(cmd.Seeds, &usualSeeds)}
	job.Claims = slices.DeleteFunc(all, func(c claims.Claim) bool { return cmd.Names != nil && !slices.Contains(cmd.Names, c.Name) })
	if job.Seeds < 1 || job.Seeds > mostSeeds {
		return nil, badinput.Errorf("--seeds %d is out of range; use 1 to %d", job.Seeds, mostSeeds)
	}
	job.Change, err = cmd.change(nil, "policy", "seed")
	return job, err
}

func (cmd *claimsCommand) print(w io.Writer, job *claims.Job, outcomes []claims.Outcome) error {
	var text string
	for i := range job.Claims {
		claim, last := &job.Claims[i], ""
		for _, o := range outcomes {
			if o.Claim == claim.Name && o.Numbers != nil && (last == "" || o.Of == claims.Change) {
				last = o.Link
			}
		}
		text += claim.Text(outcomes)
		if last != "" {
			text += "\n" + appPage + last + "\n"
		}
		text += "\n\n"
	}
	changed := ""
	for _, setting := range cmd.Set {
		changed += " Every run has " + setting + "."
	}
	text += table.Wrap(fmt.Sprintf("%s. Ours is the mean of %s, and the spread their range.%s A link opens after viz web, or with viz LINK; "+
		"--format json has one for each figure. docs/claims.md gives likely reasons. coolclock %s",
		claims.Summary(outcomes), number.Counted(job.Seeds, "seed"), changed, buildVersion()))
	_, err := fmt.Fprintln(w, usertext.Printable(text))
	return err
}
