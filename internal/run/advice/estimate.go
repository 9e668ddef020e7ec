package advice

import (
	"context"
	"fmt"
	"math"

	"github.com/coolclock/coolclock/engine"
)

// factors are the sizes that are estimated, as multiples of the present one.
var factors = []float64{0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4}

// serversPolicy is what a released PostgreSQL does once its pool is full.
const serversPolicy = "stock"

// rivals are the policies that are estimated at the present size.
var rivals = []string{"in-place", "cooling", "ghost"}

// The margin of an estimate is a fixed share of the accesses, and a share of the change that it predicts.
// Both were chosen to cover the errors that docs/advice.md reports.
const (
	leastMargin  = 0.003
	changeMargin = 0.10
	guessMargin  = 0.5 // more of the change, where the rates of the full pages are a guess
)

// enoughLaps is how often the hand must have passed the full pages before their rates are trusted.
const enoughLaps = 3

// Advise works out the advice. Thin evidence is not an error: the advice then has a refusal in place of sizes.
func (w *Watch) Advise(ctx context.Context, server string) (*Advice, error) {
	a := &Advice{
		Server: server, From: w.began, Until: w.ended, Seconds: w.seconds(), Polls: w.polls, Buffers: w.buffers, BlockBytes: w.blockBytes,
		HitRatio: w.counts.HitRatio(), Sizes: []Size{}, Relations: w.churn(nil),
	}
	if w.counted > 0 {
		a.AccessesPerSecond, a.ReadsPerSecond = w.perSecond(w.counts.Accesses()), w.perSecond(w.counts.Reads)
	}
	if w.resets > 0 {
		a.Notes = append(a.Notes, "The server's statistics were reset during the watch, and the counts leave out that moment.")
	}
	var err error
	a.Refusal = w.doubtCounters()
	if a.Refusal == nil {
		err = w.estimate(ctx, a)
	}
	a.Notes = append(a.Notes,
		"A read is a miss in PostgreSQL's pool. The operating system's cache may still serve it with no I/O.",
		"The server counts a statement only after it ends, so one that ran all through the watch is left out.")
	return a, err
}

// estimator turns the sample's misses into the server's reads a second.
type estimator struct {
	*Watch
	sample    *sample
	footprint footprint

	ringReads float64 // a second
	seenReads float64 // a second: all the others, which the polls see as loads
	perMiss   float64 // the reads a second that one miss in the sample stands for

	present played
}

func (w *Watch) estimate(ctx context.Context, a *Advice) error {
	e := w.newEstimator(w.rebuild(true))
	a.Refusal = e.sample.doubt()
	if a.Refusal != nil {
		return nil
	}
	var err error
	if e.present, err = e.play(ctx, e.sample, serversPolicy, 1); err != nil {
		return err
	}
	a.Check = 1 - (e.present.misses*e.perMiss+e.ringReads)/a.AccessesPerSecond
	a.Refusal = doubtFit(a.Check, a.HitRatio)
	if a.Refusal != nil {
		return nil
	}

	// Where the hand has hardly moved, nothing shows whether the full pages are all busy or only a few of them.
	var onlyVisible *sample
	if e.sample.laps < enoughLaps {
		onlyVisible = w.rebuild(false)
		a.Notes = append(a.Notes, fmt.Sprintf("The hand made only %.1f laps, which says little about how evenly the busiest pages are used. "+
			"So the range of a smaller pool is wide, and its estimate assumes that they are used evenly.", e.sample.laps))
	}
	for _, factor := range factors {
		size, err := e.size(ctx, factor, onlyVisible, math.Abs(a.Check-a.HitRatio))
		if err != nil {
			return err
		}
		a.Sizes = append(a.Sizes, size)
	}
	a.Relations = w.churn(e.loads())
	if a.Policies, err = e.rivals(ctx); err != nil {
		return err
	}
	if share := e.ringReads / a.ReadsPerSecond; share > 0.05 {
		a.Notes = append(a.Notes, fmt.Sprintf("%.0f%% of the reads went through the rings of scans, COPY or VACUUM. "+
			"A larger pool saves few of those.", 100*share))
	}
	return nil
}

