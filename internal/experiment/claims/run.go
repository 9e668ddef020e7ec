package claims

import (
	"context"
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/internal/run/parallel"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/scenarios"
)

// lineScales are the costs of a cache line at which throughput is tried again, with the first seed.
var lineScales = [2]string{"line.scale=0.75", "line.scale=1.25"}

// Job puts some claims to the model.
type Job struct {
	Claims []Claim
	Full   bool
	Seeds  int
	// Change, if set, is applied to every run last.
	Change   func(*scenarios.Scenario) error
	Progress progress.Func

	trials []*trial
}

// trial is one run. Figures that need the same one share it.
type trial struct {
	key      string
	scenario scenarios.Scenario
	result   *report.Result
}

// Run returns the outcomes in order. If it fails or is interrupted, they are those whose runs were finished.
func (j *Job) Run(ctx context.Context) ([]Outcome, error) {
	all, err := j.plan()
	if err != nil {
		return nil, err
	}
	err = j.runTrials(ctx)
	var outcomes []Outcome
	for _, p := range all {
		if p.finished() {
			outcomes = append(outcomes, p.settle())
		}
	}
	return outcomes, err
}

func (j *Job) plan() (all []pending, err error) {
	for _, c := range j.Claims {
		for i := range c.Figures {
			f := &c.Figures[i]
			if f.Measure == "" {
				all = append(all, pending{Outcome: Outcome{Claim: c.Name, Needs: f.Needs, figure: f}})
			}
			for _, point := range f.Points {
				p := pending{Outcome: Outcome{Claim: c.Name, Measure: f.Measure, Of: f.Of, At: point.At, figure: f}, point: point}
				add := func(list *[]pair, more string) {
					var both pair
					for n, arm := range []Arm{Before, After} {
						if (f.Of == arm || f.Of == Change) && err == nil {
							both[n], err = j.need(&c, point.At, []string{c.Before, c.After}[n], more)
						}
					}
					*list = append(*list, both)
				}
				for seed := range j.Seeds {
					add(&p.seeds, fmt.Sprint("seed=", seed+1))
				}
				for _, scale := range lineScales {
					if measures[f.Measure].timed {
						add(&p.scaled, scale)
					}
				}
				if all = append(all, p); err != nil {
					return nil, fmt.Errorf("claim %s: %w", c.Name, err)
				}
			}
		}
	}
	return all, nil
}

func (j *Job) need(c *Claim, more ...string) (*trial, error) {
	sc, err := c.scenario(j.Full, more...)
	if err == nil && j.Change != nil {
		err = j.Change(&sc)
	}
	if err != nil {
		return nil, err
	}
	key := link.ForScenario(sc).String()
	if i := slices.IndexFunc(j.trials, func(t *trial) bool { return t.key == key }); i >= 0 {
		return j.trials[i], nil
	}
	j.trials = append(j.trials, &trial{key: key, scenario: sc})
	if sc.Settings.InTurns.Value || sc.Settings.Reference.Accesses() > 0 || sc.Settings.Race.Buffers() > 0 {
		return nil, badinput.Errorf("a claim needs a run with a clock; leave out in_turns, reference and race")
	}
	return j.trials[len(j.trials)-1], runner.Check(sc, runner.Options{Driver: runner.Sim})
}

func (j *Job) runTrials(ctx context.Context) error {
	largest := 0
	for _, t := range j.trials {
		largest = max(largest, t.scenario.Settings.Buffers)
	}
	return parallel.Each(ctx, len(j.trials), parallel.Workers(largest), j.Progress, func(i int, tell progress.Func) error {
		results, err := runner.Results(j.trials[i].scenario, runner.Options{Driver: runner.Sim, Progress: tell})
		if err == nil {
			j.trials[i].result = &results[0]
		}
		return err
	})
}
