package player

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/job"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

func (p *Player) openBuiltin(name string) error {
	sc, err := scenarios.Builtin(name)
	if err != nil {
		return err
	}
	shown := &p.editor.scenario
	before, _ := scenarios.Builtin(shown.Name) // A file has none to compare with.
	isTimed := p.timeline.setup != nil && (!p.timeline.setup.Mode.InTurns() || p.editor.ownTurns != "")
	ownComparison := isTimed && !slices.Equal(shown.Policies, before.Policies)
	if ownComparison && sc.Settings.Reference.Accesses() == 0 {
		sc.Policies = shown.Policies // The viewer's own comparison goes on under the new load.
	}
	given := p.applyGiven(&sc)
	if err := p.open(sc); err != nil {
		return err
	}
	if given != "" {
		p.notice.add(given)
	}
	return nil
}

// applyGiven gives a scenario the command line's settings if it can run with them, and says whether it could.
func (p *Player) applyGiven(sc *scenarios.Scenario) (said string) {
	if len(p.Given) == 0 {
		return ""
	}
	changed := *sc
	var err error
	for _, assignment := range p.Given {
		name, value, _ := strings.Cut(assignment, "=")
		err = cmp.Or(err, changed.Set(name, value))
	}
	list := strings.Join(p.Given, ", ")
	if err = cmp.Or(err, runner.Check(changed, p.RunOptions())); err != nil {
		return "This scenario runs without the command line's " + list + ": " + err.Error()
	}
	*sc = changed
	return "This scenario has the command line's settings too: " + list + "."
}

// open leaves any lesson for a scenario, unless the scenario is refused.
func (p *Player) open(sc scenarios.Scenario) error {
	if err := p.editor.open(sc); err != nil {
		return err
	}
	p.tutor.close()
	p.editor.tellIgnored()
	return nil
}

func (p *Player) openFile(name, text string) error {
	if scenarios.IsLesson(text) {
		l, err := scenarios.ParseLesson(name, strings.NewReader(text))
		if err != nil {
			return err
		}
		return p.lessons.open(l, link.Pack(text), 0)
	}
	if scenarios.IsPolicy(text) {
		return p.openPolicy(name, text)
	}
	if scenarios.IsMachine(text) && p.timeline.isOpen() {
		return p.openMachine(name, text)
	}
	sc, err := scenarios.Parse(name, strings.NewReader(text))
	if err != nil {
		return err
	}
	return p.open(sc)
}

// openMachine runs the present scenario on a profile's machine.
func (p *Player) openMachine(name, text string) error {
	profile, err := scenarios.ParseMachine(name, strings.NewReader(text))
	if err != nil {
		return err
	}
	if err := p.editor.set("machine", profile.Inline()); err != nil {
		return err
	}
	p.notice.add("The model now has the figures of " + usertext.Shorten(profile.Title) + ".")
	return nil
}

// OpenScenario shows a scenario that no link could carry, and leaves the viewer's choices of view alone.
func (p *Player) OpenScenario(sc scenarios.Scenario) {
	p.jobs.Cancel(job.Stepping)
	p.transport.playUnlessStill()
	p.notice.clear()
	p.composer.stale = true
	p.jobs.Add(job.Task{Label: "Opening", Work: func() error { return p.open(sc) }})
}
