package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/player"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/internal/safefile"
	"github.com/coolclock/coolclock/internal/stream"
	"github.com/coolclock/coolclock/internal/viewer"
	"github.com/coolclock/coolclock/scenarios"
)

type windowCommand struct {
	Open string `arg:"" optional:"" name:"scenario" help:"A built-in scenario or lesson, a TOML file, a link, a recording, or the URL of viz run --serve."`
	driverFlag
	settingFlags
}

func (*windowCommand) Help() string {
	return "Example:\n\n  viz hotscan --policy stock,cooling --driver live"
}

func (cmd *windowCommand) Run(c *console, ctx *kong.Context) error {
	if err := cmd.check(); err != nil {
		return err
	}
	if err := misspeltCommand(ctx.Model, cmd.Open); err != nil && cmd.Open != "" {
		return err
	}
	p := player.New(cmd.Driver)
	p.Scratch = cmd.Scratch
	v := viewer.New(p, viewer.Options{Reaches: isServer})
	if err := cmd.load(v, c); err != nil {
		return err
	}
	return showWindow(v)
}

// isServer tells the link that a server prints from one to the app's own page, which names the file.
func isServer(a stream.Address) bool { return a.Token != "" || strings.Trim(a.Page.Path, "/") == "" }

// load checks what the window is to show, so that a fault is reported here and
// not in a window.
func (cmd *windowCommand) load(v *viewer.Viewer, c *console) error {
	var file frame.Command
	if content, err := safefile.Open(cmd.Open); err == nil { // a pipe can be read only once, and is taken for a scenario
		file = frame.Opening(cmd.Open, content)
	}
	address, isAddress := stream.ParseAddress(cmd.Open)
	if isAddress = isAddress && isServer(address); isAddress || stream.IsRecording(file.Text) {
		if cmd.Policy != nil || cmd.Set != nil || cmd.Seed != nil {
			c.say("warning: --policy, --set and --seed have no effect on a server or a recording")
		}
		if isAddress {
			file = frame.Command{Do: frame.OpenLink, Text: cmd.Open}
		}
		return v.Open(file)
	}
	if scenarios.IsLesson(file.Text) {
		_, err := scenarios.ParseLesson(cmd.Open, strings.NewReader(file.Text))
		v.Send(file)
		return err
	}
	if slices.Contains(scenarios.LessonNames(), cmd.Open) {
		cmd.Open = "lesson=" + cmd.Open
	}
	l, err := resolve(cmd.Open)
	if err != nil {
		return err
	}
	if err := cmd.apply(&l.Scenario, cmd.Driver.Scope(), c); err != nil {
		return err
	}
	if len(l.Scenario.Policies) > frame.MaxPanes {
		return input.Errorf("the window shows up to %d policies; name fewer, or use viz run", frame.MaxPanes)
	}
	v.Player().Open(l)
	return runner.Check(l.Scenario, v.Player().RunOptions())
}
