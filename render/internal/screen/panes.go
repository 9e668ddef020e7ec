package screen

import (
	"fmt"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/pool"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const (
	zoomStep    = 2
	smallButton = 26
	leastFrames = 76 // the height that a policy's lists must leave to its pool

	// readableSpeed is the fastest at which each step's sentence can be read.
	readableSpeed = 3
)

func (s *Screen) still() bool { return (!s.f.Playing || s.f.Speed <= readableSpeed) && s.f.Busy == nil }

func (s *Screen) panes() {
	columns, rows := paneGrid(s.layout.panes, len(s.f.Panes))
	for i := range s.f.Panes {
		s.pane(i, s.layout.panes.Tile(i, columns, rows, theme.Gap))
	}
}

func (s *Screen) scene(i int) *pool.Scene {
	scene := &pool.Scene{Pane: s.f.Panes[i], Names: s.f.Names, Hovered: -1, Still: s.still(), Races: !s.f.InTurns}
	if in := s.f.Inspection; in != nil && i == s.f.Active {
		scene.Selection = in.Selection
	}
	return scene
}

func (s *Screen) pane(i int, r paint.Rect) {
	p, view, scene := s.f.Panes[i], s.pools[i], s.scene(i)
	s.paneHeader(i, r.CutTop(theme.Control))
	r.CutTop(theme.Gap / 2)
	var lists paint.Rect
	if p.Structure != nil || p.Probation != nil {
		lists = r.CutBottom(max(min(listsHeight(s.longestLists()), r.H-leastFrames), 0))
	}

	// The footer carries what a ring's hub would.
	view.Place(r, p, s.laneCount(), len(s.f.Panes), s.view.Grid)
	var footer paint.Rect
	whole := r
	if !view.HasHub() && (!view.IsRing() || !view.Zoomed()) {
		footer = r.CutBottom(smallButton + 2)
		view.Place(r, p, s.laneCount(), len(s.f.Panes), s.view.Grid)
	}

	s.steer(i, s.Surface(r, ui.ID("pool"+paneName(i)), s.poolSummary(i)), scene)
	view.Draw(s.UI, scene)
	s.Text(headline(p), footer, theme.Body, paint.Middle, s.Theme.Text)
	if view.Forcing(p) && !view.HasHub() {
		s.badge("force-cool fallback", paint.Point{r.Centre().X(), r.Bottom() - smallButton/2}, s.Theme.Bad)
	}
	if s.look(i); r.W > narrowWidth/2 {
		s.Text(s.dotNote(i), paint.Rect{X: r.X, Y: whole.Bottom() - smallButton, W: r.W, H: smallButton},
			theme.Tiny, paint.Left, s.Theme.Muted)
	}
	s.zoomButtons(i, whole)
	if p.Probation != nil {
		s.probation(p, lists)
	} else {
		s.lists(p, lists)
	}
	s.pointInPane(i, lists)
}

// look tells a server what the pane has in view.
func (s *Screen) look(i int) {
	if s.f.Remote == nil || s.Posing {
		return
	}
	s.source.Send(frame.Command{Do: frame.Look, N: int64(i), Window: s.pools[i].Wanted(s.Scale())})
}

// dotNote says what a dot is, where it is not a buffer.
func (s *Screen) dotNote(i int) string {
	switch p, mixed := s.f.Panes[i], s.pools[i].Mixed(s.Scale()); {
	case p.Cells == nil && s.f.Tape != nil:
		return fmt.Sprint("1 buffer in ", number.Count(int64(p.Patches[0].Block)), " is recorded")
	case mixed == 1:
		return ""
	case p.Cells == nil:
		return fmt.Sprint("a dot is 1 buffer in ", number.Count(int64(mixed)))
	default:
		return fmt.Sprint("a dot mixes ", mixed, " buffers")
	}
}

// laneCount is 0 for a reference string, whose one backend has no use for a lane, and for a snapshot.
func (s *Screen) laneCount() int {
	if len(s.f.Reference) > 0 || s.f.Census != nil {
		return 0
	}
	return s.f.Nodes
}

func headline(p *frame.Pane) string {
	var parts []string
	for _, f := range p.Headline[:min(len(p.Headline), 2)] {
		parts = append(parts, f.Value+" "+strings.TrimPrefix(f.Label, "recent "))
	}
	return strings.Join(parts, " · ")
}

