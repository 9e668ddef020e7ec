package screen

import (
	"fmt"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/pool"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

func (s *Screen) lessonFont() paint.Font {
	if s.layout.narrow || s.layout.sidebar.H < leastForChart+chartHeight && !s.view.Presenter {
		return paint.Font{Size: 14}
	}
	return theme.Reading
}

func (s *Screen) lessonPanel(c *ui.Column, area paint.Rect) {
	l, font := s.f.Lesson, s.lessonFont()
	if l.Name != s.lesson.Name || l.Page != s.lesson.Page {
		s.lesson = frame.LessonPage{Name: l.Name, Page: l.Page}
		s.ScrollToTop(sidebarScroll)
	}
	s.heading(c, l.Title, ui.Button{ID: "leave", Hint: "Leave the lesson"}, func() { s.openLesson("") })
	if !l.Ready {
		c.Paragraphs("Running the engine to this page…", font, s.Theme.Muted)
		return
	}
	c.Paragraphs(l.Text, font, s.Theme.Text)
	s.Describe("lesson", ui.RoleStatus, l.Text+" "+l.Question)
	s.pointedPart(c)
	if l.Question == "" {
		return
	}

	c.Space(theme.Padding)
	c.Paragraphs(l.Question, paint.Font{Size: font.Size, Bold: true}, s.Theme.Accent)
	for i := range l.Choices {
		c.Space(buttonGap)
		s.choice(c, l, i)
	}
	if !l.Revealed {
		return
	}
	c.Space(theme.Gap)
	verdict := map[bool]string{true: "Yes. ", false: "Not so. "}[l.Chosen == l.Answer]
	if l.Chosen < 0 {
		verdict = ""
	}
	top := c.Y
	c.Paragraphs(verdict+l.Explanation, font, s.Theme.Text)
	s.Describe("answer", ui.RoleStatus, verdict+"The answer is: "+l.Choices[max(l.Answer, 0)]+". "+l.Explanation)
	if !s.lesson.Revealed && !s.Muted() {
		s.lesson.Revealed = true
		s.Reveal(sidebarScroll, area, paint.Rect{Y: top, H: c.Y - top})
		if s.ByKeyboard() {
			s.focusNext = "next"
		}
	}
}

// pointedPart brings into the sidebar what the text is about, if the stage had no room for it.
func (s *Screen) pointedPart(c *ui.Column) {
	view, scene := s.pools[s.f.Active], s.scene(s.f.Active)
	if s.f.Lesson.Point == "line" && view.ShowsLine(scene) && !view.HasRoomyHub() {
		view.DrawLine(s.UI, scene, c.Row(pool.LineHeight))
	}
}

func (s *Screen) choice(c *ui.Column, l *frame.LessonPage, i int) {
	const numberWidth = 26
	t, lines := s.Theme, s.Wrap(l.Choices[i], theme.Body, c.W-numberWidth-theme.Gap)
	r := c.Row(max(float64(len(lines))*theme.Body.Line()+theme.Padding, theme.Control))
	pressed, hovered := s.Pressable(ui.Node{ID: ui.ID(fmt.Sprint("choice", i)), Label: l.Choices[i], Disabled: l.Revealed, Rect: r})
	if pressed {
		s.send(frame.Command{Do: frame.Answer, N: int64(i)})
	}
	fill, ink := t.Control, t.Text
	switch {
	case hovered:
		fill = t.Hover
	case l.Revealed && i != l.Answer:
		fill, ink = t.Control.Fade(0.4), t.Muted
	}
	s.Fill(r, theme.Corner, fill)
	number := paint.Rect{X: r.X, Y: r.Y, W: numberWidth, H: r.H}
	switch {
	case l.Revealed && i == l.Answer:
		s.Stroke(r, theme.Corner, 2, t.Good)
		s.Icon(ui.IconTick, number.Centre(), t.Good)
	case l.Revealed && i == l.Chosen:
		s.Icon(ui.IconClose, number.Centre(), t.Bad)
	default:
		s.Text(fmt.Sprint(i+1), number, theme.Small, paint.Middle, t.Muted)
	}
	r.CutLeft(numberWidth)
	r = paint.Around(r.Centre(), r.W, float64(len(lines))*theme.Body.Line())
	for _, line := range lines {
		s.Text(line, r.CutTop(theme.Body.Line()), theme.Body, paint.Left, ink)
	}
}

// lessonBar stays in view under the text.
func (s *Screen) lessonBar(r paint.Rect) {
	l := s.f.Lesson
	s.Fill(paint.Rect{X: r.X, Y: r.Y, W: r.W, H: 1}, 0, s.Theme.Rule)
	r = r.Inset(theme.Padding, theme.Gap)
	next := tool{Button: ui.Button{ID: "next", Label: "Next", Style: ui.Accent}, act: s.nextPage}
	switch {
	case l.Question != "" && !l.Revealed:
		next.Label, next.Style = "Reveal", ui.Plain
	case l.Ready && l.Page == l.Pages-1 && l.Next != "":
		next.Label, next.Hint = "Next lesson", l.NextIs
	case l.Ready && l.Page == l.Pages-1:
		next.Label = "Done"
	}
	back := tool{Button: ui.Button{ID: "previous", Label: "Back", Disabled: l.Page == 0}, act: s.sending(frame.Command{Do: frame.TurnPage, N: -1})}
	s.use(r.CutLeft(s.toolWidth(back)), back)
	s.use(r.CutRight(max(s.toolWidth(next), 2.5*theme.Control)), next)
	s.Text(fmt.Sprint(l.Page+1, " of ", l.Pages), r, theme.Small, paint.Middle, s.Theme.Muted)
}

func (s *Screen) nextPage() {
	if l := s.f.Lesson; l.Ready && l.Page == l.Pages-1 && (l.Question == "" || l.Revealed) {
		s.openLesson(l.Next)
	} else {
		s.send(frame.Command{Do: frame.TurnPage, N: 1})
	}
}

func (s *Screen) pointsAt(part string) bool { return s.f.Lesson != nil && s.f.Lesson.Point == part }

// pointAt frames a part of the screen if the lesson is about it. Nothing is dimmed or covered.
func (s *Screen) pointAt(part string, r paint.Rect) {
	if s.pointsAt(part) && !r.Empty() {
		s.Stroke(r.Inset(-2, -2), theme.Corner+4, 2, s.Theme.Accent)
	}
}

func (s *Screen) pointInPane(i int, lists paint.Rect) {
	const radius = 22
	view := s.pools[i]
	if s.pointAt("lists", lists); s.f.Lesson == nil {
		return
	}
	if view.HasRoomyHub() {
		s.pointAt("line", view.LineRect().Inset(-theme.Gap, 2))
	}
	if at, found := view.Part(s.f.Lesson.Point, s.f.Panes[i]); found && !view.Zoomed() {
		s.Circle(at, radius, 2, s.Theme.Accent)
	}
}