// rivals gives nothing for a watch so short that the pool holds nearly all its pages, where any policy would do.
func (e *estimator) rivals(ctx context.Context) (estimates []Rival, err error) {
	if e.present.isFloor {
		return nil, nil
	}
	for _, policy := range rivals {
		p, err := e.play(ctx, e.sample, policy, 1)
		if err != nil {
			return nil, err
		}
		reads := max(e.perSecond(e.counts.Reads)+(p.misses-e.present.misses)*e.perMiss, 0)
		estimates = append(estimates, Rival{policy, 1 - reads/e.perSecond(e.counts.Accesses())})
	}
	return estimates, nil
}

func (w *Watch) newEstimator(s *sample) *estimator {
	e := &estimator{Watch: w, sample: s, footprint: s.footprint()}
	for _, r := range w.relations {
		e.ringReads += w.perSecond(r.ringReads)
	}
	e.seenReads = max(w.perSecond(w.counts.Reads)-e.ringReads, 0)

	const enoughLoads = 500
	e.perMiss = 1 / (w.sampleRate * s.seconds)
	if s.loads >= enoughLoads {
		e.perMiss = e.seenReads / s.loads
	}
	return e
}

func (e *estimator) play(ctx context.Context, s *sample, policy string, factor float64) (played, error) {
	buffers := factor * float64(e.buffers) * e.sampleRate
	p, err := s.play(ctx, engine.PolicyNamed(policy), int(math.Round(buffers)), len(e.relations))
	if floor := e.footprint.leastMisses(buffers); factor >= 1 && floor > p.misses {
		p.misses, p.isFloor = floor, true
	}
	return p, err
}

// size estimates one size. The misfit is the error of the estimate at the present size, as a share of the accesses.
func (e *estimator) size(ctx context.Context, factor float64, onlyVisible *sample, misfit float64) (Size, error) {
	buffers := int(math.Round(factor * float64(e.buffers)))
	accesses, now := e.perSecond(e.counts.Accesses()), e.perSecond(e.counts.Reads)
	reads, fewest, most := now, now, now
	if factor != 1 {
		p, err := e.play(ctx, e.sample, serversPolicy, factor)
		if err != nil {
			return Size{}, err
		}
		rings, fewestRings := e.ringReadsAt(p, buffers)
		reads = e.seenReadsAt(p, factor) + rings
		fewest, most = reads-rings+fewestRings, reads
	}
	if factor > 1 && float64(buffers)*e.sampleRate >= e.footprint.distinct {
		// Past the pages that the watch met, all that is sure is that new ones will come no faster than they did.
		most = max(most, e.seenReadsAt(played{misses: e.footprint.once}, factor)+e.ringReads)
	}
	if factor < 1 && onlyVisible != nil {
		p, err := e.play(ctx, onlyVisible, serversPolicy, factor)
		if err != nil {
			return Size{}, err
		}
		fewest = min(fewest, e.seenReadsAt(p, factor)+e.ringReads)
		most += guessMargin * (reads - now)
	}

	margin := (leastMargin+misfit)*accesses + (changeMargin+e.sample.drift()+e.sample.lapped)*math.Abs(reads-now)
	fewest, most = fewest-margin, most+margin
	// A larger pool does no worse than this one, and a smaller pool no better.
	if factor >= 1 {
		most = min(most, max(now, reads))
	}
	if factor <= 1 {
		fewest = max(fewest, min(now, reads))
	}
	unsteadiness := e.swing() / 2 * accesses
	fewest, most = max(fewest-unsteadiness, 0), min(most+unsteadiness, accesses)
	reads = min(reads, accesses)
	return Size{
		Buffers: buffers, Factor: factor,
		HitRatio: 1 - reads/accesses, Low: 1 - most/accesses, High: 1 - fewest/accesses,
		ReadsPerSecond: reads, FewestReads: fewest, MostReads: most,
	}, nil
}

// seenReadsAt fits the misses at another size to the reads that the server counted at this one.
func (e *estimator) seenReadsAt(p played, factor float64) float64 {
	switch {
	case factor < 1:
		return e.seenReads + max(p.misses-e.present.misses, 0)*e.perMiss
	case e.present.misses == 0:
		return e.seenReads
	}
	return e.seenReads * min(p.misses/e.present.misses, 1)
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
