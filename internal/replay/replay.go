// Package replay plays a recorded trace through the engine, under several
// policies and pool sizes in one pass.
package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/memory"
	"github.com/coolclock/coolclock/internal/report"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/internal/settings"
)

// blockRows is how much of a trace is held at once. The first block also tells
// the kinds of the relations in the starting snapshot.
const blockRows = 1 << 16

// Job describes a replay.
type Job struct {
	Name      string
	Trace     *trace.Reader
	Relations *trace.Relations
	Start     *trace.Snapshot // nil for an empty pool
	Hand      engine.Buffer
	Policies  []string
	Sizes     []int
	Settings  settings.Values // from Defaults

	Warn     func(string)
	Progress func(accesses int64)
}

// Outcome is one finished run.
type Outcome struct {
	Result report.Result
	Pool   *engine.Pool
}

// Defaults gives the settings that a replay starts from.
func Defaults() settings.Values {
	v := settings.Defaults()
	v.WALLogged, v.Accesses = false, settings.MaxSteps
	return v
}

type run struct {
	*Player
	settings settings.Values
}

// Run plays the trace. The outcomes are in order of size, and within that of policy.
func (j *Job) Run() ([]Outcome, error) {
	j.Settings.BgWriterDelay.Default(engine.DefaultBgWriter().Delay)
	warmup := j.Settings.Warmup.Default(0)

	block, err := j.readBlock(nil)
	if err != nil {
		return nil, err
	}
	runs, err := j.start()
	if err != nil {
		return nil, err
	}
	var played int64
	for len(block) > 0 && played < warmup+j.Settings.Accesses {
		from := played
		for _, r := range runs {
			if played, err = j.playBlock(r.Player, block, from); err != nil {
				return nil, err
			}
		}
		j.Progress(played)
		if block, err = j.readBlock(block[:0]); err != nil {
			return nil, err
		}
	}
	switch {
	case played == 0:
		return nil, input.Errorf("%s: the trace has a header but no accesses", j.Name)
	case played <= warmup:
		return nil, input.Errorf("%s: warmup=%d leaves none of its %d accesses to count; lower it", j.Name, warmup, played)
	}
	return j.finish(runs, played-warmup), nil
}

func (j *Job) readBlock(block []trace.Record) ([]trace.Record, error) {
	for len(block) < blockRows {
		record, err := j.Trace.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		block = append(block, record)
	}
	return block, nil
}

// playBlock returns the number of accesses played in all.
func (j *Job) playBlock(p *Player, block []trace.Record, played int64) (int64, error) {
	warmup := j.Settings.Warmup.Value
	for i := 0; i < len(block) && played < warmup+j.Settings.Accesses; i++ {
		if _, _, err := p.Play(&block[i]); err != nil {
			return 0, input.Errorf("%s:%d: %w", j.Name, block[i].Line, err)
		}
		if block[i].Op.IsAccess() {
			if played++; played == warmup {
				p.resetStats()
			}
		}
	}
	return played, nil
}

func (j *Job) start() ([]run, error) {
	var needed int64
	largest := 0
	for _, size := range j.Sizes {
		needed, largest = needed+engine.Footprint(size)*int64(len(j.Policies)), max(largest, size)
	}
	if err := memory.Check(largest, needed); err != nil {
		return nil, err
	}
	if j.Start != nil && j.Start.Pinned > 0 {
		j.Warn(fmt.Sprintf("%d buffers are pinned in the snapshot; they start unpinned, since the trace cannot release them", j.Start.Pinned))
	}
	var runs []run
	for _, size := range j.Sizes {
		v := j.Settings
		v.Buffers = size
		if err := runner.ResolvePool(&v, 1); err != nil {
			return nil, err
		}
		for _, policy := range j.Policies {
			pool, err := runner.NewPool(&v, policy)
			if err == nil {
				err = j.restore(pool)
			}
			if err != nil {
				return nil, err
			}
			runs = append(runs, run{NewPlayer(pool, j.Start == nil), v})
		}
	}
	return runs, nil
}

func (j *Job) restore(pool *engine.Pool) error {
	var residents []engine.Resident
	if j.Start != nil {
		residents = append(residents, j.Start.Residents...)
	}
	policy, converted := pool.Config().Policy, 0
	for i := range residents {
		r := &residents[i]
		r.Kind = j.Relations.Kind(r.Page.Relation())
		if policy.HotCool() && r.Usage > engine.Hot && r.Usage != engine.HotRef {
			r.Usage = engine.HotRef
			converted++
		}
	}
	if converted > 0 {
		j.Warn(fmt.Sprintf("the snapshot has usage counts; under %s, 0 starts as COOL, 1 as HOT and 2 to 5 as HOT+ref", policy.Name()))
	}
	if err := pool.Restore(residents, j.Hand); err != nil {
		return input.Errorf("cannot start the pool: %w", err)
	}
	return nil
}

func (j *Job) finish(runs []run, counted int64) []Outcome {
	outcomes := make([]Outcome, len(runs))
	for i, r := range runs {
		result := report.New(r.Pool, r.Stats())
		result.Trace, r.settings.Accesses = j.Name, counted
		result.SetSettings(&r.settings, settings.Everywhere)
		if !j.Trace.HasKinds() {
			result.ByKind = nil
		}
		outcomes[i] = Outcome{result, r.Pool}
	}
	return outcomes
}
