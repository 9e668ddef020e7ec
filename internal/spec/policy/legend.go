package policy

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine"
)

// Level is one value of a buffer's level, as a legend shows it.
type Level struct {
	Label string // empty if the value is never taken
	Short string // for a narrow legend; empty under a textbook policy

	OnProbation bool
	// Warmth runs from 0 to 1 over the states of the main clock, and again over those on probation.
	Warmth float64
	// Ref marks a state whose name ends in "+ref".
	Ref bool
}

// Levels names the values of a buffer's level. One that is never taken has no name.
func (p Policy) Levels() []string {
	if p.Textbook != nil {
		return p.Textbook.Levels()
	}
	return p.Engine.States()
}

// Legend describes each of the [Policy.Levels].
func (p Policy) Legend() []Level {
	labels := p.Levels()
	legend := make([]Level, len(labels))
	tiers := map[bool][]int{} // the values that have names, by whether they are on probation
	for value, label := range labels {
		level := &legend[value]
		level.Label = label
		if p.Engine != nil {
			level.OnProbation = p.Engine.IsOnProbation(engine.Usage(value))
			level.Short, level.Ref = shortLabel(label, level.OnProbation), strings.HasSuffix(label, "+ref")
		}
		if label != "" {
			tiers[level.OnProbation] = append(tiers[level.OnProbation], value)
		}
	}
	for value := range legend {
		tier := tiers[legend[value].OnProbation]
		legend[value].Warmth = float64(max(slices.Index(tier, value), 0)) / float64(max(len(tier)-1, 1))
	}
	if main := tiers[false]; len(main) == 3 && p.Engine != nil {
		legend[main[1]].Warmth = middleOfThree
	}
	return legend
}

// middleOfThree is the first warm step of the six in the heat ramp. Its true middle is a grey between cool and warm.
const middleOfThree = 0.6

// shortLabel is the number of a state such as "usage 3", with a p if it is on probation. Other names are short enough.
func shortLabel(label string, onProbation bool) string {
	_, count, spaced := strings.Cut(label, " ")
	switch {
	case !spaced || strings.Trim(count, "0123456789") != "":
		return label
	case onProbation:
		return "p" + count
	}
	return count
}
