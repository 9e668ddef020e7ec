// Package link reads and writes the part of a URL after #, which names a moment
// of a run completely. docs/app.md lists its keys.
package link

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/showing"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

// ModelVersion rises whenever a change makes a seed give a different run.
const ModelVersion = 1

const (
	maxBytes  = 256 << 10
	maxAtomic = 100_000_000
)

// Link is a moment, and how to show it.
type Link struct {
	Scenario scenarios.Scenario
	Step     *int64 // nil to play from the end of the warm-up
	Pane     int64
	Atomic   int64 // atomic steps past Step in that pane
	Model    int64

	Lesson string
	Page   int64 // from 1

	Colouring showing.Colouring
	View      showing.View
}

// ForScenario is a link that plays a scenario.
func ForScenario(sc scenarios.Scenario) Link {
	return Link{Scenario: sc, Model: ModelVersion, Page: 1, Colouring: showing.ByState}
}

// Is reports whether a command-line argument is a link and not a name or a path.
func Is(argument string) bool {
	first, _, assigns := strings.Cut(argument, "=")
	return strings.Contains(argument, "://") || assigns && (strings.Contains(first, "#") || first == "scenario" || first == "lesson")
}

type pair struct{ key, value string }

func split(text string) ([]pair, error) {
	if len(text) > maxBytes {
		return nil, badinput.Errorf("it is longer than the limit of %d kB", maxBytes>>10)
	}
	if _, fragment, found := strings.Cut(text, "#"); found || strings.Contains(text, "://") {
		text = fragment
	}
	var pairs []pair
	// A link copied out of a page's source has &amp;, and one out of an email may be wrapped.
	for part := range strings.SplitSeq(strings.NewReplacer("&amp;", "&", "\n", "", "\r", "").Replace(strings.TrimSpace(text)), "&") {
		key, escaped, assigns := strings.Cut(part, "=")
		value, err := url.QueryUnescape(escaped)
		switch {
		case part == "":
		case err != nil:
			return nil, badinput.Errorf("%s has a broken %% escape; was the link cut short?", usertext.Quote(part))
		case !assigns:
			return nil, badinput.Errorf("%s has no value; was the link cut short?", usertext.Quote(part))
		case slices.ContainsFunc(pairs, func(p pair) bool { return p.key == key && p.value != value }):
			return nil, badinput.Errorf("%s is given twice", usertext.Quote(key))
		case len(pairs) > 2*len(settings.All()):
			return nil, badinput.Errorf("it has more keys than there are settings")
		default:
			pairs = append(pairs, pair{key, value})
		}
	}
	return pairs, nil
}

// Parse reads a URL, or the part of one after #. An empty one is the opening scenario.
func Parse(text string) (Link, error) {
	l, err := parse(text)
	switch {
	case err == nil:
		return l, nil
	case isNewer(text):
		return Link{}, badinput.Errorf("this link is from a later version; upgrade coolclock, or reload the page (%w)", err)
	}
	return Link{}, badinput.Errorf("this link cannot be opened: %w", err)
}

func isNewer(text string) bool {
	pairs, _ := split(text) // a broken link has none
	return slices.ContainsFunc(pairs, func(p pair) bool {
		model, err := strconv.Atoi(p.value)
		return p.key == "model" && err == nil && model > ModelVersion
	})
}

func parse(text string) (Link, error) {
	pairs, err := split(text)
	if err != nil {
		return Link{}, err
	}
	sc, err := baseScenario(pairs)
	if err != nil {
		return Link{}, err
	}
	l := ForScenario(sc)
	for _, p := range pairs {
		if err := l.set(p.key, p.value); err != nil {
			return Link{}, err
		}
	}
	if l.Pane >= int64(len(l.Scenario.Policies)) {
		return Link{}, badinput.Errorf("pane=%d, but the panes run from 0 to %d", l.Pane, len(l.Scenario.Policies)-1)
	}
	return l, l.Scenario.CheckShareable()
}

