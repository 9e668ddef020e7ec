// Package player runs scenarios for a viewer: it keeps the panes on one
// timeline, obeys commands, and makes frames.
//
// All long work is a job: straight-line code in a coroutine, which gives way
// whenever the frame's time is spent. So the screen answers at any speed.
package player

import (
	"errors"
	"iter"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/scenarios"
)

// Player is a [frame.Source]. It does nothing outside its own methods, except
// that a live run goes on between calls of Update.
type Player struct {
	Options
	driver   runner.Driver
	scenario scenarios.Scenario
	setup    *runner.Setup
	panes    []*pane
	active   int
	edition  int64 // counts changes to the scenario and its interventions

	playing bool
	still   bool // nothing starts playing unless the viewer asks
	speed   float64
	owed    float64 // accesses that the time on screen has earned
	stride  int64   // accesses that all panes can make in about a millisecond

	selection frame.Selection
	colouring frame.Colouring
	course    *course // the open lesson

	job      *job
	queue    []task
	deadline time.Time
	ticks    int // journal entries passed, for looking at the clock now and then

	frame    frame.Frame
	stale    bool
	composed int64 // the edition that the frame describes
}

// Options may be set before anything is opened.
type Options struct {
	Scratch string // as in runner.Options
	// Shared says that viewers see the run through [Player.Show]. It then goes at
	// full speed, and is never a lesson or a run in turns.
	Shared bool
	// Endless lets each scenario that a viewer opens go on until it is stopped, if it can.
	Endless bool
}

// RunOptions says how the player runs a scenario.
func (p *Player) RunOptions() runner.Options {
	options := runner.Options{Driver: p.driver, Watched: true, Scratch: p.Scratch}
	if p.Shared {
		options.MirrorLimit = frame.MostSamples
	}
	return options
}

// New makes a player with nothing open. Send it a link, a file or a scenario.
func New(driver runner.Driver) *Player {
	p := &Player{driver: driver, colouring: frame.ByState, stride: 1, stale: true}
	p.frame.Catalogue = catalogue()
	return p
}

// KeepStill makes scenarios and lessons open paused, for a viewer who has asked
// for reduced motion.
func (p *Player) KeepStill() { p.still = true }

// task is one piece of work that may take many frames.
type task struct {
	label string // shown if it takes a while
	kind  taskKind
	work  func() error
}

type taskKind uint8

const (
	essential taskKind = iota // later tasks wait for it
	stepping                  // later tasks wait for it, but it can be cancelled
	moving                    // a later task replaces it
	hurrying                  // likewise, and so does a pause: a warm-up, or a run to the end
	playback                  // likewise, and it shows no progress
)

type job struct {
	task
	resume    func() (struct{}, bool)
	suspend   func(struct{}) bool
	cancelled bool
	err       error
	began     time.Time
	done      float64 // its progress from 0 to 1, or negative
}

var errCancelled = errors.New("cancelled")

// enqueue adds a task, in place of any movement that it makes pointless.
func (p *Player) enqueue(t task) {
	p.cancel(moving)
	p.queue = append(p.queue, t)
}

// cancel drops the tasks of a kind and the looser ones. It never resumes a
// coroutine, so it is safe on any goroutine that may call the player.
func (p *Player) cancel(least taskKind) {
	if p.job != nil && p.job.kind >= least {
		p.job.cancelled = true
	}
	kept := p.queue[:0]
	for _, t := range p.queue {
		if t.kind < least {
			kept = append(kept, t)
		}
	}
	p.queue = kept
}

// breathe gives way if the frame's time is spent. A task returns its error at once.
func (p *Player) breathe() error {
	if time.Now().Before(p.deadline) && !p.job.cancelled {
		return nil
	}
	return p.nextFrame()
}

// breatheRegardless is breathe for work that must be finished. A cancellation
// waits for the next call of breathe.
func (p *Player) breatheRegardless() error {
	if time.Now().After(p.deadline) {
		p.job.suspend(struct{}{})
	}
	return nil
}

func (p *Player) nextFrame() error {
	if p.job.cancelled || !p.job.suspend(struct{}{}) || p.job.cancelled {
		return errCancelled
	}
	return nil
}

// Update implements [frame.Source].
func (p *Player) Update(elapsed, budget time.Duration) *frame.Frame {
	const longestFrame = 250 * time.Millisecond // more is a hidden tab, and earns nothing
	if p.playing {
		p.owed += p.speed * min(elapsed, longestFrame).Seconds()
	}
	p.Work(budget)
	began := time.Now()
	p.compose()
	p.frame.Composing = time.Since(began)
	return &p.frame
}

// Current is the frame as of now, with no work done.
func (p *Player) Current() *frame.Frame {
	if p.stale {
		p.compose()
		p.stale = true // the viewer has yet to see it
	}
	return &p.frame
}

// Work carries commands out for about the given time.
func (p *Player) Work(budget time.Duration) {
	p.deadline = time.Now().Add(budget)
	for p.job != nil || p.startJob() {
		j := p.job
		_, running := j.resume()
		if p.stale = p.stale || j.kind != playback || !running; running {
			break
		}
		p.job = nil
		p.finish(j)
	}
}

func (p *Player) startJob() bool {
	if len(p.queue) == 0 && p.playing && len(p.panes) > 0 {
		p.queue = append(p.queue, task{kind: playback, work: p.play})
	}
	if len(p.queue) == 0 {
		return false
	}
	j := &job{task: p.queue[0], began: time.Now(), done: -1}
	j.resume, _ = iter.Pull(func(suspend func(struct{}) bool) { // every job is run to its end
		j.suspend = suspend
		if !j.cancelled {
			j.err = j.work()
		}
	})
	p.job, p.queue = j, p.queue[1:]
	return true
}

func (p *Player) finish(j *job) {
	for _, pane := range p.panes {
		pane.halt()
	}
	switch {
	case errors.Is(j.err, errCancelled):
		if !p.aligned() {
			p.queue = append([]task{{"Lining the panes up", essential, p.align}}, p.queue...)
		}
	case j.err != nil:
		p.playing = p.playing && j.kind != playback
		p.fail(j.err)
		if len(p.panes) == 0 && len(p.queue) == 0 { // there must be something to look at
			p.enqueue(task{"Opening", essential, func() error { return p.openBuiltin(scenarios.Opening) }})
		}
	}
}

func (p *Player) fail(err error) {
	p.frame.Notice, p.stale = frame.Notice{Text: err.Error(), IsError: true}, true
}

func (p *Player) tell(text string) { p.frame.Notice, p.stale = frame.Notice{Text: text}, true }

// Idle reports whether every command has been carried out, apart from playing.
func (p *Player) Idle() bool {
	return len(p.queue) == 0 && (p.job == nil || p.job.kind == playback && !p.job.cancelled)
}

// Results describes each pane's run up to the moment shown.
func (p *Player) Results() []report.Result {
	results := make([]report.Result, len(p.panes))
	for i, pane := range p.panes {
		results[i] = pane.result()
	}
	return results
}

// Close ends all work.
func (p *Player) Close() {
	p.playing, p.queue = false, nil
	for running := p.job != nil; running; {
		p.job.cancelled = true
		_, running = p.job.resume()
	}
	p.closePanes()
}

func (p *Player) closePanes() {
	for _, pane := range p.panes {
		pane.run.Close()
	}
	p.panes = nil
}
