package player

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/intervention"
	"github.com/coolclock/coolclock/internal/spec/mode"
	"github.com/coolclock/coolclock/internal/text/number"
)

// carried is what has become of a run's interventions under other settings.
type carried struct {
	kept, dropped []intervention.Intervention
	moved         bool // they have moved with the end of the warm-up
}

// carry takes interventions from one setup to another, which has none yet.
//
// Each keeps its step. But if the warm-up has changed so much that one would fall
// inside it, or past the end of the run, they keep their distance from its end instead.
func carry(list []intervention.Intervention, from, to *runner.Setup) (c carried) {
	shift := to.Warmup() - from.Warmup()
	c.moved = shift != 0 && slices.ContainsFunc(list, func(i intervention.Intervention) bool {
		return i.Step >= from.Warmup() && (i.Step < to.Warmup() || i.Step >= to.Steps())
	})
	for _, original := range list {
		i := original
		if c.moved {
			i.Step = min(i.Step, from.Warmup(), to.Warmup()) // One inside the warm-up stays inside it.
			if original.Step >= from.Warmup() {
				i.Step = original.Step + shift
			}
		}
		if c.applies(i, from, to) {
			c.kept = append(c.kept, i)
		} else {
			c.dropped = append(c.dropped, original)
		}
	}
	return c
}

// applies reports whether an intervention can follow those that have been kept.
func (c *carried) applies(i intervention.Intervention, from, to *runner.Setup) bool {
	lastStep := to.Steps() - 1
	if to.Mode == mode.Reference {
		lastStep = to.Steps() + intervention.Accesses(c.kept) // One may follow the end of a string, and lengthens it.
	}
	switch {
	case i.Step > lastStep, i.Kind.HasPage() && !isSamePage(i.Page, from, to):
		return false
	case i.Kind == intervention.Unpin && intervention.Pins(c.kept)[i.Page] == 0:
		return false
	}
	return to.CheckBackends(append(slices.Clip(c.kept), i)) == nil
}

// isSamePage reports whether a page of one setup is in the other, under the same name.
func isSamePage(page engine.Page, from, to *runner.Setup) bool {
	isLaidOut := func(s *runner.Setup) bool {
		extents := s.Plan.Extents()
		return s.Mode.Generated() && int(page.Relation()) < len(extents) && int64(page.Block()) < extents[page.Relation()]
	}
	if from.Mode.Generated() != to.Mode.Generated() || isLaidOut(from) && !isLaidOut(to) {
		return false
	}
	return from.Names().Describe(page) == to.Names().Describe(page)
}

func (c carried) differs() bool { return c.moved || len(c.dropped) > 0 }

// String says what has happened, in whole sentences.
func (c carried) String() string {
	var sentences []string
	if len(c.kept) > 0 {
		where := "at the same steps"
		if c.moved {
			where = "at the same distance from the end of the warm-up"
		}
		sentences = append(sentences, fmt.Sprintf("It keeps %s, %s.", number.Counted(len(c.kept), "intervention"), where))
	}
	if len(c.dropped) > 0 {
		sentences = append(sentences, "It drops what no longer applies: "+listInterventions(c.dropped)+".")
	}
	return strings.Join(sentences, " ")
}

// listInterventions names the first few, and counts the rest.
func listInterventions(list []intervention.Intervention) string {
	const mostNamed = 3
	var names []string
	for _, i := range list[:min(len(list), mostNamed)] {
		names = append(names, i.Label()+" at step "+number.Count(i.Step))
	}
	if len(list) > mostNamed {
		names = append(names, fmt.Sprintf("and %d more", len(list)-mostNamed))
	}
	return strings.Join(names, "; ")
}