func baseScenario(pairs []pair) (scenarios.Scenario, error) {
	name := scenarios.Opening
	for _, p := range pairs {
		switch p.key {
		case "scenario":
			name = p.value
		case "toml":
			document, err := base64.RawURLEncoding.DecodeString(p.value)
			if err != nil {
				return scenarios.Scenario{}, badinput.Errorf("the scenario inside it is damaged; was the link cut short?")
			}
			return scenarios.Parse("shared", bytes.NewReader(document))
		}
	}
	return scenarios.Builtin(name)
}

var ownKeys = []string{"scenario", "toml", "policy", "do", "step", "pane", "atomic", "model", "lesson", "page", "colour"}

func (l *Link) set(key, value string) (err error) {
	switch key {
	case "scenario", "toml":
	case "do":
		l.Scenario.Interventions, err = intervention.ParseAll(strings.FieldsFunc(value, func(r rune) bool { return r == ',' }))
	case "step":
		l.Step = new(int64)
		*l.Step, err = settings.ParseInteger(key, value, 0, 2*settings.MaxSteps)
	case "pane":
		l.Pane, err = settings.ParseInteger(key, value, 0, showing.MaxPanes-1)
	case "atomic":
		l.Atomic, err = settings.ParseInteger(key, value, 0, maxAtomic)
	case "model":
		l.Model, err = settings.ParseInteger(key, value, 0, 1<<31)
	case "page":
		l.Page, err = settings.ParseInteger(key, value, 1, 1<<31)
	case "lesson":
		l.Lesson = value
		_, err = scenarios.BuiltinLesson(value)
	case "colour":
		l.Colouring = showing.Colouring(value)
		err = badinput.OneOf("colouring", l.Colouring, showing.Colourings)
	default:
		known := slices.Concat(ownKeys, showing.ViewKeys, settings.Names())
		switch {
		case slices.Contains(showing.ViewKeys, key):
			err = l.View.Set(key, value)
		case slices.Contains(known, key):
			err = l.Scenario.Set(key, value)
		default:
			err = badinput.Unknown("key", key, known)
		}
	}
	return err
}

// String writes the part after #, with only the settings that differ from the scenario's.
func (l Link) String() string {
	sc := &l.Scenario
	var pairs []pair
	add := func(key, value string, wanted bool) {
		if wanted {
			pairs = append(pairs, pair{key, value})
		}
	}
	base, err := scenarios.Builtin(sc.Name)
	if sc.IsBuiltin() && err == nil {
		add("scenario", sc.Name, true)
	} else {
		base = *sc
		base.Interventions = nil
		add("toml", base64.RawURLEncoding.EncodeToString(base.TOML()), true)
	}
	add("policy", strings.Join(sc.Policies, ","), true)
	for _, s := range settings.All() {
		add(s.Name, s.Get(&sc.Settings), s.Name == "seed" || s.Get(&sc.Settings) != s.Get(&base.Settings))
	}
	add("do", strings.Join(intervention.Texts(sc.Interventions), ","), len(sc.Interventions) > 0)
	if l.Step != nil {
		add("step", strconv.FormatInt(*l.Step, 10), true)
	}
	add("pane", strconv.FormatInt(l.Pane, 10), l.Pane != 0)
	add("atomic", strconv.FormatInt(l.Atomic, 10), l.Atomic != 0)
	add("lesson", l.Lesson, l.Lesson != "")
	add("page", strconv.FormatInt(l.Page, 10), l.Lesson != "")
	add("colour", string(l.Colouring), l.Colouring != showing.ByState)
	add("model", strconv.FormatInt(l.Model, 10), true)

	readable := strings.NewReplacer("%2C", ",", "%3A", ":", "%2F", "/")
	parts := make([]string, len(pairs))
	for i, p := range pairs {
		parts[i] = fmt.Sprint(p.key, "=", readable.Replace(url.QueryEscape(p.value)))
	}
	return strings.Join(parts, "&") + l.View.String()
}
