// Command viz shows PostgreSQL's buffer eviction at work: in a window, in a
// browser, or as numbers.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/coolclock/coolclock/internal/input"
)

type commands struct {
	Window    windowCommand    `cmd:"" default:"withargs" help:"Open a scenario, a file or a link in a window. This is the default."`
	Web       webCommand       `cmd:"" help:"Serve the browser app, or write it as a static site."`
	Run       runCommand       `cmd:"" help:"Run a scenario with no display and print the result."`
	Sweep     sweepCommand     `cmd:"" help:"Run a scenario over ranges of settings, with repeats."`
	Calibrate calibrateCommand `cmd:"" help:"Measure this machine, and write a profile of it for the model."`
	Claims    claimsCommand    `cmd:"" help:"Put the results published on pgsql-hackers to the model."`
	Study     studyCommand     `cmd:"" help:"Answer the open questions about the patch series, with tables and plots."`
	Hunt      huntCommand      `cmd:"" help:"Search for the workload on which one policy does worst against another."`
	Check     checkCommand     `cmd:"" help:"Try every interleaving of a few backends on a tiny pool."`
	Replay    replayCommand    `cmd:"" help:"Play a recorded trace through the engine."`
	Inspect   inspectCommand   `cmd:"" help:"Count a pg_buffercache snapshot by relation, or compare two."`
	Attach    attachCommand    `cmd:"" help:"Draw the pool of a running PostgreSQL."`
	List      listCommand      `cmd:"" help:"List scenarios, lessons, policies, machines and settings."`
}

// The exit statuses.
const (
	exitOK       = 0
	exitFailure  = 1
	exitBadInput = 2
)

func main() {
	os.Exit(execute(os.Args[1:], &console{in: os.Stdin, out: os.Stdout, err: os.Stderr, ctx: context.Background()}))
}

func execute(args []string, c *console) int {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	c.args = args
	helped := false
	parser := kong.Must(new(commands),
		kong.Name("viz"),
		kong.Description("coolclock: see, teach and test how PostgreSQL evicts buffers."),
		kong.Writers(c.out, c.err),
		kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	ctx, err := parser.Parse(args)
	switch {
	case helped:
		return exitOK
	case err != nil:
		c.say("%v", usageError(err, parser.Model, args))
		return exitBadInput
	}
	if err = ctx.Run(c); err == nil {
		return exitOK
	}
	c.say("%v", err)
	if input.IsFault(err) {
		return exitBadInput
	}
	return exitFailure
}

// usageError explains a command line that kong refused. A mistyped command is
// first taken for the window's scenario, and the fault is then seen further on.
func usageError(err error, model *kong.Application, args []string) error {
	if len(args) > 0 {
		if misspelt := misspeltCommand(model, args[0]); misspelt != nil {
			return misspelt
		}
	}
	help := "viz --help"
	if parse := new(kong.ParseError); errors.As(err, &parse) && parse.Context != nil && parse.Context.Selected() != nil {
		help = "viz " + parse.Context.Selected().Name + " --help"
	}
	return fmt.Errorf("%s (see %s)", strings.TrimSpace(err.Error()), help)
}
