package screen

import (
	"fmt"
	"math"
	"time"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	slowest    = 0.5
	speedWidth = 150
	speedKey   = 2 // the factor of one key press
)

var unitLabels = map[frame.Unit]string{frame.Atomic: "atomic step", frame.Access: "access", frame.Eviction: "eviction"}

func (s *Screen) transport() {
	bar := s.layout.transport
	s.Fill(bar, 0, s.Theme.Panel)
	if len(s.f.Panes) == 0 {
		return
	}
	bar = bar.Inset(theme.Padding, 0)
	if s.f.Census != nil && s.f.Tape == nil {
		s.censusBar(paint.Around(bar.Centre(), bar.W, theme.Control))
		return
	}
	var timeline paint.Rect
	if bar.H > barHeight {
		timeline = bar.CutTop(timelineRow+theme.Gap/2).Inset(0, 1)
		timeline.Y += theme.Gap / 2
	}
	row := paint.Around(bar.Centre(), bar.W, theme.Control)
	s.useAll(&row, s.transportTools(bar.W < narrowWidth))
	row.CutLeft(theme.Gap / 2)
	row = row.Inset(0, -2)
	if s.view.Embed {
		s.use(paint.Around(row.CutRight(theme.Control).Centre(), theme.Control, theme.Control), tool{
			Button: ui.Button{ID: "full", Icon: ui.IconFit, Hint: "Open in the full app"},
			act:    func() { s.services.OpenPage(s.shareLink(false)) },
		})
		row.CutRight(theme.Gap)
	}
	if timeline.Empty() {
		timeline = row.CutLeft(row.W - min(speedWidth, row.W/3) - theme.Padding)
		row.CutLeft(theme.Padding)
	}
	if s.f.Tape != nil {
		s.tapeline(timeline)
	} else {
		s.timeline(timeline)
	}
	s.speed(row)
}

func (s *Screen) transportTools(compact bool) []tool {
	f, unit := s.f, unitLabels[s.unit]
	play := ui.Button{ID: "play", Icon: ui.IconPlay, Hint: "Play"}
	if f.Playing {
		play.Icon, play.Hint = ui.IconPause, "Pause"
	}
	play.Disabled = !f.Steerable() && f.Tape == nil
	if f.Tape != nil {
		unit = "frame"
	}
	by, until := "By "+unit, "Run until"
	if compact {
		by, until = "By", "Until"
	}
	tools := []tool{
		{Button: ui.Button{ID: "back", Icon: ui.IconBack, Hint: "Back one " + unit, Disabled: f.Live && f.Tape == nil || play.Disabled}, act: func() { s.step(-1) }},
		{Button: play, act: s.togglePlay},
		{Button: ui.Button{ID: "forward", Icon: ui.IconForward, Hint: "Forward one " + unit, Disabled: play.Disabled}, act: func() { s.step(1) }},
	}
	if !f.Steerable() || f.Live && f.Remote != nil {
		return tools
	}
	return append(tools, []tool{
		{Button: ui.Button{ID: "unit", Label: by, Hint: "The size of a step", Disabled: f.Live}, items: s.unitItems},
		{Button: ui.Button{ID: "until", Label: until, Disabled: f.Live}, items: s.untilItems},
	}...)
}

func (s *Screen) step(n int64) { s.send(frame.Command{Do: frame.Step, Name: string(s.unit), N: n}) }

func (s *Screen) togglePlay() {
	if s.f.Playing = !s.f.Playing; s.f.Playing { // two presses may come before the next frame
		s.send(frame.Command{Do: frame.Play})
	} else {
		s.send(frame.Command{Do: frame.Pause})
	}
}

func (s *Screen) unitItems() (items []ui.Item) {
	for _, unit := range frame.Units {
		items = append(items, ui.Item{Label: "Step by " + unitLabels[unit], Checked: unit == s.unit, Choose: func() { s.unit = unit }})
	}
	return items
}

func (s *Screen) untilItems() []ui.Item {
	item := func(label string, h frame.Happening, possible bool) ui.Item {
		return ui.Item{Label: label, Disabled: !possible, Choose: s.sending(frame.Command{Do: frame.Until, Name: string(h)})}
	}
	return []ui.Item{
		item("A claim loses its CAS", frame.LostClaim, !s.f.InTurns),
		item("The force-cool fallback fires", frame.Fallback, true),
		item("The bgwriter starts a round", frame.Round, true),
		item("A backend writes its victim", frame.BackendWrite, true),
		item("The selected page is evicted", frame.Evicted, s.f.Inspection != nil && s.f.Inspection.Buffer != nil),
		item("The policies first differ", frame.Difference, len(s.f.Panes) > 1),
		{Label: "The end", Choose: s.sending(frame.Command{Do: frame.Finish})},
	}
}

