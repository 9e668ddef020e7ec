package scenarios

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/lesson"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/showing"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

const (
	lessonVersion = 1
	maxPages      = 100
	maxChoices    = 9
)

// Tour is the lesson for a first visit.
const Tour = "tour"

// Lesson is a run of pages over the real engine.
type Lesson struct {
	Name  string // a built-in's name, or the file's path
	Title string
	Pages []Page

	order int64 // its place among the built-in ones
}

// Page moves a run to some moment, says something about it, and may ask what
// happens next.
type Page struct {
	Place    string    // the file and line, for messages
	Scenario *Scenario // nil to go on with the page before
	RunPlace string    // the line that sets the scenario up
	Scene
	Point    string  // the part of the picture to mark
	Speed    float64 // if not 0, the run plays on at so many accesses a second
	Question *Question
}

// Scene is actions, a text about where they lead, and conditions that make the text true.
type Scene struct {
	Do     []lesson.Action
	Text   string
	Expect []lesson.Condition
}

// Question is a prediction. Its scene is played after the reader has chosen,
// and the right choice is the one whose condition then holds.
type Question struct {
	Prompt       string
	Choices      []Choice
	ChoicesPlace string // the file and line, for messages
	Scene
}

// Choice is one answer.
type Choice struct {
	Text string
	When lesson.Condition
}

var points = []string{"hand", "lanes", "lead", "line", "strip", "legend", "lists", "table", "charts", "machine", "history", "steps"}

var lessonShelf = shelf[Lesson]{"lessons", "lesson", ParseLesson}

// LessonNames lists the built-in lessons in teaching order.
func LessonNames() []string {
	names, order := lessonShelf.names(), map[string]int64{}
	for _, name := range names {
		l, _ := BuiltinLesson(name) // a test loads them all
		order[name] = l.order
	}
	slices.SortFunc(names, func(a, b string) int { return int(order[a] - order[b]) })
	return names
}

// BuiltinLesson reads a built-in lesson.
func BuiltinLesson(name string) (Lesson, error) { return lessonShelf.builtin(name) }

// IsLesson reports whether a TOML document is a lesson and not a scenario.
func IsLesson(document string) bool {
	root, err := tomlfile.Parse("", strings.NewReader(document))
	return err == nil && root.Field("page") != nil
}

// ParseLesson reads a lesson from TOML. The name is for messages.
func ParseLesson(name string, r io.Reader) (Lesson, error) {
	root, err := tomlfile.Parse(name, r)
	if err != nil {
		return Lesson{}, err
	}
	if err := root.CheckVersion("lesson", lessonVersion); err != nil {
		return Lesson{}, err
	}
	l := Lesson{Name: name, Title: name}
	err = tomlfile.Readers{
		tomlfile.String("version", new(string)),
		tomlfile.String("title", &l.Title),
		tomlfile.Scalar("order", func(text string) (err error) {
			l.order, err = settings.ParseInteger("order", text, 0, 1000)
			return err
		}),
		{Key: "page", Read: l.readPages},
	}.Read(root, nil)
	if err == nil && len(l.Pages) == 0 {
		err = root.Errorf("the lesson has no pages; start one with [[page]]")
	}
	return l, err
}

func (l *Lesson) readPages(list *tomlfile.Value) error {
	if len(list.List()) > maxPages {
		return list.Errorf("there are %d pages; the limit is %d", len(list.List()), maxPages)
	}
	panes := 0
	for _, v := range list.List() {
		page := Page{Place: v.Place()}
		var err error
		if page.Scenario, err = readPageScenario(v); err != nil {
			return err
		}
		if page.Scenario != nil {
			panes = len(page.Scenario.Policies)
			page.RunPlace = cmp.Or(v.Field("set"), v.Field("policy"), v.Field("scenario")).Place()
		}
		if panes == 0 {
			return v.Errorf(`the first page needs a run; give it a line such as scenario = "uniform"`)
		}
		if err := page.read(v, panes); err != nil {
			return err
		}
		l.Pages = append(l.Pages, page)
	}
	return nil
}

// readPageScenario reads the keys that start a new run.
func readPageScenario(page *tomlfile.Value) (*Scenario, error) {
	name, policies, set := page.Field("scenario"), page.Field("policy"), page.Field("set")
	if name == nil {
		if policies != nil || set != nil {
			return nil, cmp.Or(policies, set).Errorf("policy and set start a new run, so this page needs a scenario too")
		}
		return nil, nil //nolint:nilnil // the page goes on with the one before
	}
	s, err := Builtin(name.Text)
	if err != nil {
		return nil, name.Blame(err)
	}
	if policies != nil {
		err = s.readPolicies(policies)
	}
	if policies != nil && err == nil {
		err = policies.Blame(s.CheckShareable())
	}
	if set != nil && err == nil {
		err = tomlfile.Readers{}.Read(set, func(v *tomlfile.Value) error { return s.readSettings("", v, settings.Names()) })
	}
	if err == nil {
		err = cmp.Or(set, name).Blame(s.CheckShareable())
	}
	return &s, err
}

