package player

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

// load replaces the runs with a scenario's, at step 0. If the scenario is
// refused, the old ones stay.
func (p *Player) load(sc scenarios.Scenario) error {
	if len(sc.Policies) > frame.MaxPanes {
		return sc.CheckShareable()
	}
	if err := p.CheckShared(sc); err != nil {
		return err
	}
	options := p.RunOptions()
	options.Progress = progress.Pause(p.breathe)
	setup, err := runner.Prepare(sc, options)
	if err != nil {
		return err
	}
	if p.setup == nil || p.setup.Settings.Buffers != setup.Settings.Buffers || p.scenario.Name != sc.Name {
		if p.speed = readableSpeed(setup); p.Shared {
			p.speed = frame.FullSpeed
		}
	}
	p.scenario, p.setup = sc, setup
	p.active, p.selection = min(p.active, len(sc.Policies)-1), frame.Selection{}
	p.edition++
	p.frame.Epoch++
	return p.restart()
}

// readableSpeed takes the hand round the pool in a few seconds.
func readableSpeed(s *runner.Setup) float64 {
	const referenceSpeed, slowest, fastest = 1, 2, 100_000
	if s.HasReference() || s.HasRace() {
		return referenceSpeed
	}
	return min(max(float64(s.Settings.Buffers)/2, slowest), fastest)
}

// restart makes fresh runs from the seed. It cannot be cancelled, because until
// it ends there is nothing to show.
func (p *Player) restart() error {
	const largePool = 1 << 17
	large := len(p.panes) > 0 && p.panes[0].size >= largePool
	if p.closePanes(); large {
		p.frame.Panes = nil
		runtime.GC() // the new pools need the old ones' memory
	}
	p.setup.Interventions = p.scenario.Interventions
	var panes []*pane
	for _, name := range p.scenario.Policies {
		run, err := p.setup.Start(name, progress.Pause(p.breatheRegardless))
		if err != nil {
			p.panes = panes
			p.closePanes()
			return err
		}
		panes = append(panes, newPane(run, p.setup))
	}
	p.panes, p.stride = panes, 1
	return nil
}

// open loads a scenario, and queues its warm-up to pass at full speed.
func (p *Player) open(sc scenarios.Scenario) error {
	if p.Endless {
		sc.RunOn()
	}
	if err := p.load(sc); err != nil {
		return err
	}
	p.thenWarmUp()
	return nil
}

func (p *Player) thenWarmUp() {
	p.then(task{"Warming up", hurrying, func() error { return p.goTo(p.setup.Warmup()) }})
}

func (p *Player) thenMove(label string, to position) {
	p.then(task{label, moving, func() error { return p.goToPosition(to) }})
}

// then queues a move to follow the present task, unless a command is waiting. A
// waiting step is meant from that place, so the move still comes first.
func (p *Player) then(move task) {
	if len(p.queue) == 0 || p.queue[0].kind == stepping {
		p.queue = append([]task{move}, p.queue...)
	}
}

func (p *Player) openBuiltin(name string) error {
	sc, err := scenarios.Builtin(name)
	if err != nil {
		return err
	}
	before, _ := scenarios.Builtin(p.scenario.Name) // a file has none to compare with
	if p.setup != nil && !p.setup.InTurns() && sc.Settings.Reference.Accesses() == 0 && !slices.Equal(p.scenario.Policies, before.Policies) {
		sc.Policies = p.scenario.Policies // the viewer's own comparison goes on under the new load
	}
	p.course = nil
	return p.open(sc)
}

func (p *Player) openFile(name, text string) error {
	if scenarios.IsLesson(text) {
		l, err := scenarios.ParseLesson(name, strings.NewReader(text))
		if err != nil {
			return err
		}
		return p.openLesson(l, false, 0)
	}
	if scenarios.IsMachine(text) && len(p.panes) > 0 {
		return p.openMachine(name, text)
	}
	sc, err := scenarios.Parse(name, strings.NewReader(text))
	if err != nil {
		return err
	}
	p.course = nil
	return p.open(sc)
}

