// Package claims puts published results to the model. The claims are data, in
// claims.toml, and every verdict comes from runs made there and then.
package claims

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/coolclock/coolclock/scenarios"
)

//go:embed claims.toml
var document string

// Claim is one published experiment. Settings are written as in "ratio=2 backends=96".
type Claim struct {
	Name, Title, Source string

	Scenario      string
	Set           string
	Full          string // on top of Set, at full size
	Before, After string // on top of that: the two arms, usually stock and patched

	Figures []Figure `toml:"figure"`
}

// Figure is one measure of an experiment, at each point where it was published.
type Figure struct {
	Measure   Measure
	Of        Arm
	Tolerance float64 // in the measure's unit, or for a relative change in percentage points
	// Needs names what the model lacks for a figure that has no measure.
	Needs, Published string
	Points           []Point
}

// Arm says what a figure is of.
type Arm string

// The arms.
const (
	Before Arm = "before"
	After  Arm = "after"
	Change Arm = "change" // from the one to the other
)

// Point is one published number, or one pair of them.
type Point struct {
	At            string // its settings
	Before, After float64
	Change        *float64 // where only that was published
}

// All reads the claims.
func All() ([]Claim, error) {
	var file struct {
		Claims []Claim `toml:"claim"`
	}
	if err := toml.NewDecoder(strings.NewReader(document)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, fmt.Errorf("claims.toml: %w", err)
	}
	return file.Claims, nil
}

// scenario is the claim's, with more settings on top.
func (c *Claim) scenario(full bool, more ...string) (scenarios.Scenario, error) {
	sc, err := scenarios.Builtin(c.Scenario)
	layers := c.Set
	if full {
		layers += " " + c.Full
	}
	return sc, cmp.Or(err, sc.SetAll(layers+" "+strings.Join(more, " ")))
}
