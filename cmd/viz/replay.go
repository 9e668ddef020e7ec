package main

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/number"
	"github.com/coolclock/coolclock/internal/policy"
	"github.com/coolclock/coolclock/internal/replay"
	"github.com/coolclock/coolclock/internal/report"
	"github.com/coolclock/coolclock/internal/safefile"
	"github.com/coolclock/coolclock/internal/settings"
	"github.com/coolclock/coolclock/scenarios"
)

type replayCommand struct {
	Trace   string   `arg:"" help:"A CSV of accesses, plain, gzip or zstd; - for standard input."`
	Buffers []string `help:"Pool sizes, as counts or sizes such as 128MB. With --start, the snapshot's." placeholder:"N,M"`
	Start   string   `help:"Start from this pg_buffercache snapshot instead of an empty pool." placeholder:"SNAPSHOT"`
	Hand    int32    `help:"The next buffer that the sweep examines, from 0." placeholder:"N"`
	Dump    string   `help:"Write the final pool here, in the columns of a snapshot." placeholder:"FILE"`
	settingFlags
	formatFlag
}

func (*replayCommand) Help() string {
	return "Example:\n\n  viz replay accesses.csv.gz --policy stock,in-place --buffers 1000,4000"
}

func (cmd *replayCommand) Run(c *console) error {
	if err := cmd.check(); err != nil {
		return err
	}
	p := newProgress(c.err)
	job := replay.Job{
		Name: cmd.Trace, Relations: new(trace.Relations), Hand: engine.Buffer(cmd.Hand),
		Warn:     func(text string) { c.say("warning: %s", text) },
		Progress: func(accesses int64) { p.show(number.Count(accesses) + " accesses played") },
	}
	if err := cmd.configure(&job, c); err != nil {
		return err
	}
	source := c.in
	if cmd.Trace == "-" {
		job.Name = "standard input"
	} else {
		file, err := openInput("trace", cmd.Trace)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	var err error
	if job.Trace, err = trace.NewReader(job.Name, source, job.Relations); err != nil {
		return err
	}
	outcomes, err := job.Run()
	if p.clear(); err != nil {
		return err
	}

	if err := cmd.dump(outcomes[0].Pool, job.Relations); err != nil {
		return err
	}
	results := make([]report.Result, len(outcomes))
	for i, o := range outcomes {
		results[i] = o.Result
	}
	return c.printResults(cmd.Format, results)
}

// configure fills in the job's settings, starting pool and sizes.
func (cmd *replayCommand) configure(job *replay.Job, c *console) error {
	sc := scenarios.Scenario{Policies: []string{scenarios.DefaultPolicy}, Settings: replay.Defaults()}
	if cmd.Start != "" {
		file, err := openInput("snapshot", cmd.Start)
		if err != nil {
			return err
		}
		defer file.Close()
		if job.Start, err = trace.ReadSnapshot(cmd.Start, file, job.Relations); err != nil {
			return err
		}
		sc.Settings.Buffers = job.Start.Buffers
	}
	if err := cmd.apply(&sc, settings.Everywhere, c); err != nil {
		return err
	}
	job.Policies, job.Settings = sc.Policies, sc.Settings

	for _, text := range cmd.Buffers {
		if err := sc.Set("buffers", text); err != nil {
			return err
		}
		job.Sizes = append(job.Sizes, sc.Settings.Buffers)
	}
	if job.Sizes == nil {
		job.Sizes = []int{sc.Settings.Buffers}
	}
	for _, size := range job.Sizes {
		if job.Start != nil && size != job.Start.Buffers {
			return input.Errorf("%s has %d buffers, not %d; leave out --buffers or --start", cmd.Start, job.Start.Buffers, size)
		}
		if cmd.Hand < 0 || int(cmd.Hand) >= size {
			return input.Errorf("--hand %d is outside the pool; use 0 to %d", cmd.Hand, size-1)
		}
	}
	if cmd.Dump == "" {
		return nil
	}
	if len(job.Sizes)*len(job.Policies) > 1 {
		return input.Errorf("--dump writes one pool; give one policy and one size")
	}
	if policy.Named(job.Policies[0]).Engine == nil {
		return input.Errorf("--dump writes usage counts, which policy %s does not have; leave it out", job.Policies[0])
	}
	return safefile.Check(cmd.Dump, cmd.Trace, cmd.Start)
}

func (cmd *replayCommand) dump(pool *engine.Pool, relations *trace.Relations) error {
	if cmd.Dump == "" {
		return nil
	}
	return safefile.Write(cmd.Dump, func(w io.Writer) error {
		if !strings.HasSuffix(cmd.Dump, ".gz") {
			return trace.WriteSnapshot(w, pool, relations)
		}
		compressed := gzip.NewWriter(w)
		return errors.Join(trace.WriteSnapshot(compressed, pool, relations), compressed.Close())
	})
}

func openInput(what, path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, input.Errorf("the %s %s is a folder; name the file in it", what, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, input.Errorf("cannot open the %s %s: %w; check the path", what, path, errors.Unwrap(err))
	}
	return file, nil
}