func (s *Screen) poolSummary(i int) string {
	p := s.f.Panes[i]
	return fmt.Sprintf("Pool %s: %s under %s. Arrow keys choose a %s.", paneName(i), number.Counted(p.Size, p.Unit), p.Policy, p.Unit)
}

func (s *Screen) badge(text string, at paint.Point, colour paint.Colour) {
	r := paint.Around(at, s.Width(text, theme.Strong)+2*theme.Padding, smallButton)
	s.Fill(r, smallButton/2, colour)
	s.Text(text, r, theme.Strong, paint.Middle, theme.Ink(colour))
}

func (s *Screen) paneHeader(i int, r paint.Rect) {
	p, count, name := s.f.Panes[i], len(s.f.Panes), paneName(i)
	if count > 1 {
		letter := r.CutLeft(smallButton).Inset(0, (theme.Control-smallButton)/2)
		r.CutLeft(buttonGap)
		node := ui.Node{ID: ui.ID("activate" + name), Label: "Follow pane " + name, Toggle: true, Pressed: i == s.f.Active, Rect: letter}
		if pressed, _ := s.Pressable(node); pressed {
			s.send(frame.Command{Do: frame.Activate, N: int64(i)})
		}
		ink := s.Theme.Series[i]
		if s.Stroke(letter, theme.Corner, 1.5, ink); i == s.f.Active {
			s.Fill(letter, theme.Corner, ink)
			ink = s.Theme.Background
		}
		s.Text(name, letter, theme.Strong, paint.Middle, ink)
	}

	picker := tool{Button: ui.Button{ID: ui.ID("policy" + name), Label: p.Policy, Name: "Policy " + name + ": " + p.Policy, Hint: p.Summary}, items: func() []ui.Item { return s.policyItems(i) }}
	if s.f.Steerable() {
		s.use(r.CutLeft(s.toolWidth(picker)), picker)
	} else {
		s.Text(p.Policy, r.CutLeft(s.Width(p.Policy, theme.Strong)+theme.Gap), theme.Strong, paint.Middle, s.Theme.Text)
	}
	if r.CutLeft(buttonGap); s.f.Census != nil && count > 1 {
		s.use(r.CutRight(theme.Control), tool{
			Button: ui.Button{ID: ui.ID("close" + name), Icon: ui.IconClose, Style: ui.Quiet, Hint: "Close this snapshot"},
			act:    s.sending(frame.Command{Do: frame.SetPolicy, N: int64(i)}),
		})
	}

	add := tool{Button: ui.Button{ID: "compare", Label: "Compare", Hint: "Add a policy beside this one"}, items: func() []ui.Item { return s.policyItems(count) }}
	if s.toolWidth(add) > r.W || count > 1 {
		add.Label, add.Icon = "", ui.IconPlus
	}
	if i == count-1 && count < frame.MaxPanes && s.toolWidth(add) <= r.W && !s.view.Embed && s.f.Steerable() {
		s.use(r.CutLeft(s.toolWidth(add)), add)
		r.CutLeft(buttonGap)
	}
	note := number.Counted(p.Size, p.Unit)
	if p.Batch > 1 {
		note += fmt.Sprint(", batch ", p.Batch)
	}
	if p.Parts != nil {
		note += " in " + number.Counted(len(p.Parts), "partition")
	}
	if s.Width(note, theme.Small)+theme.Gap < r.W {
		s.Text(note, r.Inset(theme.Gap/2, 0), theme.Small, paint.Left, s.Theme.Muted)
	}
}

func (s *Screen) policyItems(pane int) (items []ui.Item) {
	set := func(name string) func() {
		return s.sending(frame.Command{Do: frame.SetPolicy, N: int64(pane), Name: name})
	}
	open := pane < len(s.f.Panes)
	if open && len(s.f.Panes) > 1 {
		items = append(items, ui.Item{Label: "Close this pane", Choose: set("")})
	}
	if next := len(s.f.Panes); open && next < frame.MaxPanes {
		items = append(items, ui.Item{Label: "Add a pane…", Choose: func() { s.menu.Replace(s.policyItems(next)) }})
	}
	for _, p := range s.f.Catalogue.Policies {
		items = append(items, ui.Item{Label: p.Name, Detail: p.Title, Checked: open && p.Name == s.f.Panes[pane].Policy, Choose: set(p.Name)})
	}
	return items
}

