package advice

import "github.com/coolclock/coolclock/internal/text/number"

// A scan reads thousands of pages through a ring between two polls, and the
// polls see next to none of them. Those reads are found as what the server
// counted beyond the loads, and are estimated apart from the trace.

// findRingReads fills in each relation's ringReads.
func (w *Watch) findRingReads() {
	hasRing := func(r *relation) bool { return r.ringReuses > r.loads/100 }
	unexplained, uncountedReuses := w.counts.Reads, int64(0)
	for i := range w.relations {
		r := &w.relations[i]
		loads := int64(float64(r.loads) * w.counted.Seconds() / w.seconds())
		if !r.isCounted {
			unexplained -= loads
			uncountedReuses += r.ringReuses
			continue
		}
		unexplained -= r.Reads
		// The counts lag the polls by a second or so. A small difference with no sign of a ring is only that.
		unseen := r.Reads - loads
		if unseen > 0 && (hasRing(r) || unseen > loads/5) {
			r.ringReads = unseen
		}
	}
	// The relations of other databases share what is left, by how often their rings were seen to turn.
	for i := range w.relations {
		if r := &w.relations[i]; !r.isCounted && hasRing(r) && unexplained > 0 {
			r.ringReads = int64(float64(unexplained) * number.Ratio(r.ringReuses, uncountedReuses))
		}
	}
}

// scannedShare is how many of the requests for a relation's colder pages come from scans.
func (r *relation) scannedShare() float64 { return number.Ratio(r.ringReads, r.ringReads+r.loads) }

// ringReadsAt is the reads a second through rings at another size, and the fewest that they could be.
// A scan reads the pages that the pool lacks, so they follow the share of the table that other queries keep there.
func (e *estimator) ringReadsAt(p played, buffers int) (reads, fewest float64) {
	spare := max(float64(buffers)-sum(p.held)/e.sampleRate, 0)
	for i, r := range e.relations {
		if r.ringReads == 0 {
			continue
		}
		const leastAbsent = 0.05
		pages := float64(max(r.pages, 1))
		absent := func(p played) float64 { return max(1-p.held[i]/e.sampleRate/pages, 0) }
		perShare := e.perSecond(r.ringReads) / max(absent(e.present), leastAbsent)

		// Each scan leaves its ring behind, so in time a table fills whatever room is spare.
		inTime := perShare * max(absent(p)-spare/pages, 0)
		fewest += inTime
		if pages <= float64(buffers)/4 { // PostgreSQL gives a table this small no ring.
			reads += inTime
		} else {
			reads += perShare * absent(p)
		}
	}
	return reads, fewest
}
