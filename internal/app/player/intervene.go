package player

import (
	"slices"

	"github.com/coolclock/coolclock/internal/app/job"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// intervene stamps an intervention with the step shown, and drops any that come
// later. If the engine is already past that step, the run forks there.
func (e *editor) intervene(kind intervention.Kind, count int64) error {
	i, err := e.describeIntervention(kind, count)
	if err != nil {
		return err
	}
	if at := e.line.position(); at.offset > 0 {
		if err := e.line.goTo(at.step + 1); err != nil {
			return err
		}
	}
	i.Step = e.line.position().step
	list := append(intervention.Until(e.scenario.Interventions, i.Step), i)
	if err := e.checkInterventions(list); err != nil {
		return err
	}

	// A reference string grows by the access, and opt must learn the new future.
	mustReplay := e.line.setup.Mode == mode.Reference || slices.ContainsFunc(e.line.panes, func(p *pane) bool {
		return p.journal.isRewound() || p.run.Policy.NeedsFuture()
	})
	if mustReplay {
		return e.fork(list, i.Step)
	}
	e.line.dropOrigin()
	e.scenario.Interventions, e.line.setup.Interventions = list, list
	e.edition++
	return nil
}

func (e *editor) checkInterventions(list []intervention.Intervention) error {
	switch {
	case len(list) > intervention.Max:
		return badinput.Errorf("a run can have at most %d interventions; go back to fork it, or open the scenario again", intervention.Max)
	case e.line.finished() && e.line.setup.Mode != mode.Reference:
		return badinput.Errorf("the run has ended; go back, or raise accesses in the settings")
	}
	return e.line.setup.CheckBackends(list)
}

// fork replays up to a step with other interventions. To the viewer these are the same pools.
func (e *editor) fork(list []intervention.Intervention, step int64) error {
	sc := e.scenario
	sc.Interventions = list
	selection, epoch := e.line.selection, e.epoch
	if err := e.load(sc); err != nil {
		return err
	}
	e.line.selection, e.epoch = selection, epoch

	running := e.jobs.Running()
	running.Label = "Forking the run"
	running.Kind = max(running.Kind, job.Stepping)
	return e.line.goTo(step)
}

func (e *editor) describeIntervention(kind intervention.Kind, count int64) (intervention.Intervention, error) {
	i := intervention.Intervention{Kind: kind}
	if err := badinput.OneOf("intervention", kind, intervention.Kinds); err != nil {
		return i, err
	}
	if kind == intervention.AddBackends {
		i.Count = int(max(count, 1))
	}
	if kind.HasPage() {
		page, ok := e.line.selectedPage()
		if !ok {
			return i, badinput.Errorf("select a buffer that holds a page, and then %s it", kind)
		}
		i.Page = page
	}
	return i, nil
}