// CheckShareable fails if the scenario cannot be drawn, or needs a file that a
// link or a lesson cannot carry.
func (s *Scenario) CheckShareable() error {
	if len(s.Policies) > showing.MaxPanes {
		return badinput.Errorf("%d policies cannot be shown side by side; name at most %d", len(s.Policies), showing.MaxPanes)
	}
	return needsNoFile(s.Settings.Machine)
}

func (p *Page) read(v *tomlfile.Value, panes int) error {
	readAlready := func(*tomlfile.Value) error { return nil }
	err := append(p.readers("text", panes),
		tomlfile.Reader{Key: "scenario", Read: readAlready},
		tomlfile.Reader{Key: "policy", Read: readAlready},
		tomlfile.Reader{Key: "set", Read: readAlready},
		tomlfile.Scalar("point", func(text string) error {
			p.Point = text
			return badinput.OneOf("part of the picture", text, points)
		}),
		tomlfile.Scalar("play", func(text string) (err error) {
			p.Speed, err = settings.ParseNumber("play", text, 0.1, showing.FullSpeed)
			return err
		}),
		tomlfile.Reader{Key: "question", Read: func(v *tomlfile.Value) error {
			p.Question = new(Question)
			return p.Question.read(v, panes)
		}},
	).Read(v, nil)
	if err == nil && p.Text == "" {
		return v.Errorf("this page has no text")
	}
	return err
}

func (s *Scene) readers(textKey string, panes int) tomlfile.Readers {
	return tomlfile.Readers{
		prose(textKey, &s.Text, panes),
		each("do", func(text, place string) error {
			action, err := lesson.ParseAction(text, panes)
			action.Place = place
			s.Do = append(s.Do, action)
			return err
		}),
		each("expect", func(text, place string) error {
			condition, err := lesson.ParseCondition(text, panes)
			condition.Place = place
			s.Expect = append(s.Expect, condition)
			return err
		}),
	}
}

func (q *Question) read(v *tomlfile.Value, panes int) error {
	err := append(q.readers("explain", panes),
		prose("prompt", &q.Prompt, panes),
		tomlfile.Reader{Key: "choices", Read: func(list *tomlfile.Value) error { return q.readChoices(list, panes) }},
	).Read(v, nil)
	if err == nil && (q.Prompt == "" || len(q.Choices) == 0) {
		return v.Errorf("a question needs a prompt and 2 to %d choices", maxChoices)
	}
	return err
}

func (q *Question) readChoices(list *tomlfile.Value, panes int) error {
	q.ChoicesPlace = list.Place()
	if n := len(list.List()); n < 2 || n > maxChoices {
		return list.Errorf("a question needs 2 to %d choices, and this one has %d", maxChoices, n)
	}
	for _, v := range list.List() {
		if v.Field("text") == nil || v.Field("when") == nil {
			return v.Errorf(`a choice is like { text = "Fewer", when = "A.misses < 9" }`)
		}
		var c Choice
		err := tomlfile.Readers{
			prose("text", &c.Text, panes),
			tomlfile.Scalar("when", func(text string) (err error) {
				c.When, err = lesson.ParseCondition(text, panes)
				c.When.Place = v.Field("when").Place()
				return err
			}),
		}.Read(v, nil)
		if err != nil {
			return err
		}
		q.Choices = append(q.Choices, c)
	}
	return nil
}

// prose reads text whose line breaks are only the file's, except for blank lines.
func prose(key string, into *string, panes int) tomlfile.Reader {
	return tomlfile.Reader{Key: key, Read: func(v *tomlfile.Value) error {
		text, err := v.Scalar()
		if err != nil {
			return err
		}
		for _, placeholder := range lesson.Placeholders(text) {
			if err := lesson.CheckPlaceholder(placeholder, panes); err != nil {
				return v.At(placeholder).Blame(err)
			}
		}
		paragraphs := strings.Split(strings.TrimSpace(text), "\n\n")
		for i, p := range paragraphs {
			paragraphs[i] = strings.Join(strings.Fields(p), " ")
		}
		*into = strings.Join(paragraphs, "\n")
		return nil
	}}
}

// each reads a list of texts, and tells parse the file and line of each.
func each(key string, parse func(text, place string) error) tomlfile.Reader {
	return tomlfile.Reader{Key: key, Read: func(list *tomlfile.Value) error {
		for _, v := range list.List() {
			item := tomlfile.Scalar(key, func(text string) error { return parse(text, v.Place()) })
			if err := item.Read(v); err != nil {
				return err
			}
		}
		return nil
	}}
}
