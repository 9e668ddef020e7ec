package player

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/lesson"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

// course is a lesson being taken.
//
// The reader may play and poke between pages. What a page says must hold all the
// same, so each scene starts from the place where the one before it ended.
type course struct {
	scenarios.Lesson
	builtin bool
	page    int
	shown   frame.LessonPage

	marks    []report.Tally // what measures count from, in each pane
	rest     position       // where the last scene ended
	edition  int64          // of the scenario then
	answered bool           // that scene was the page's question
}

func (c *course) atRest(p *Player) bool {
	return c.edition == p.edition && c.rest == p.position() && !c.answered
}

func (p *Player) openLesson(l scenarios.Lesson, builtin bool, page int) error {
	if p.Shared {
		return badinput.Errorf("a lesson is for one reader, and this run is shared; open it with viz web")
	}
	if p.isLive() {
		return badinput.Errorf("a lesson needs a run that repeats exactly; start viz with --driver sim")
	}
	p.course = &course{Lesson: l, builtin: builtin, edition: -1}
	return p.showPage(page)
}

func (p *Player) lessonPage() *frame.LessonPage {
	if p.course == nil {
		return nil
	}
	return &p.course.shown
}

// turnPage forward first reveals an answer that has not been seen.
func (p *Player) turnPage(by int) error {
	c := p.course
	switch {
	case c == nil:
		return nil
	case by > 0 && c.Pages[c.page].Question != nil && !c.answered:
		return p.answer(-1)
	case c.page+by < 0 || c.page+by >= len(c.Pages):
		return nil
	}
	return p.showPage(c.page + by)
}

func (p *Player) showPage(page int) error {
	c := p.course
	first := page
	if page != c.page+1 || c.edition != p.edition {
		for c.Pages[first].Scenario == nil {
			first--
		}
	}
	c.page, c.answered, p.playing = page, false, false
	c.shown = frame.LessonPage{Name: c.Name, Title: c.Title, Page: page, Pages: len(c.Pages), Chosen: -1, Answer: -1}
	if lessons := p.frame.Catalogue.Lessons; c.builtin {
		if i := slices.IndexFunc(lessons, func(l frame.Choice) bool { return l.Name == c.Name }) + 1; i < len(lessons) {
			c.shown.Next, c.shown.NextIs = lessons[i].Name, lessons[i].Title
		}
	}
	if err := p.playPages(first, page); err != nil {
		return err
	}

	current, readings := &c.Pages[page], p.readings()
	c.shown.Ready, c.shown.Text, c.shown.Point = true, lesson.Fill(current.Text, readings), current.Point
	if q := current.Question; q != nil {
		c.shown.Question = lesson.Fill(q.Prompt, readings)
		for _, choice := range q.Choices {
			c.shown.Choices = append(c.shown.Choices, lesson.Fill(choice.Text, readings))
		}
	}
	if current.Speed > 0 && !p.still {
		p.playing, p.speed, p.owed = true, current.Speed, 0
	}
	return c.check(&current.Scene, readings)
}

// playPages plays the scenes of some pages, up to the last one's question.
func (p *Player) playPages(first, last int) error {
	c := p.course
	for i := first; i <= last; i++ {
		page := &c.Pages[i]
		var err error
		if page.Scenario != nil {
			err = p.startScenario(*page.Scenario)
		} else {
			err = p.goToPosition(c.rest)
		}
		if err == nil {
			err = p.playScene(&page.Scene)
		}
		if err == nil && i < last && page.Question != nil {
			err = p.playScene(&page.Question.Scene)
		}
		if err != nil {
			c.edition = -1
			return fmt.Errorf("%s: %w", page.Place, err)
		}
	}
	return nil
}

func (p *Player) startScenario(sc scenarios.Scenario) error {
	p.active, p.colouring = 0, frame.ByState
	if err := p.load(sc); err != nil {
		return err
	}
	err := p.goTo(p.setup.Warmup())
	p.mark()
	return err
}

func (p *Player) mark() {
	p.course.marks = nil
	for _, pane := range p.panes {
		pane.sync()
		p.course.marks = append(p.course.marks, pane.tally)
	}
}

func (p *Player) playScene(s *scenarios.Scene) error {
	p.job.kind = stepping // a lesson from a file may ask for any amount of work
	for _, action := range s.Do {
		if action.IsMark {
			p.mark()
		} else if !p.obeyAtOnce(commandOf(action)) {
			if err := p.steer(commandOf(action)); err != nil {
				return err
			}
		}
	}
	p.course.rest, p.course.edition = p.position(), p.edition
	return nil
}

// answer plays the question's scene, and lets the engine say which choice was right.
func (p *Player) answer(chosen int) error {
	c := p.course
	if c == nil || c.Pages[c.page].Question == nil || c.answered || chosen >= len(c.Pages[c.page].Question.Choices) {
		return nil
	}
	if c.edition != p.edition {
		if err := p.showPage(c.page); err != nil {
			return err
		}
	}
	q := c.Pages[c.page].Question
	p.playing, c.shown.Chosen = false, chosen
	if err := p.goToPosition(c.rest); err != nil {
		return err
	}
	if err := p.playScene(&q.Scene); err != nil {
		c.edition = -1
		return fmt.Errorf("%s: %w", c.Pages[c.page].Place, err)
	}

	readings, right := p.readings(), 0
	c.answered, c.shown.Revealed, c.shown.Explanation = true, true, lesson.Fill(q.Text, readings)
	for i, choice := range q.Choices {
		if choice.When.Check(readings) == nil {
			c.shown.Answer, right = i, right+1
		}
	}
	if right != 1 {
		return badinput.Errorf("%s: %d of the choices are right; their conditions must leave exactly one", c.Pages[c.page].Place, right)
	}
	return c.check(&q.Scene, readings)
}

func (c *course) check(s *scenarios.Scene, readings []lesson.Readings) error {
	var failures []error
	for _, condition := range s.Expect {
		failures = append(failures, condition.Check(readings))
	}
	if err := errors.Join(failures...); err != nil {
		return badinput.Errorf("%s: this page's text is not borne out: %w", c.Pages[c.page].Place, err)
	}
	return nil
}

func (p *Player) readings() []lesson.Readings {
	all := make([]lesson.Readings, len(p.panes))
	for i, pane := range p.panes {
		pane.sync()
		all[i] = lesson.Readings{
			Since: pane.tally.Since(&p.course.marks[i]), Buffers: pane.buffers, Levels: pane.out.Levels,
			Names: p.setup.Names(), Victim: "none", Touched: pane.focus(), Lead: pane.view.Lead,
		}
		if e := pane.journal.last(); e != nil && e.story.evicted {
			all[i].Victim = all[i].Names.Label(e.story.victim.Page)
		}
	}
	return all
}

// commandOf gives a lesson's action as a viewer would ask for it.
func commandOf(action lesson.Action) frame.Command {
	c := action.Command
	return frame.Command{Do: frame.Verb(c.Do), N: c.N, Name: c.Name}
}
