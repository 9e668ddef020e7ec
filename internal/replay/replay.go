// Package replay plays a recorded trace through the engine, under several
// policies and pool sizes in one pass.
package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/frame"
	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/memory"
	"github.com/coolclock/coolclock/internal/policy"
	"github.com/coolclock/coolclock/internal/report"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/internal/settings"
)

// blockRows is how much of a trace is held at once. The first block also tells
// the kinds of the relations in the starting snapshot.
const blockRows = 1 << 16

// futureRowBytes is what opt needs for each row, beyond the rows already held.
const futureRowBytes = 120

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

	future *textbook.NextUses
}

// Outcome is one finished run.
type Outcome struct {
	Result report.Result
	Pool   *engine.Pool // nil under a textbook policy
}

// Defaults gives the settings that a replay starts from.
func Defaults() settings.Values {
	v := settings.Defaults()
	v.WALLogged, v.Accesses = false, settings.MaxSteps
	return v
}

// player is a pool of either kind.
type player interface {
	play(r *trace.Record, played int64) error
	resetStats()
	finish() (t *report.Tally, hand engine.Buffer)
	buffer(engine.Buffer) frame.Buffer
}

type run struct {
	player
	policy   policy.Policy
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
	runs, err := j.start(block)
	if err != nil {
		return nil, err
	}
	var played int64
	for len(block) > 0 && played < warmup+j.Settings.Accesses {
		from := played
		for _, r := range runs {
			if played, err = j.playBlock(r.player, block, from); err != nil {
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
	whole := slices.ContainsFunc(j.Policies, func(name string) bool { return policy.Named(name).NeedsFuture() })
	for whole || len(block) < blockRows {
		if len(block) == cap(block) && len(block) > blockRows && !memory.Fits(int64(len(block))*futureRowBytes) {
			return nil, input.Errorf("%s: opt must hold the whole trace in memory, and more than %d rows do not fit; use a shorter one", j.Name, len(block))
		}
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
func (j *Job) playBlock(p player, block []trace.Record, played int64) (int64, error) {
	warmup := j.Settings.Warmup.Value
	for i := 0; i < len(block) && played < warmup+j.Settings.Accesses; i++ {
		if err := p.play(&block[i], played); err != nil {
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

func (j *Job) start(first []trace.Record) ([]run, error) {
	var needed int64
	largest := 0
	for _, size := range j.Sizes {
		for _, name := range j.Policies {
			needed, largest = needed+policy.Named(name).Footprint(size), max(largest, size)
		}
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
		for _, name := range j.Policies {
			p, err := j.newPlayer(policy.Named(name), &v, first)
			if err != nil {
				return nil, err
			}
			runs = append(runs, run{p, policy.Named(name), v})
		}
	}
	return runs, nil
}

func (j *Job) newPlayer(p policy.Policy, v *settings.Values, first []trace.Record) (player, error) {
	if p.Engine != nil {
		pool, err := engine.New(runner.PoolConfig(v, p))
		if err != nil {
			return nil, err
		}
		return NewPlayer(pool, j.Start == nil), j.restore(pool)
	}
	if j.Start != nil {
		return nil, input.Errorf("a snapshot does not hold the state of policy %s; leave out --start, and set warmup instead", p.Name)
	}
	pool, err := textbook.New(p.Textbook, v.Buffers)
	if !p.NeedsFuture() {
		return &textbookPlayer{pool: pool}, err
	}
	if j.future == nil {
		j.future = new(textbook.NextUses)
		for _, record := range first {
			if record.Op.IsAccess() {
				j.future.Add(record.Page)
			}
		}
	}
	return &textbookPlayer{pool: pool, future: j.future}, err
}

func (j *Job) restore(pool *engine.Pool) error {
	var residents []engine.Resident
	if j.Start != nil {
		residents = append(residents, j.Start.Residents...)
	}
	p, converted := pool.Config().Policy, 0
	for i := range residents {
		r := &residents[i]
		r.Kind = j.Relations.Kind(r.Page.Relation())
		if p.HotCool() && r.Usage > engine.Hot && r.Usage != engine.HotRef {
			r.Usage = engine.HotRef
			converted++
		}
	}
	if converted > 0 {
		j.Warn(fmt.Sprintf("the snapshot has usage counts; under %s, 0 starts as COOL, 1 as HOT and 2 to 5 as HOT+ref", p.Name()))
	}
	if err := pool.Restore(residents, j.Hand); err != nil {
		return input.Errorf("cannot start the pool: %w", err)
	}
	return nil
}

func (j *Job) finish(runs []run, counted int64) []Outcome {
	outcomes := make([]Outcome, len(runs))
	for i, r := range runs {
		var digest report.Digest
		for buf := range engine.Buffer(r.settings.Buffers) {
			digest.AddBuffer(new(r.buffer(buf)))
		}
		tally, hand := r.finish()
		result := report.New(r.policy, r.settings.Buffers, tally, hand, digest)
		result.Trace, r.settings.Accesses = j.Name, counted
		result.SetSettings(&r.settings, settings.Everywhere)
		if !j.Trace.HasKinds() {
			result.ByKind = nil
		}
		outcomes[i].Result = result
		if p, ok := r.player.(*Player); ok {
			outcomes[i].Pool = p.Pool
		}
	}
	return outcomes
}
