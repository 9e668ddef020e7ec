package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/player"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/internal/tomlfile"
	"github.com/coolclock/coolclock/render"
	"github.com/coolclock/coolclock/scenarios"
)

type windowCommand struct {
	Open string `arg:"" optional:"" name:"scenario" help:"A built-in scenario or lesson, a TOML file, or a link."`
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
	if err := cmd.load(p, c); err != nil {
		return err
	}
	return render.Run(p, render.Options{})
}

// load checks what the window is to show, so that a fault is reported here and
// not in a window.
func (cmd *windowCommand) load(p *player.Player, c *console) error {
	if document := readLesson(cmd.Open); document != "" {
		_, err := scenarios.ParseLesson(cmd.Open, strings.NewReader(document))
		p.Send(frame.Command{Do: frame.OpenFile, Name: cmd.Open, Text: document})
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
	p.Open(l)
	return runner.Check(l.Scenario, runner.Options{Driver: cmd.Driver, Watched: true})
}

// readLesson returns a file's text if it is a lesson.
func readLesson(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "" // a pipe can be read only once, and is taken for a scenario
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if text, err := io.ReadAll(io.LimitReader(file, 2*tomlfile.MaxBytes)); err == nil && scenarios.IsLesson(string(text)) {
		return string(text)
	}
	return ""
}
