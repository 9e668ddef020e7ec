// Package claims puts published results to the model. The claims are data, in
// claims.toml, and every verdict comes from runs made there and then.
package claims

import (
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

	// SetAt and FullAt add to Set and Full at single points.
	SetAt  map[string]string `toml:"set_at"`
	FullAt map[string]string `toml:"full_at"`

	// OverTime says that the second arm is never steady. It is followed until its
	// throughput passes the published one, and every figure is of that moment.
	OverTime bool `toml:"over_time"`

	Figures []Figure `toml:"figure"`
}

// Figure is one measure of an experiment, at each point where it was published.
type Figure struct {
	Measure   Measure
	Of        Arm
	Tolerance float64 // in the measure's unit, or for a relative change in percentage points
	// IsBound says that what was published is only that the change is within the tolerance.
	IsBound bool `toml:"bound"`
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

// scenario is the run of one arm at one point.
func (c *Claim) scenario(full bool, at string, arm Arm, seed int) (scenarios.Scenario, error) {
	sc, err := scenarios.Builtin(c.Scenario)
	if err != nil {
		return sc, err
	}
	layers := []string{c.Set, c.SetAt[at]}
	if full {
		layers = append(layers, c.Full, c.FullAt[at])
	}
	ofArm := c.After
	if arm == Before {
		ofArm = c.Before
	}
	layers = append(layers, at, ofArm, fmt.Sprint("seed=", seed))
	return sc, sc.SetAll(strings.Join(layers, " "))
}

// publishedChange is the change in throughput at a point, in percent.
func (c *Claim) publishedChange(at string) float64 {
	for _, f := range c.Figures {
		for _, point := range f.Points {
			if f.Measure == "tps" && f.Of == Change && point.At == at {
				return point.published(&f)
			}
		}
	}
	return 0
}

// published is the number that a figure gives at the point.
func (p Point) published(f *Figure) float64 {
	if p.Change != nil {
		return *p.Change
	}
	return measures[f.Measure].pick(f.Of, p.Before, p.After)
}
