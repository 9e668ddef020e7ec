package replay

import (
	"cmp"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// This file has what a curve needs to tell a cold start from a small pool.

// touches follows which pages a trace has asked for.
type touches struct {
	touched map[engine.Page]bool // It is false for a page that only the snapshot has.
	atWarm  int                  // its length when the warm-up ended
	checked int                  // its length when memory was last asked about
}

func newTouches(start *trace.Snapshot) *touches {
	t := &touches{touched: map[engine.Page]bool{}}
	if start != nil {
		for _, r := range start.Residents {
			t.touched[r.Page] = false
		}
	}
	t.atWarm = len(t.touched)
	return t
}

// firstIn gives the places of the rows that touch a page for the first time.
func (t *touches) firstIn(rows []trace.Record) (places []int) {
	for i := range rows {
		if rows[i].Op.IsAccess() && !t.touched[rows[i].Page] {
			t.touched[rows[i].Page] = true
			places = append(places, i)
		}
	}
	return places
}

func (t *touches) checkMemory(name string) error {
	const pageBytes = 60 // as the map grows
	pages := len(t.touched)
	if pages <= t.checked+t.checked/8 {
		return nil
	}
	t.checked = pages
	if memory.Fits(int64(pages) * pageBytes) {
		return nil
	}
	return badinput.Errorf("%s: a curve remembers each page, and more than %d do not fit in memory; leave out --curve, or set accesses",
		name, pages)
}

// fills is how many of the counted misses could go to an empty buffer, in a pool of some size.
func (t *touches) fills(size int) int64 {
	return int64(min(size, len(t.touched)) - min(size, t.atWarm))
}

// stretch is some rows of a block, which are all before the end of the warm-up or all after it.
type stretch struct {
	rows     []trace.Record
	firsts   []int // the places of first touches, in a curve
	endsWarm bool
}

// stretches cuts a block after its first warm rows, unless that is −1.
func (j *Job) stretches(block []trace.Record, warm int) ([]stretch, error) {
	all := []stretch{{rows: block}}
	if warm >= 0 {
		all = []stretch{{rows: block[:warm], endsWarm: true}, {rows: block[warm:]}}
	}
	if j.touches == nil {
		return all, nil
	}
	for i := range all {
		all[i].firsts = j.touches.firstIn(all[i].rows)
		if all[i].endsWarm {
			j.touches.atWarm = len(j.touches.touched)
		}
	}
	return all, j.touches.checkMemory(j.Name)
}

// playStretch counts the first touches that miss. They all do in a pool that started empty.
func (r *run) playStretch(s stretch, startedEmpty bool) error {
	if startedEmpty {
		r.firstMisses += int64(len(s.firsts))
		return r.play(s.rows)
	}
	next := 0
	for _, first := range s.firsts {
		if err := r.play(s.rows[next:first]); err != nil {
			return err
		}
		hit, err := r.playRow(&s.rows[first])
		if err != nil {
			return err
		}
		if !hit {
			r.firstMisses++
		}
		next = first + 1
	}
	return r.play(s.rows[next:])
}

// resized gives the pages with which a pool of another size starts. A larger one has them all, and empty
// buffers besides. A smaller one has those of the highest usage, which the sweep would have spared longest.
func resized(residents []engine.Resident, size int) []engine.Resident {
	if len(residents) == 0 || int(residents[len(residents)-1].Buffer) < size {
		return residents
	}
	kept := slices.Clone(residents)
	slices.SortStableFunc(kept, func(a, b engine.Resident) int { return cmp.Compare(b.Usage, a.Usage) })
	kept = kept[:min(size, len(kept))]
	slices.SortFunc(kept, func(a, b engine.Resident) int { return cmp.Compare(a.Buffer, b.Buffer) })
	for i := range kept {
		kept[i].Buffer = engine.Buffer(i)
	}
	return kept
}

// startOf is the snapshot as a pool of some size starts from it.
func (j *Job) startOf(size int) *trace.Snapshot {
	return &trace.Snapshot{Buffers: size, Residents: resized(j.Start.Residents, size)}
}

// preload fills a textbook pool with the snapshot's pages, as if each had been read once, the least used first.
func (j *Job) preload(p *textbookPool, size int) error {
	residents := slices.Clone(j.startOf(size).Residents)
	slices.SortStableFunc(residents, func(a, b engine.Resident) int { return cmp.Compare(a.Usage, b.Usage) })
	for _, r := range residents {
		request := textbook.Request{Page: r.Page, Kind: r.Kind, Write: r.Dirty, NextUse: cmp.Or(j.firstUses[r.Page], textbook.Never)}
		if _, err := p.pool.Serve(&request); err != nil {
			return err
		}
	}
	p.resetStats()
	return nil
}
