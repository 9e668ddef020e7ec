package main

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/coolclock/coolclock/internal/app/attach"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/app/source"
	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/data/postgres"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

type attachCommand struct {
	// It is a list so that pairs that were not quoted, a password among them, are not echoed as a mistake.
	DSN      []string `arg:"" optional:"" name:"dsn" help:"A URL, or key=value pairs, as psql takes them. The PG variables and ~/.pgpass give the rest."`
	Interval string   `help:"The time between polls. It grows if they are costly." default:"1s" placeholder:"TIME"`
	Once     bool     `help:"Print one poll as viz inspect would, and stop. --format json or csv does so too."`
	shareFlags
	formatFlag
}

func (*attachCommand) Help() string {
	return "Example:\n\n  viz attach postgres://monitor@db.example.com/shop --serve"
}

func (cmd *attachCommand) Run(c *console) error {
	interval, err := settings.ParseDuration("--interval", cmd.Interval, 100*time.Millisecond, 24*time.Hour)
	if err = cmp.Or(err, cmd.check()); err != nil {
		return err
	}
	if cmd.Once = cmd.Once || cmd.Format != report.Table && !cmd.wanted(); cmd.Once && cmd.wanted() {
		return badinput.Errorf("--once prints one poll, which cannot be served or recorded; leave one of them out")
	}
	dsn := strings.Join(cmd.DSN, " ")
	if len(cmd.DSN) == 1 && !strings.ContainsAny(dsn, `=:@'\`) {
		dsn = "dbname='" + dsn + "'"
	}
	server, err := postgres.New(dsn)
	if err != nil {
		return err
	}
	ctx, stop := c.interruptible()
	defer stop()
	first, err := server.Poll(ctx)
	if err != nil || cmd.Once {
		if server.Close(); err != nil {
			return err
		}
		return cmd.print(c, first)
	}
	p := player.New(runner.Sim)
	if !cmd.wanted() {
		stop() // Ctrl-C closes the window as it does any other
		v := source.New(p, source.Options{Reaches: isServer})
		v.Show(attach.NewWatch(c.ctx, server, first, interval, p.Current().Catalogue))
		return showWindow(v)
	}
	watch := attach.NewWatch(ctx, server, first, interval, p.Current().Catalogue)
	s := sharing{shareFlags: &cmd.shareFlags, watchOnly: true}
	defer s.close()
	if err := s.prepare(watch, c); err != nil {
		return err
	}
	lost := false
	err = s.run(ctx, c, func(f *frame.Frame) bool {
		if lost != (f.Busy != nil) {
			lost = !lost
			c.say("%s", f.Census.Status)
		}
		return true
	})
	return errors.Join(err, cmd.print(c, watch.Last()))
}

func (cmd *attachCommand) print(c *console, r postgres.Reading) error {
	if cmd.Format == report.JSON {
		return report.PrintJSON(c.out, struct {
			census.Summary
			postgres.Counters
		}{r.Summary, r.Counters})
	}
	return printCensus(c.out, cmd.Format, &r.Summary)
}
