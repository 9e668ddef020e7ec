// Package source is the source that the app watches. It passes on the frames of
// a local player, a server, a recording or snapshots, whichever was opened last.
package source

import (
	"time"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/app/player"
	"github.com/coolclock/coolclock/internal/app/stream"
	"github.com/coolclock/coolclock/internal/data/dataset"
)

// Options says what the platform can do.
type Options struct {
	// Reaches reports whether a link is to a server that can be watched from here.
	Reaches func(stream.Address) bool
	// Wake is called, from any goroutine, when a server has sent something.
	Wake func()
}

// Viewer is a [frame.Source].
type Viewer struct {
	frame.Source
	options Options
	player  *player.Player
	notice  frame.Notice

	loads        []*load
	lastTrace    frame.Command
	traceOptions trace.Options

	// Each source counts for itself, so these count the changes across them.
	seen, counted counters
	out           frame.Frame
}

type counters struct {
	revision, epoch int64
	view            int
}

// New starts on the player.
func New(p *player.Player, o Options) *Viewer {
	if o.Wake == nil {
		o.Wake = func() {}
	}
	return &Viewer{Source: p, player: p, options: o}
}

// Player is nil while something else is shown.
func (v *Viewer) Player() *player.Player {
	p, _ := v.Source.(*player.Player)
	return p
}

// Loading reports whether a file is being read.
func (v *Viewer) Loading() bool { return len(v.loads) > 0 }

// Close ends any connection, and the player's work.
func (v *Viewer) Close() {
	for v.cancelLoads(); v.Loading(); {
		v.work(0)
	}
	v.turnTo(v.player)
	v.player.Close()
}

func (v *Viewer) turnTo(source frame.Source) {
	if source == v.Source {
		return
	}
	if client, ok := v.Source.(*stream.Client); ok {
		client.Close()
	}
	if v.Source == v.player {
		v.player.Send(frame.Command{Do: frame.Cancel})
		v.player.Work(0) // a live run stops
	}
	if v.Source, v.seen = source, (counters{-1, -1, 0}); source == v.player {
		v.seen.view = v.player.Current().ViewSerial // its last link is old news
	}
}

// Open shows a file, or a link. It fails only on a recording that cannot be
// played; other faults appear in a later frame.
func (v *Viewer) Open(c frame.Command) error {
	address, isAddress := stream.ParseAddress(c.Text)
	_, remote := v.Source.(*stream.Client)
	switch {
	case c.Do == frame.OpenLink && isAddress && v.options.Reaches(address):
		v.turnTo(stream.Connect(address, v.options.Wake))
	case c.Do == frame.OpenFile && c.Content != nil && stream.IsRecording(c.Text):
		playback, err := stream.Play(c.Name, c.Content)
		if err != nil {
			return err
		}
		v.turnTo(playback)
	case c.Do == frame.OpenFile && c.Content != nil && dataset.IsData(c.Name, c.Text):
		v.enqueue(c)
	case remote && c.Do == frame.OpenScenario: // a file is never uploaded
		v.Source.Send(c)
	default:
		v.turnTo(v.player)
		v.player.Send(c)
	}
	return nil
}

// Send implements [frame.Source].
func (v *Viewer) Send(c frame.Command) {
	if c.Do != frame.Look && v.notice.Text != "" {
		v.notice, v.seen.revision = frame.Notice{}, -1
	}
	var err error
	switch c.Do {
	case frame.OpenLink, frame.OpenScenario, frame.OpenLesson:
		v.cancelLoads()
		err = v.Open(c)
	case frame.OpenFile:
		err = v.Open(c)
	case frame.StartFrom:
		err = v.startFrom(c.N)
	case frame.Reread:
		err = v.reread(c.Text)
	case frame.Cancel:
		v.cancelLoads()
		v.Source.Send(c)
	default:
		v.Source.Send(c)
	}
	if err != nil {
		v.notice, v.seen.revision = frame.Notice{Text: err.Error(), IsError: true}, -1
	}
}

// Update implements [frame.Source].
func (v *Viewer) Update(elapsed, budget time.Duration) *frame.Frame {
	if v.Loading() {
		v.work(budget)
		elapsed, budget = 0, 0
	}
	v.out = *v.Source.Update(elapsed, budget)
	f := &v.out
	if v.Loading() {
		f.Busy = new(v.loads[0].Progress)
	}
	if f.Revision != v.seen.revision {
		v.counted.revision++
	}
	if f.Epoch != v.seen.epoch {
		v.counted.epoch++
	}
	if f.ViewSerial != v.seen.view {
		v.counted.view++
	}
	v.seen = counters{f.Revision, f.Epoch, f.ViewSerial}
	if f.Revision, f.Epoch, f.ViewSerial = v.counted.revision, v.counted.epoch, v.counted.view; v.notice.Text != "" {
		f.Notice = v.notice
	}
	return f
}

// Current is the frame as of now, with no work done.
func (v *Viewer) Current() frame.Frame {
	if p := v.Player(); p != nil {
		f := *p.Current()
		if v.notice.Text != "" {
			f.Notice = v.notice
		}
		return f
	}
	return v.out
}
