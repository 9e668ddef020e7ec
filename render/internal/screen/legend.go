package screen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

const swatch = 14

// key is one entry of the legend: a drawing of some width, and what it means.
type key struct {
	label string
	width float64
	draw  func(paint.Rect)
}

// legend returns its height, and draws it if told to.
func (s *Screen) legend(r paint.Rect, draw bool) float64 {
	const rowHeight, labelGap = 20, 5
	keys, font, gap := s.legendKeys(), theme.Small, 14.
	if r.W < narrowWidth {
		font, gap = paint.Font{Size: 11}, 10
	}
	width := func(k key) float64 { return k.width + min(k.width, labelGap) + s.Width(k.label, font) + gap }

	var labels []string
	height := float64(theme.Gap / 2)
	for ; len(keys) > 0; height += rowHeight {
		n, used := 1, width(keys[0])
		for ; n < len(keys) && used+width(keys[n])-gap <= r.W-theme.Gap; n++ {
			used += width(keys[n])
		}
		row := paint.Rect{X: r.X + (r.W-used+gap)/2, Y: r.Y + height - 2, W: used, H: rowHeight}
		for _, k := range keys[:n] {
			if cell := row.CutLeft(width(k)); draw {
				k.draw(paint.Around(cell.CutLeft(k.width).Centre(), k.width, swatch))
				cell.CutLeft(min(k.width, labelGap))
				s.Text(k.label, cell, font, paint.Left, s.Theme.Muted)
				labels = append(labels, k.label)
			}
		}
		keys = keys[n:]
	}
	if draw {
		s.Describe("legend", ui.RoleText, "Legend: "+strings.Join(labels, "; "))
	}
	return height
}

func (s *Screen) legendKeys() (keys []key) {
	var shown [][]frame.Shade
	for _, p := range s.f.Panes {
		if slices.ContainsFunc(shown, func(shades []frame.Shade) bool { return slices.Equal(shades, p.Shades) }) {
			continue
		}
		shown = append(shown, p.Shades)
		var users string
		for i, other := range s.f.Panes {
			if slices.Equal(other.Shades, p.Shades) {
				users += paneName(i)
			}
		}
		fills := s.fillKeys(p.Shades[1:])
		if len(users) < len(s.f.Panes) {
			fills[0] = s.prefixed(strings.Join(strings.Split(users, ""), ", ")+":", fills[0])
		}
		keys = append(keys, fills...)
	}
	return append(keys, s.markKeys()...)
}

func (s *Screen) prefixed(prefix string, k key) key {
	font := paint.Font{Size: theme.Small.Size, Bold: true}
	width := s.Width(prefix, font) + theme.Gap/2
	return key{k.label, k.width + width, func(r paint.Rect) {
		s.Text(prefix, r.CutLeft(width), font, paint.Left, s.Theme.Text)
		k.draw(r)
	}}
}

func (s *Screen) fillKeys(shades []frame.Shade) (keys []key) {
	cell := func(r paint.Rect, shade frame.Shade, text string) {
		fill := s.Theme.Shade(shade)
		if s.Fill(r, 3, fill); shade.Ref {
			s.Disc(r.Centre(), 2, theme.Ink(fill))
		}
		s.Text(text, r, paint.Font{Size: theme.Tiny.Size, Bold: true}, paint.Middle, theme.Ink(fill))
	}
	// Numbered shades share one entry.
	for len(shades) > 0 && strings.HasSuffix(shades[0].Label, " 0") && (shades[0].Short == "0" || shades[0].Scale == frame.ScaleProbation) {
		run, name := shades, strings.TrimSuffix(shades[0].Label, " 0")
		if end := slices.IndexFunc(run, func(shade frame.Shade) bool { return shade.Scale != run[0].Scale }); end >= 0 {
			run = run[:end]
		}
		if shades = shades[len(run):]; run[0].Scale == frame.ScaleProbation {
			name = "hits on probation"
		}
		keys = append(keys, key{name, float64(len(run)) * (swatch + 1), func(r paint.Rect) {
			for i, shade := range run {
				cell(r.Tile(i, len(run), 1, 1), shade, strconv.Itoa(i))
			}
		}})
	}
	for _, shade := range shades {
		if shade.Label != "" {
			keys = append(keys, key{shade.Label, swatch, func(r paint.Rect) { cell(r, shade, "") }})
		}
	}
	return keys
}

