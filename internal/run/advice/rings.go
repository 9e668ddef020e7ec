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

// leastAbsent keeps an estimate from dividing by the little that a pool lacks of a table.
const leastAbsent = 0.05

// scan goes round the sampled pages of one relation as often as the server's scans do. A scan's hit leaves a mark only on a
// page whose count is 0. In a pool of another size those are other pages, so the trace needs every request of the scan.
type scan struct {
	places    []int32
	perSecond float64 // passes over the relation
	position  float64 // the pages requested so far
}

func (w *Watch) scansOf(pages []history) (scans []scan) {
	places := make([][]int32, len(w.relations))
	for place, page := range pages {
		places[page.relation] = append(places[page.relation], int32(place))
	}
	for i, r := range w.relations {
		if r.ringReads > 0 && len(places[i]) > 0 {
			size := float64(max(r.pages, 1))
			readsInPass := max(size-float64(r.buffers), leastAbsent*size)
			scans = append(scans, scan{places: places[i], perSecond: w.perSecond(r.ringReads) / readsInPass})
		}
	}
	return scans
}

// goOn appends the requests of so many seconds.
func (s *scan) goOn(accesses []access, seconds float64) []access {
	from := int(s.position)
	s.position += s.perSecond * seconds * float64(len(s.places))
	for n := from; n < int(s.position); n++ {
		accesses = append(accesses, access{s.places[n%len(s.places)], true})
	}
	return accesses
}

// ringReadsAt is the reads a second through rings at another size, and the fewest that they could be.
// A scan reads the pages that the pool lacks, so they follow the share of the table that other queries keep there.
func (e *estimator) ringReadsAt(p played, buffers int) (reads, fewest float64) {
	spare := max(float64(buffers)-sum(p.held)/e.sampleRate, 0)
	for i, r := range e.relations {
		if r.ringReads == 0 {
			continue
		}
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