// steer answers the pointer and the keys on a pool.
func (s *Screen) steer(i int, g ui.Gesture, scene *pool.Scene) {
	view, p := s.pools[i], s.f.Panes[i]
	choose := func(verb frame.Verb, n int) {
		s.panel = mainPanel
		s.send(frame.Command{Do: frame.Activate, N: int64(i)})
		s.send(frame.Command{Do: verb, N: int64(n)})
	}
	view.Steer(g)
	if g.Tapped || g.Hovered {
		buf, backend := view.BufferAt(g.At), -1
		if buf < 0 {
			backend = view.BackendAt(g.At, p)
		}
		switch {
		case g.Tapped && backend >= 0:
			choose(frame.SelectBackend, backend)
		case g.Tapped:
			choose(frame.SelectBuffer, buf)
		case buf >= 0:
			scene.Hovered, s.tip = buf, s.bufferTip(p, buf)
		case backend >= 0:
			b := p.Backends[backend]
			s.tip = []string{fmt.Sprintf("Backend %d, node %d", backend, b.Node), fmt.Sprintf("%d of its batch of %d left", b.Batch.End-b.Batch.Next, p.Batch)}
		}
	}
	if !g.Focused {
		return
	}
	across, along := 1, view.Stride()
	if view.IsRing() {
		across, along = along, across
	}
	for key, by := range map[ui.Key]int{ui.KeyLeft: -across, ui.KeyRight: across, ui.KeyUp: -along, ui.KeyDown: along} {
		if s.Pressed(key) {
			buf := 0
			if scene.Selection.Kind == frame.ABuffer {
				buf = (scene.Selection.Index + by + p.Size) % p.Size
			}
			choose(frame.SelectBuffer, buf)
			view.Show(buf)
		}
	}
}

func (s *Screen) bufferTip(p *frame.Pane, buf int) []string {
	b, title := p.BufferAt(buf), fmt.Sprint(p.Unit, " ", number.Count(int64(buf)))
	if cell, exact := p.CellAt(buf); b == nil && exact {
		return []string{title + ": " + p.ShadeOf(cell).Label}
	} else if b == nil {
		return []string{title}
	}
	if !b.Is(frame.Used) {
		return []string{title, "empty"}
	}
	return []string{title + ": " + p.Levels[b.Level], s.f.Names.Describe(b.Page), condition(b)}
}

func condition(b *frame.Buffer) string {
	words := []string{"unpinned", "clean"}
	if b.Pins > 0 {
		words[0] = fmt.Sprint("pins ", b.Pins)
	}
	if b.Is(frame.Dirty) {
		words[1] = "dirty"
	}
	if b.Is(frame.Reading) {
		words[1] = "being read"
	}
	if b.Is(frame.Writing) {
		words[1] = "being written"
	}
	return strings.Join(words, " · ")
}

func (s *Screen) zoomButtons(i int, r paint.Rect) {
	view, name := s.pools[i], paneName(i)
	if !view.CanZoom() || s.Posing || min(r.W, r.H) < 9*smallButton && !view.Zoomed() {
		return
	}
	tools := []tool{{Button: ui.Button{ID: ui.ID("in" + name), Icon: ui.IconPlus, Hint: "Zoom in"}, act: func() { s.zoom(i, zoomStep) }}}
	if view.Zoomed() {
		tools = append(tools,
			tool{Button: ui.Button{ID: ui.ID("out" + name), Icon: ui.IconMinus, Hint: "Zoom out"}, act: func() { s.zoom(i, 1./zoomStep) }},
			tool{Button: ui.Button{ID: ui.ID("fit" + name), Icon: ui.IconFit, Hint: "Show the whole pool"}, act: view.Fit})
	}
	row := r.CutBottom(smallButton)
	for _, t := range tools {
		s.use(row.CutRight(smallButton), t)
		row.CutRight(buttonGap / 2)
	}
}

// zoom heads for the selected buffer, or else the hand.
func (s *Screen) zoom(i int, factor float64) {
	towards := int(s.f.Panes[i].Hand)
	if selection := s.scene(i).Selection; selection.Kind == frame.ABuffer {
		towards = selection.Index
	}
	s.pools[i].Zoom(factor, towards)
}