func (s *Screen) speed(r paint.Rect) {
	slowest, fastest, text := slowest, frame.FullSpeed, compact(s.f.Speed)+" accesses/s"
	switch {
	case s.f.Tape != nil:
		slowest, fastest, text = frame.SlowestTape, frame.FastestTape, compact(s.f.Speed)+"×"
	case s.f.Speed == 1:
		text = "1 access/s"
	case s.f.Speed == frame.FullSpeed:
		text = "full speed"
	}
	span := math.Log(fastest / slowest)
	label := text
	if s.Width(label, theme.Small) > r.W {
		label = compact(s.f.Speed) + "/s"
	}
	s.Text(label, r.CutTop(theme.Small.Line()), theme.Small, paint.Middle, s.Theme.Muted)
	slider := ui.Slider{ID: "speed", Label: "Speed", Text: text, Level: math.Log(s.f.Speed/slowest) / span, KeyStep: math.Log(speedKey) / span}
	slider.Disabled = !s.f.Steerable() && s.f.Tape == nil
	if level, moved := s.Slider(r, slider); moved {
		s.setSpeed(slowest * math.Exp(level*span))
	}
}

// setSpeed rounds to two digits.
func (s *Screen) setSpeed(speed float64) {
	unit := math.Pow(10, math.Floor(math.Log10(speed))-1)
	s.send(frame.Command{Do: frame.Speed, Value: math.Round(speed/unit) * unit})
}

func (s *Screen) stepName() string {
	if s.f.Census != nil {
		return "poll"
	}
	return "step"
}

// caption takes a line from the top of a timeline to say where the run is, and returns what it said.
func (s *Screen) caption(r *paint.Rect) string {
	f := s.f
	where := s.stepName() + " " + number.Count(f.Step)
	if f.Offset > 0 {
		where += fmt.Sprintf(" + %d atomic", f.Offset)
	}
	if !f.Endless {
		where += " of " + number.Count(f.Steps)
	}
	if f.Step < f.Warmup {
		where += ", warming up"
	}
	caption := r.CutTop(theme.Small.Line())
	s.Text(where, caption.Inset(theme.Gap, 0), theme.Small, paint.Left, s.Theme.Muted)
	if clock := brief(f.Elapsed) + " " + f.Basis; f.Basis != "" && s.Width(where+clock, theme.Small)+4*theme.Gap < caption.W {
		s.Text(clock, caption.Inset(theme.Gap, 0), theme.Small, paint.Right, s.Theme.Muted)
	}

	return where
}

// tapeline is the timeline of a recording, which goes by time.
func (s *Screen) tapeline(r paint.Rect) {
	tape := s.f.Tape
	s.caption(&r)
	slider := ui.Slider{
		ID: "timeline", Label: "Timeline", Text: fmt.Sprintf("%.1f s of %.1f s", tape.At.Seconds(), tape.Length.Seconds()),
		Level: number.Ratio(int64(tape.At), int64(tape.Length)), KeyStep: 0.01,
	}
	if level, moved := s.Slider(r, slider); moved {
		s.send(frame.Command{Do: frame.Scrub, Value: level})
	}
}

func (s *Screen) timeline(r paint.Rect) {
	f := s.f
	if f.Endless {
		r.CutTop((r.H - theme.Small.Line()) / 2)
		s.Describe("timeline", ui.RoleText, s.caption(&r))
		return
	}
	where := s.caption(&r)
	track := ui.SliderTrack(r)
	at := func(step int64) float64 { return track.X + track.W*number.Ratio(step, f.Steps) }
	pointer, hovering := s.Pointer()
	for _, m := range f.Marks {
		const overhang, reach = 4, 5
		mark := paint.Rect{X: at(m.From) - 1, Y: track.Y - overhang, W: at(m.Until) - at(m.From) + 2, H: track.H + 2*overhang}
		s.Fill(mark, 2, s.Theme.Accent.Fade(map[bool]float64{true: 1, false: 0.35}[m.From == m.Until]))
		if hovering && mark.Inset(-reach, -reach).Has(pointer) {
			s.tip = []string{m.Label, "at step " + number.Count(m.From)}
		}
	}
	slider := ui.Slider{ID: "timeline", Label: "Timeline", Text: where, Level: number.Ratio(f.Step, f.Steps), KeyStep: max(0.01, 1/float64(f.Steps))}
	slider.Disabled = !f.Steerable()
	if level, moved := s.Slider(r, slider); moved {
		s.send(frame.Command{Do: frame.Seek, N: int64(math.Round(level * float64(f.Steps)))})
	}
}

// brief writes a time to three digits.
func brief(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%.3g µs", float64(d)/float64(time.Microsecond))
	case d < time.Second:
		return fmt.Sprintf("%.3g ms", float64(d)/float64(time.Millisecond))
	default:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
}

// compact writes a number in a few characters.
func compact(v float64) string { return withDigits(v, 3) }

func withDigits(v float64, digits int) string {
	for _, unit := range []struct {
		size float64
		name string
	}{{1e9, "G"}, {1e6, "M"}, {1e3, "k"}} {
		if math.Abs(v) >= unit.size*0.9995 {
			return fmt.Sprintf("%.*g%s", max(digits, 3), v/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%.*g", max(digits, 3), v)
}
