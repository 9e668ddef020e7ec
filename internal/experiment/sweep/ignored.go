package sweep

import (
	"slices"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/settings"
)

// given names the settings that were asked for, those that are varied among them.
func (p *Plan) given() []string {
	names := slices.Clone(p.Options.Given)
	for _, axis := range p.Axes {
		names = append(names, axis.Key)
	}
	return names
}

// Ignored lists the settings that were asked for, and have no effect at any point of the sweep.
func (p *Plan) Ignored() []settings.Warning {
	at := func(point int) []settings.Warning {
		return runner.Ignored(p.scenarioAt(point, 0), p.Options.Driver, p.given())
	}
	warnings := at(0)
	for point := 1; point < p.points() && len(warnings) > 0; point++ {
		warnings = settings.Common(warnings, at(point))
	}
	return warnings
}
