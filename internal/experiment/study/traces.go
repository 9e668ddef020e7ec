package study

import (
	"bytes"
	"embed"
	"io"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/run/replay"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/scenarios"
)

// Trace is one that can be read many times at once.
type Trace struct {
	Name    string
	Content *io.SectionReader
	Options trace.Options
	Sizes   []int // none for an eighth and a half of its pages
}

// recorded holds 500,000 accesses each of pgbench at scale 10 on PostgreSQL 18.6, with one client.
//
//go:embed recorded
var recorded embed.FS

// Recorded lists the built-in traces, with pools of an eighth and a half of pgbench's 19,139 pages.
func Recorded() (all []Trace) {
	files, _ := recorded.ReadDir("recorded") // embedded files always read
	for _, file := range files {
		data, _ := recorded.ReadFile("recorded/" + file.Name())
		name, _, _ := strings.Cut(file.Name(), ".")
		all = append(all, Trace{Name: name, Content: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), Sizes: []int{2392, 9570}})
	}
	return all
}

// play gives the results in order of size, and within that of policy.
func (t *Trace) play(sc scenarios.Scenario, tell progress.Func) ([]report.Result, error) {
	job := replay.Job{
		Name: t.Name, Relations: new(trace.Relations), Policies: sc.Policies, Settings: sc.Settings, Sizes: t.Sizes,
		Span: func(pages int) []int {
			return []int{max(pages/8, engine.MinBuffers), max(pages/2, engine.MinBuffers+1)}
		},
		Progress: tell, Alone: true,
	}
	job.Open = func() (*trace.Reader, error) {
		return trace.Open(t.Name, io.NewSectionReader(t.Content, 0, t.Content.Size()), job.Relations, t.Options)
	}
	outcomes, err := job.Run()
	if err != nil {
		return nil, err
	}
	results := make([]report.Result, len(outcomes))
	for i, o := range outcomes {
		results[i] = o.Result
	}
	return results, nil
}
