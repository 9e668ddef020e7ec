package calibrate

import (
	"time"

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

// modeller makes the modelled runs of a job.
type modeller struct {
	*Job
	accesses int64 // in each
}

func (m modeller) run(p point, profile *scenarios.Profile) (report.Result, error) {
	if err := m.tell("modelled runs"); err != nil {
		return report.Result{}, err
	}
	sc := m.scenario(p, m.accesses)
	sc.Settings.Machine, sc.Settings.Nodes = profile.Inline(), settings.Auto[int]{}
	setup, err := runner.Prepare(sc, runner.Options{Driver: runner.Sim})
	if err != nil {
		return report.Result{}, err
	}
	return setup.Complete(p.policy, nil)
}

// fitAndCheck takes the measured TPS of the fitted points, and then of the checked ones.
func (m modeller) fitAndCheck(measured []float64, o *Outcome) error {
	if err := m.fit(measured[:len(fitted)], &o.Profile); err != nil {
		return err
	}
	for i, p := range checked {
		modelled, err := m.run(p, &o.Profile)
		if err != nil {
			return err
		}
		tps := measured[len(fitted)+i]
		o.Checks = append(o.Checks, Check{p.policy, p.threads, tps, modelled.TPS, modelled.TPS/tps - 1})
	}
	return nil
}

// fit finds the time for an access and the time for a miss that the line costs leave
// unexplained, from one backend at two ratios. Most of both is waiting for memory.
func (m modeller) fit(measured []float64, profile *scenarios.Profile) error {
	const leastDifference = 0.01 // in the share of misses, below which the two ratios would tell nothing apart
	machine := &profile.Machine
	machine.Statement = m.Scenario.Settings.LiveWork
	var unexplainedNs, missShare [2]float64 // for each access
	for i, p := range fitted {
		bare, err := m.run(p, profile)
		if err != nil {
			return err
		}
		transactionsPerAccess := bare.TPS * bare.Seconds / float64(bare.Accesses)
		unexplainedNs[i] = 1e9 * (1/measured[i] - 1/bare.TPS) * transactionsPerAccess
		missShare[i] = 1 - bare.HitRatio
	}
	readNs := max((unexplainedNs[1]-unexplainedNs[0])/max(missShare[1]-missShare[0], leastDifference), 0)
	machine.Read = nanoseconds(readNs, 0)
	machine.Row = nanoseconds(unexplainedNs[0]-readNs*missShare[0], 0)
	return nil
}
