package claims

import (
	"cmp"
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/link"
)

// changeShare of a published change is its tolerance, if that is more than the figure's own.
const changeShare = 0.25

// Outcome is the verdict on one published number.
type Outcome struct {
	Claim   string  `json:"claim"`
	Measure Measure `json:"measure,omitempty"`
	Of      Arm     `json:"of,omitempty"`
	At      string  `json:"at,omitempty"`
	Verdict Verdict `json:"verdict"`
	Needs   string  `json:"needs,omitempty"`
	*Numbers

	figure *Figure
}

// Numbers are those of a figure that the model can give. Ours is the mean over the seeds.
type Numbers struct {
	Published float64 `json:"published"`
	Tolerance float64 `json:"tolerance"`
	Ours      float64 `json:"ours"`
	Least     float64 `json:"least"`
	Most      float64 `json:"most"`

	// The two ends of a change.
	PublishedBefore float64 `json:"published_before,omitempty"`
	PublishedAfter  float64 `json:"published_after,omitempty"`
	OursBefore      float64 `json:"ours_before,omitempty"`
	OursAfter       float64 `json:"ours_after,omitempty"`

	*Lines
	Link string `json:"link"` // the part after #
}

// Lines is how a change in throughput depends on cache lines.
type Lines struct {
	Cheaper        float64 `json:"lines_cheaper"`
	Dearer         float64 `json:"lines_dearer"`
	HandBusyBefore float64 `json:"hand_busy_before"`
	HandBusyAfter  float64 `json:"hand_busy_after"`
}

// pair is the runs of the two arms. One that a figure does not need is nil.
type pair [2]*trial

// pending is an outcome whose runs are yet to be made.
type pending struct {
	Outcome
	point  Point
	seeds  []pair
	scaled []pair
}

func (p *pending) finished() bool {
	return !slices.ContainsFunc(slices.Concat(p.seeds, p.scaled), func(both pair) bool {
		return slices.ContainsFunc(both[:], func(t *trial) bool { return t != nil && t.result == nil })
	})
}

func (both pair) read(of func(*report.Result) float64) (values [2]float64) {
	for i, t := range both {
		if t != nil {
			values[i] = of(t.result)
		}
	}
	return values
}

func (p *pending) settle() Outcome {
	m, measurable := measures[p.Measure]
	if !measurable {
		p.Verdict = Beyond
		return p.Outcome
	}
	figure := func(both pair) float64 {
		values := both.read(m.of)
		return m.pick(p.Of, values[0], values[1])
	}
	n := &Numbers{Published: m.pick(p.Of, p.point.Before, p.point.After), Link: p.seeds[0].link()}
	if p.point.Change != nil {
		n.Published = *p.point.Change
	}
	var ours, befores, afters []float64
	for _, both := range p.seeds {
		values := both.read(m.of)
		ours, befores, afters = append(ours, figure(both)), append(befores, values[0]), append(afters, values[1])
	}
	n.Tolerance, n.Ours, n.Least, n.Most = p.figure.Tolerance, mean(ours), slices.Min(ours), slices.Max(ours)
	if p.Of == Change {
		n.Tolerance = max(n.Tolerance, changeShare*math.Abs(n.Published))
		n.PublishedBefore, n.PublishedAfter, n.OursBefore, n.OursAfter = p.point.Before, p.point.After, mean(befores), mean(afters)
	}
	if p.scaled != nil {
		busy := p.seeds[0].read(func(r *report.Result) float64 { return *cmp.Or(r.HandBusy, new(0.)) })
		n.Lines = &Lines{figure(p.scaled[0]), figure(p.scaled[1]), busy[0], busy[1]}
	}
	p.Numbers, p.Verdict = n, judge(n.Published, n.Tolerance, p.Of == Change, ours)
	return p.Outcome
}

// link opens the arms side by side, or if they differ in more than the policy, the later one.
func (both pair) link() string {
	l := link.ForScenario(cmp.Or(both[1], both[0]).scenario)
	if both[0] != nil && both[1] != nil && !slices.Equal(both[0].scenario.Policies, l.Scenario.Policies) {
		l.Scenario.Policies = slices.Concat(both[0].scenario.Policies, l.Scenario.Policies)
	}
	return l.String()
}