// openMachine runs the present scenario on a profile's machine.
func (p *Player) openMachine(name, text string) error {
	profile, err := scenarios.ParseMachine(name, strings.NewReader(text))
	if err == nil {
		err = p.set("machine", profile.Inline())
	}
	if err == nil {
		p.tell("The model now has the figures of " + usertext.Shorten(profile.Title) + ".")
	}
	return err
}

// OpenScenario shows a scenario that no link could carry, and leaves the viewer's choices of view alone.
func (p *Player) OpenScenario(sc scenarios.Scenario) {
	p.cancel(stepping)
	p.playing, p.frame.Notice, p.stale = !p.still, frame.Notice{}, true
	p.enqueue(task{"Opening", essential, func() error {
		p.course = nil
		return p.open(sc)
	}})
}

// Open shows a link that has been parsed, or made from a command line.
func (p *Player) Open(l link.Link) {
	p.playing = l.Step == nil && l.Lesson == "" && !p.still
	p.frame.View, p.colouring = l.View, l.Colouring
	p.frame.ViewSerial++
	p.cancel(stepping)
	p.enqueue(task{"Opening", essential, func() error { return p.openLink(l) }})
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
		return p.openLesson(lesson, true, int(l.Page)-1)
	}
	p.course = nil
	if err := p.load(l.Scenario); err != nil {
		return fmt.Errorf("this link cannot be opened: %w", err)
	}
	if l.Model != link.ModelVersion {
		p.tell(fmt.Sprintf("This link was made with version %d of the model and this is version %d, so the run may differ at the same step.",
			l.Model, link.ModelVersion))
	}
	if l.Step == nil {
		p.thenWarmUp()
		return nil
	}
	if *l.Step > p.setup.Steps() {
		p.tell(fmt.Sprintf("The link asks for step %d, but the run ends at step %d.", *l.Step, p.setup.Steps()))
	}
	p.active = int(l.Pane)
	p.thenMove("Seeking", position{*l.Step, p.active, int(l.Atomic)})
	return nil
}

// Link implements [frame.Source].
func (p *Player) Link() string {
	if len(p.panes) == 0 || p.scenario.IsPrivate() {
		return ""
	}
	l := link.ForScenario(p.scenario)
	at := p.position()
	l.Step, l.Pane, l.Atomic, l.Colouring = &at.step, int64(at.pane), int64(at.offset), p.colouring
	if c := p.course; c != nil && c.builtin && c.atRest(p) {
		l.Lesson, l.Page = c.Name, int64(c.page+1)
	}
	return l.String()
}

// change edits a copy of the scenario and loads it.
func (p *Player) change(edit func(*scenarios.Scenario) error) error {
	sc := p.scenario
	sc.Policies = slices.Clone(sc.Policies)
	if err := edit(&sc); err != nil {
		return err
	}
	return p.load(sc)
}

// set changes a setting. The new run starts again, since every step of it may differ.
func (p *Player) set(name, text string) error {
	err := p.change(func(sc *scenarios.Scenario) error {
		if name == "reference" && strings.TrimSpace(text) == "" && sc.Name == name {
			return badinput.Errorf("the reference string is empty; type pages such as 1 2 3 1, or choose another scenario")
		}
		sc.Interventions = nil
		return sc.Set(name, text)
	})
	if err == nil {
		p.thenWarmUp()
	}
	return err
}

// setPolicy changes, adds or closes a pane, and comes back to the same step.
func (p *Player) setPolicy(pane int, name string) error {
	step := max(p.position().step, p.setup.Warmup())
	err := p.change(func(sc *scenarios.Scenario) error {
		switch names := sc.Policies; {
		case pane < 0 || pane > len(names) || name == "" && (pane == len(names) || len(names) == 1):
			return badinput.Errorf("there is no pane %d to change", pane)
		case name == "":
			sc.Policies = slices.Delete(names, pane, pane+1)
		case pane == len(names):
			sc.Policies = append(names, name)
		default:
			names[pane] = name
		}
		if p.driver == runner.Live {
			sc.Interventions, step = nil, -1
		}
		return sc.Set("policy", strings.Join(sc.Policies, ","))
	})
	if err == nil {
		p.thenMove("Replaying to the same step", position{step: max(step, p.setup.Warmup())})
	}
	return err
}