// markKeys explains the marks that can appear in some pane.
func (s *Screen) markKeys() (keys []key) {
	t, plain := s.Theme, s.Theme.Heat[0]
	add := func(label string, width float64, shown func(*frame.Pane) bool, draw func(paint.Rect)) {
		if slices.ContainsFunc(s.f.Panes, shown) {
			keys = append(keys, key{label, width, draw})
		}
	}
	always := func(*frame.Pane) bool { return true }
	races := func(*frame.Pane) bool { return !s.f.InTurns }

	add("pinned", swatch, always, func(r paint.Rect) {
		s.Fill(r, 3, plain)
		s.Circle(r.Centre(), 5.8, 3.4, theme.Dark.Background)
		s.Circle(r.Centre(), 5, 1.8, theme.Dark.Hand)
	})
	add("dirty", swatch, always, func(r paint.Rect) {
		s.Fill(r, 3, plain)
		s.Triangle(paint.Point{r.Right() - 9, r.Y}, paint.Point{r.Right() + 1, r.Y}, paint.Point{r.Right() + 1, r.Y + 10}, theme.Ink(plain))
	})
	add("being read", swatch, races, func(r paint.Rect) {
		s.Fill(r, 3, plain)
		for _, d := range []float64{-4, 0, 4} {
			reach := paint.Point{1, -1}.Mul(5.5 - max(d, -d)*0.75)
			at := r.Centre().Add(paint.Point{d, d}.Mul(0.75))
			s.Line(at.Sub(reach), at.Add(reach), 1.5, theme.Ink(plain))
		}
	})
	add("in a scan ring", swatch, func(p *frame.Pane) bool { return p.HasRings }, func(r paint.Rect) { s.Stroke(r, 3, 2.5, t.Ring) })
	add("last step", swatch, func(*frame.Pane) bool { return !s.f.Live && s.f.Census == nil }, func(r paint.Rect) { s.Stroke(r, 5, 2, t.Text) })
	add("hand", 6, func(p *frame.Pane) bool { return p.Hand >= 0 }, func(r paint.Rect) {
		s.Fill(paint.Around(r.Centre(), 3, r.H), 1.5, t.Hand)
	})
	add("bgwriter's lead", 1.5*swatch, func(p *frame.Pane) bool { return p.Lead.On }, func(r paint.Rect) {
		s.Fill(paint.Around(r.Centre(), r.W, 3), 1.5, t.Lead)
		s.Disc(paint.Point{r.Right() - 3, r.Centre().Y()}, 4, t.Lead)
	})
	add("just cooled", swatch, func(p *frame.Pane) bool { return p.Lead.Cools }, func(r paint.Rect) {
		s.Fill(r, 3, t.Heat[0])
		s.Stroke(r, 3, 3.5, t.Lead)
	})
	batch, tick := "batch (bright: not yet swept), a lane per NUMA node", "last tick, a lane per NUMA node"
	if s.layout.narrow {
		batch, tick = "batch, in its node's lane", "last tick"
	}
	add(batch, 2*swatch, func(p *frame.Pane) bool { return p.Batch > 1 && s.laneCount() > 0 }, func(r paint.Rect) {
		r = r.Inset(0, 4)
		s.Fill(r, 1.5, t.Track.Mix(t.Node(0), 0.36))
		s.Fill(r.CutRight(r.W*0.6), 1.5, t.Node(0))
	})
	add(tick, 6, func(p *frame.Pane) bool { return p.Batch == 1 && s.laneCount() > 0 }, func(r paint.Rect) {
		s.Fill(r.Inset(1, 4), 1.5, t.Node(0))
	})
	add("ghost: evicted but remembered", swatch, hasGhosts, func(r paint.Rect) { s.Stroke(r, 3, 1, t.Muted) })
	return keys
}

func hasGhosts(p *frame.Pane) bool {
	return p.Structure != nil && p.Structure.Ghosts
}
