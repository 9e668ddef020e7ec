// Package lesson is the small language of lessons: actions that move a run,
// measures of it, and conditions on those. docs/teaching.md describes it.
package lesson

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Action is a command to the player, or the mark that measures count from.
type Action struct {
	Command frame.Command
	IsMark  bool
	Place   string // the file and line, for messages
}

// SelectTouched is the N of a command to select the buffer that the last step touched.
const SelectTouched = -2

var actionWords = []string{
	"step", "atomic", "evictions", "seek", "finish", "until", "mark", "pane", "select", "backend", "colour",
	"scan", "vacuum", "stall", "resume", "backends", "touch", "pin", "unpin",
}

// ParseAction reads a word and its argument, such as "step 100" or "until fallback", for a page with so many panes.
func ParseAction(text string, panes int) (Action, error) {
	word, argument, _ := strings.Cut(strings.TrimSpace(text), " ")
	argument = strings.TrimSpace(argument)
	number := func(c frame.Command, least, most int64) (a Action, err error) {
		c.N, err = settings.ParseInteger("the number after "+word, argument, least, most)
		return Action{Command: c}, err
	}
	switch word {
	case "step", "atomic", "evictions":
		unit := map[string]frame.Unit{"step": frame.Access, "atomic": frame.Atomic, "evictions": frame.Eviction}[word]
		return number(frame.Command{Do: frame.Step, Name: string(unit)}, -settings.MaxSteps, settings.MaxSteps)
	case "seek":
		return number(frame.Command{Do: frame.Seek}, 0, settings.MaxSteps)
	case "backend":
		return number(frame.Command{Do: frame.SelectBackend}, 0, settings.MaxBackends)
	case "backends":
		return number(frame.Command{Do: frame.Intervene, Name: word}, 1, settings.MaxBackends)
	case "select":
		if argument == "touched" {
			return Action{Command: frame.Command{Do: frame.SelectBuffer, N: SelectTouched}}, nil
		}
		return number(frame.Command{Do: frame.SelectBuffer}, -1, settings.MaxSteps)
	case "pane":
		pane, err := paneNamed(argument, panes)
		return Action{Command: frame.Command{Do: frame.Activate, N: int64(pane)}}, err
	case "until":
		err := badinput.OneOf("happening", frame.Happening(argument), frame.Happenings)
		return Action{Command: frame.Command{Do: frame.Until, Name: argument}}, err
	case "colour":
		err := badinput.OneOf("colouring", frame.Colouring(argument), frame.Colourings)
		return Action{Command: frame.Command{Do: frame.Colour, Name: argument}}, err
	}
	switch {
	case !slices.Contains(actionWords, word):
		return Action{}, badinput.Unknown("action", word, actionWords)
	case argument != "":
		return Action{}, badinput.Errorf("%s takes nothing after it", word)
	case slices.Contains(intervention.Kinds, intervention.Kind(word)):
		return Action{Command: frame.Command{Do: frame.Intervene, Name: word}}, nil
	}
	return Action{Command: frame.Command{Do: frame.Finish}, IsMark: word == "mark"}, nil
}
