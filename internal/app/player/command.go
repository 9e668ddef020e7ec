package player

import (
	"fmt"
	"math"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/lesson"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

const slowestSpeed = 0.5

// Send implements [frame.Source]. The work happens in later calls of Update.
func (p *Player) Send(c frame.Command) {
	p.stale = true
	if p.obeyAtOnce(c) {
		return
	}
	p.frame.Notice = frame.Notice{}
	t := task{"Working", essential, func() error { return p.obey(c) }}
	switch c.Do {
	case frame.Step:
		p.playing, t.label, t.kind = false, "Stepping", stepping
		if p.job != nil && p.job.kind == moving {
			p.queue = append(p.queue, t) // it is meant from where the seek ends
			return
		}
	case frame.Seek:
		p.cancel(stepping)
		p.playing, t.label, t.kind = false, "Seeking", moving
	case frame.Finish, frame.Until:
		p.cancel(stepping)
		p.playing, t.label, t.kind = false, "Running on", hurrying
	case frame.OpenLink:
		l, err := link.Parse(c.Text)
		if err == nil {
			p.Open(l)
			return
		}
		p.playing = p.playing || len(p.panes) == 0 && !p.still
		t.work = func() error { return err }
	case frame.OpenScenario, frame.OpenFile:
		p.cancel(stepping)
		p.playing, t.label = !p.still, "Opening"
	case frame.DrawCurve:
		p.playing, t.label, t.kind = false, "Playing the trace on pools of other sizes", stepping
	case frame.OpenLesson, frame.TurnPage, frame.Answer:
		p.cancel(stepping)
		t.label = "Running the lesson"
	default:
	}
	p.enqueue(t)
}

// obeyAtOnce carries out the commands that need no run to move.
func (p *Player) obeyAtOnce(c frame.Command) bool {
	switch c.Do {
	case frame.Play:
		p.playing, p.owed = true, 1
		if p.Idle() && p.finished() {
			p.enqueue(task{"Starting again", moving, p.startAgain})
		}
	case frame.Pause:
		p.playing = false
		p.cancel(hurrying)
	case frame.Cancel:
		p.playing = false
		p.cancel(stepping)
	case frame.Speed:
		if !math.IsNaN(c.Value) {
			p.cancel(playback) // it starts again at the new speed
			p.speed, p.owed = min(max(c.Value, slowestSpeed), frame.FullSpeed), 0
		}
	case frame.Look: // its own viewer has every buffer
	case frame.Dismiss:
		p.frame.Notice = frame.Notice{}
	case frame.Colour:
		if slices.Contains(frame.Colourings, frame.Colouring(c.Name)) {
			p.colouring = frame.Colouring(c.Name)
		}
	case frame.Activate:
		if c.N >= 0 && c.N < int64(len(p.panes)) {
			p.active = int(c.N)
		}
	case frame.SelectBuffer, frame.SelectBackend:
		p.selectOne(c)
	default:
		return false
	}
	return true
}

func (p *Player) selectOne(c frame.Command) {
	if p.selection = (frame.Selection{}); len(p.panes) == 0 {
		return
	}
	pane := p.panes[p.active]
	pane.sync()
	if c.N == lesson.SelectTouched {
		c.N = int64(pane.focus())
	}
	switch {
	case c.N < 0:
	case c.Do == frame.SelectBuffer && c.N < int64(pane.size):
		p.selection = frame.Selection{Kind: frame.ABuffer, Index: int(c.N)}
	case c.Do == frame.SelectBackend && c.N < int64(pane.view.Backends):
		p.selection = frame.Selection{Kind: frame.ABackend, Index: int(c.N)}
	}
}

// obey carries out a command inside a job.
func (p *Player) obey(c frame.Command) error {
	switch c.Do {
	case frame.OpenScenario:
		return p.openBuiltin(c.Name)
	case frame.OpenFile:
		return p.openFile(c.Name, c.Text)
	case frame.OpenLesson:
		if p.course = nil; c.Name == "" {
			return nil
		}
		l, err := scenarios.BuiltinLesson(c.Name)
		if err != nil {
			return err
		}
		return p.openLesson(l, true, 0)
	default:
		if len(p.panes) == 0 {
			return badinput.Errorf("nothing is open yet")
		}
		return p.steer(c)
	}
}

func (p *Player) steer(c frame.Command) error {
	switch c.Do {
	case frame.Step:
		return p.step(frame.Unit(c.Name), c.N)
	case frame.Seek:
		return p.goTo(c.N)
	case frame.Finish:
		return p.goTo(p.setup.Steps())
	case frame.Until:
		return p.runUntil(frame.Happening(c.Name))
	case frame.Set:
		return p.set(c.Name, c.Text)
	case frame.SetPolicy:
		return p.setPolicy(int(c.N), c.Name)
	case frame.Intervene:
		return p.intervene(intervention.Kind(c.Name), int(c.N))
	case frame.DrawCurve:
		return p.drawCurve()
	case frame.TurnPage:
		return p.turnPage(int(c.N))
	case frame.Answer:
		return p.answer(int(c.N))
	default:
		return badinput.Errorf("unknown command %s", usertext.Quote(string(c.Do)))
	}
}

// intervene stamps an intervention with the step shown, and drops any that come
// later. If the engine is already past that step, the run forks there.
func (p *Player) intervene(kind intervention.Kind, count int) error {
	i, err := p.describeIntervention(kind, count)
	if err != nil {
		return err
	}
	if at := p.position(); at.offset > 0 {
		if err := p.goTo(at.step + 1); err != nil {
			return err
		}
	}
	i.Step = p.position().step
	list := append(intervention.Until(p.scenario.Interventions, i.Step), i)
	switch {
	case len(list) > intervention.Max:
		return badinput.Errorf("a run can have at most %d interventions; go back to fork it, or open the scenario again", intervention.Max)
	case p.finished() && !p.setup.HasReference():
		return badinput.Errorf("the run has ended; go back, or raise accesses in the settings")
	}
	if err := p.setup.CheckBackends(list); err != nil {
		return err
	}

	// A reference string grows by the access, and opt must learn the new future.
	replay := p.setup.HasReference() || slices.ContainsFunc(p.panes, func(pane *pane) bool {
		return pane.journal.isRewound() || pane.run.Policy.NeedsFuture()
	})
	p.scenario.Interventions, p.setup.Interventions = list, list
	p.edition++
	if replay {
		selection, epoch := p.selection, p.frame.Epoch
		if err := p.load(p.scenario); err != nil {
			return err
		}
		p.selection, p.frame.Epoch, p.job.label, p.job.kind = selection, epoch, "Forking the run", max(p.job.kind, stepping)
		if err := p.goTo(i.Step); err != nil {
			return err
		}
	}
	if kind.HasPage() && !p.playing && !p.finished() {
		return p.showUsersAccess(kind)
	}
	return nil
}

func (p *Player) describeIntervention(kind intervention.Kind, count int) (intervention.Intervention, error) {
	i := intervention.Intervention{Kind: kind}
	if err := badinput.OneOf("intervention", kind, intervention.Kinds); err != nil {
		return i, err
	}
	if kind == intervention.AddBackends {
		i.Count = max(count, 1)
	}
	if kind.HasPage() {
		if p.selection.Kind != frame.ABuffer || !p.selected().Is(frame.Used) {
			return i, badinput.Errorf("select a buffer that holds a page, and then %s it", kind)
		}
		i.Page = p.selected().Page
	}
	return i, nil
}

func (p *Player) selected() *frame.Buffer {
	p.panes[p.active].sync()
	return new(p.panes[p.active].buffer(engine.Buffer(p.selection.Index)))
}

// showUsersAccess runs a paused pool on until the user's own backend has had its turn.
func (p *Player) showUsersAccess(kind intervention.Kind) error {
	pane := p.panes[p.active]
	if p.isLive() || kind == intervention.Unpin {
		return p.goTo(p.position().step + int64(pane.view.Backends) + 1)
	}
	return p.search(pane, fmt.Sprint("your ", kind), func(e *entry) bool {
		return e.boundary && pane.run.Group(int(e.story.Process)) == "you"
	})
}
