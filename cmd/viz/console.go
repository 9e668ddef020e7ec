package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/coolclock/coolclock"
	"github.com/coolclock/coolclock/internal/host/version"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

var buildVersion = sync.OnceValue(func() string { return version.Of(coolclock.Source) })

// console is where a command reads and prints.
type console struct {
	in       io.Reader
	out, err io.Writer
	args     []string
	ctx      context.Context // a test ends it in place of Ctrl-C
}

func (c *console) say(format string, args ...any) {
	fmt.Fprintln(c.err, usertext.Printable("viz: "+fmt.Sprintf(format, args...)))
}

func (c *console) commandLine() string { return "viz " + strings.Join(c.args, " ") }

// interruptible gives a context that ends at Ctrl-C, or when a scheduler or a
// closing terminal asks the process to go. A second Ctrl-C kills it.
func (c *console) interruptible() (context.Context, context.CancelFunc) {
	const hangUp = syscall.Signal(1) // SIGHUP, which not every platform names
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(hangUp) { // as it is under nohup
		signals = append(signals, hangUp)
	}
	ctx, stop := signal.NotifyContext(c.ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// withProgress does long work under a progress line. After Ctrl-C its error is "interrupted", and the hint.
func (c *console) withProgress(hint string, work func(context.Context, *progress) error) error {
	p := newProgress(c.err)
	defer p.clear()
	ctx, stop := c.interruptible()
	defer stop()
	err := work(ctx, p)
	if ctx.Err() != nil {
		return errors.New("interrupted; " + hint)
	}
	return err
}

// warnOfPlacement says, once each, what the system would not do for some live runs.
func (c *console) warnOfPlacement(results []report.Result) {
	var said []string
	for _, r := range results {
		if r.Placement != nil && r.Placement.Warning != "" && !slices.Contains(said, r.Placement.Warning) {
			said = append(said, r.Placement.Warning)
			c.say("warning: %s", r.Placement.Warning)
		}
	}
}

// printResults prints runs that this build has made.
func (c *console) printResults(format report.Format, results []report.Result) error {
	for i := range results {
		results[i].Version = buildVersion()
	}
	c.warnOfPlacement(results)
	return report.Print(c.out, format, results)
}
