package calibrate

import (
	"slices"
	"time"

	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/scenarios"
)

// Check compares the model with a live run that it was not fitted to.
type Check struct {
	Policy   string  `json:"policy"`
	Threads  int     `json:"threads"`
	Measured float64 `json:"measured_tps"`
	Modelled float64 `json:"modelled_tps"`
	Error    float64 `json:"error"` // of the model, as a share of the measured figure
}

// point is one run of the uniform workload.
type point struct {
	policy  string
	threads int
	ratio   float64
}

// CheckedRatio lies between the two ratios that the fit uses.
const CheckedRatio = 2

var (
	fitted  = []point{{"stock", 1, 0.8}, {"stock", 1, 8}}
	checked = []point{{"stock", 1, CheckedRatio}, {"batched", 1, CheckedRatio}, {"stock", 2, CheckedRatio}, {"batched", 2, CheckedRatio}}
)

const modelAccesses = 400_000

func (j *Job) scenario(p point, accesses int64) scenarios.Scenario {
	const warmupPerBuffer, patchBatch = 40, 32
	sc := j.Scenario
	v := &sc.Settings
	sc.Policies, v.Backends, v.Ratio, v.Accesses = []string{p.policy}, p.threads, p.ratio, accesses
	v.Warmup.Default(warmupPerBuffer * int64(v.Buffers))
	v.Batch.Default(min(patchBatch, v.Buffers))
	v.BgWriterDelay.Default(200 * time.Millisecond)
	return sc
}

func (j *Job) model(p point, profile *scenarios.Profile) (report.Result, error) {
	if err := j.tell("modelled runs"); err != nil {
		return report.Result{}, err
	}
	sc := j.scenario(p, modelAccesses)
	sc.Settings.Machine, sc.Settings.Nodes = profile.Inline(), settings.Auto[int]{}
	setup, err := runner.Prepare(sc, runner.Options{Driver: runner.Sim})
	if err != nil {
		return report.Result{}, err
	}
	return setup.Complete(p.policy, nil)
}

// fitAndCheck finds the time for an access and the time for a miss that the line
// costs leave unexplained, from one backend at two ratios. Most of both is waiting for memory.
func (j *Job) fitAndCheck(host *numa.Topology, o *Outcome) error {
	live, err := j.measure(host, slices.Concat(fitted, checked), o)
	if err != nil {
		return err
	}
	m := &o.Profile.Machine
	m.Statement = j.Scenario.Settings.LiveWork
	var unexplained, missed [2]float64
	for i, p := range fitted {
		bare, err := j.model(p, &o.Profile)
		if err != nil {
			return err
		}
		unexplained[i] = 1e9 * (1/live[i] - 1/bare.TPS) * bare.TPS * bare.Seconds / float64(bare.Accesses)
		missed[i] = 1 - bare.HitRatio
	}
	read := max((unexplained[1]-unexplained[0])/max(missed[1]-missed[0], 0.01), 0)
	m.Row, m.Read = nanoseconds(unexplained[0]-read*missed[0], 0), nanoseconds(read, 0)

	for i, p := range checked {
		modelled, err := j.model(p, &o.Profile)
		if err != nil {
			return err
		}
		measured := live[len(fitted)+i]
		o.Checks = append(o.Checks, Check{p.policy, p.threads, measured, modelled.TPS, modelled.TPS/measured - 1})
	}
	return nil
}
