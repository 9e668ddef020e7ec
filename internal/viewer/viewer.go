// Package viewer is the source that the app watches. It passes on the frames of
// a local player, a server or a recording, whichever was opened last.
package viewer

import (
	"time"

	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/player"
	"github.com/coolclock/coolclock/internal/stream"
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

// Close ends any connection, and the player's work.
func (v *Viewer) Close() {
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
	v.Source, v.seen = source, counters{-1, -1, 0}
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
	switch c.Do {
	case frame.OpenLink, frame.OpenFile, frame.OpenScenario, frame.OpenLesson:
		if err := v.Open(c); err != nil {
			v.notice, v.seen.revision = frame.Notice{Text: err.Error(), IsError: true}, -1
		}
	default:
		v.Source.Send(c)
	}
}

// Update implements [frame.Source].
func (v *Viewer) Update(elapsed, budget time.Duration) *frame.Frame {
	v.out = *v.Source.Update(elapsed, budget)
	f := &v.out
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
