package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/experiment/plot"
	"github.com/coolclock/coolclock/internal/experiment/study"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

type studyCommand struct {
	Topics  []string `arg:"" optional:"" name:"question-or-trace" help:"Questions by name, which viz list questions shows, and trace files to add to the built-in loads. The default is every question."`
	Buffers []string `help:"Pool sizes for those traces. The default is an eighth and a half of each one's pages." placeholder:"N,M"`
	Plot    []string `help:"Also draw the answers to an .svg or .png file. With several questions, each one's name is added to the file's." placeholder:"FILE" sep:"none"`
	Policy  []string `help:"More policies to put beside each question's own: names, or policy files that end in .toml." placeholder:"A,B"`
	Seed    *string  `help:"The seed of the workloads." placeholder:"N"`
	everyRunFlag
	formatFlag
	traceFlags
}

func (*studyCommand) Help() string {
	return "Example:\n\n  viz study rings --plot rings.svg\n  viz study cap rivals oltp.lis"
}

func (cmd *studyCommand) Run(c *console) error {
	job, closeAll, err := cmd.plan(c)
	defer closeAll()
	if err != nil {
		return err
	}
	var answers []study.Answer
	err = c.withProgress("the answers that were finished are printed", func(ctx context.Context, p *progress) (err error) {
		job.Progress = p.tell
		answers, err = job.Run(ctx)
		return err
	})
	if len(answers) == 0 {
		return err
	}
	note := table.Wrap(fmt.Sprintf("Counts are exact, and times are modelled. Traces start from an empty pool. %s, with coolclock %s", c.commandLine(), buildVersion()))
	err = errors.Join(err, cmd.print(c.out, answers, note))
	for _, a := range answers {
		for _, path := range cmd.Plot {
			err = errors.Join(err, a.Figure(note).Save(plotName(path, a.Name, job)))
		}
	}
	return err
}

func plotName(path, question string, job *study.Job) string {
	if len(job.Questions) == 1 {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + "-" + question + filepath.Ext(path)
}

func (cmd *studyCommand) plan(c *console) (job *study.Job, closeAll func(), err error) {
	var names []string
	for _, q := range study.Questions {
		names = append(names, q.Name)
	}
	var files []*inputFile
	job, closeAll = new(study.Job), func() {
		for _, file := range files {
			file.close()
		}
	}
	options, optionsErr := cmd.traceOptions()
	sizes, sizesErr := parseSizes(cmd.Buffers)
	job.Change, err = cmd.change(c, cmd.Seed, "policy")
	err = cmp.Or(err, optionsErr, sizesErr, cmd.check())
	for _, topic := range cmd.Topics {
		_, missing := os.Stat(topic)
		switch {
		case err != nil || slices.Contains(names, topic):
		case missing != nil && !strings.ContainsAny(topic, `./\`) && topic != "-":
			err = badinput.Unknown("question", topic, names)
		default:
			var file *inputFile
			if file, err = c.open("trace", topic); err == nil {
				t := study.Trace{Name: file.name, Options: options, Sizes: sizes}
				if t.Content, err = file.rereadable(); err == nil {
					_, err = c.readTrace(t.Name, t.Content, options)
				}
				files, job.Traces = append(files, file), append(job.Traces, t)
			}
		}
	}
	if job.Questions = slices.DeleteFunc(slices.Clone(study.Questions), func(q study.Question) bool { return !slices.Contains(cmd.Topics, q.Name) }); len(job.Questions) == 0 {
		job.Questions = study.Questions
	}
	if takes := slices.ContainsFunc(job.Questions, func(q study.Question) bool { return q.Traces }); err == nil && !takes && files != nil {
		err = badinput.Errorf("%s needs backends and a clock, which a trace does not have; leave the trace out, or ask cooler, cap, index or rivals", job.Questions[0].Name)
	} else if sizes != nil && files == nil {
		err = cmp.Or(err, badinput.Errorf("--buffers is for trace files; for the scenarios use --set buffers=N"))
	}
	more, policyErr := policy.Load(cmd.Policy, ".")
	err = cmp.Or(err, policyErr)
	job.Questions = study.WithPolicies(job.Questions, more)
	job.Traces = append(job.Traces, study.Recorded()...)
	for _, q := range job.Questions {
		for _, path := range cmd.Plot {
			err = cmp.Or(err, plot.Check(plotName(path, q.Name, job), append(cmd.files(), cmd.Topics...)...))
		}
	}
	return job, closeAll, err
}

func (cmd *studyCommand) print(w io.Writer, answers []study.Answer, note string) error {
	var cells []study.Cell
	var text string
	for _, a := range answers {
		cells, text = append(cells, a.Cells()...), text+a.Text()+"\n\n\n"
	}
	switch cmd.Format {
	case report.JSON:
		return report.PrintJSON(w, cells)
	case report.CSV:
		return report.PrintRows(w, cells)
	default:
		_, err := fmt.Fprintln(w, usertext.Printable(text+note))
		return err
	}
}
