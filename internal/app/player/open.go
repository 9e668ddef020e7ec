package player

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/job"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/badinput"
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
	ownComparison := p.timeline.setup != nil && !p.timeline.setup.Mode.InTurns() && !slices.Equal(shown.Policies, before.Policies)
	if ownComparison && sc.Settings.Reference.Accesses() == 0 {
		sc.Policies = shown.Policies // The viewer's own comparison goes on under the new load.
	}
	p.tutor.close()
	return p.editor.open(sc)
}

func (p *Player) openFile(name, text string) error {
	if scenarios.IsLesson(text) {
		l, err := scenarios.ParseLesson(name, strings.NewReader(text))
		if err != nil {
			return err
		}
		return p.tutor.open(l, false, 0)
	}
	if scenarios.IsMachine(text) && p.timeline.isOpen() {
		return p.openMachine(name, text)
	}
	sc, err := scenarios.Parse(name, strings.NewReader(text))
	if err != nil {
		return err
	}
	p.tutor.close()
	return p.editor.open(sc)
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
	p.notice.tell("The model now has the figures of " + usertext.Shorten(profile.Title) + ".")
	return nil
}

// OpenScenario shows a scenario that no link could carry, and leaves the viewer's choices of view alone.
func (p *Player) OpenScenario(sc scenarios.Scenario) {
	p.jobs.Cancel(job.Stepping)
	p.transport.playUnlessStill()
	p.notice.clear()
	p.composer.stale = true
	p.jobs.Add(job.Task{Label: "Opening", Work: func() error {
		p.tutor.close()
		return p.editor.open(sc)
	}})
}

// Open shows a link that has been parsed, or made from a command line.
func (p *Player) Open(l link.Link) {
	p.transport.playing = l.Step == nil && l.Lesson == "" && !p.transport.still
	p.timeline.colouring = l.Colouring
	p.composer.showView(l.View)
	p.jobs.Cancel(job.Stepping)
	p.jobs.Add(job.Task{Label: "Opening", Work: func() error { return p.openLink(l) }})
}

func (p *Player) openLink(l link.Link) error {
	if l.Lesson != "" {
		lesson, err := scenarios.BuiltinLesson(l.Lesson)
		if err != nil {
			return err
		}
		if l.Page > int64(len(lesson.Pages)) {
			return badinput.Errorf("this link cannot be opened: page=%d, but the lesson %s has %d pages", l.Page, l.Lesson, len(lesson.Pages))
		}
		return p.tutor.open(lesson, true, int(l.Page)-1)
	}
	p.tutor.close()
	if err := p.editor.load(l.Scenario); err != nil {
		return fmt.Errorf("this link cannot be opened: %w", err)
	}
	if l.Model != link.ModelVersion {
		p.notice.tell(fmt.Sprintf("This link was made with version %d of the model and this is version %d, so the run may differ at the same step.",
			l.Model, link.ModelVersion))
	}
	if l.Step == nil {
		p.timeline.thenWarmUp()
		return nil
	}
	if end := p.timeline.setup.Steps(); *l.Step > end {
		p.notice.tell(fmt.Sprintf("The link asks for step %d, but the run ends at step %d.", *l.Step, end))
	}
	p.timeline.active = int(l.Pane)
	p.timeline.thenGoTo("Seeking", position{*l.Step, int(l.Pane), int(l.Atomic)})
	return nil
}

// Link implements [frame.Source].
func (p *Player) Link() string {
	if !p.timeline.isOpen() || p.editor.scenario.IsPrivate() {
		return ""
	}
	l := link.ForScenario(p.editor.scenario)
	at := p.timeline.position()
	l.Step, l.Pane, l.Atomic, l.Colouring = &at.step, int64(at.pane), int64(at.offset), p.timeline.colouring
	if c := p.tutor.course; c != nil && c.builtin && p.tutor.atRest() && !c.answered {
		l.Lesson, l.Page = c.Name, int64(c.page+1)
	}
	return l.String()
}
