package replay

import (
	"errors"
	"io"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/host/memory"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/progress"
)

// each calls use for every block of the trace, until that returns false or an error.
// With ahead, the next block is read meanwhile.
func each(r *trace.Reader, ahead bool, use func([]trace.Record) (more bool, err error)) error {
	type filled struct {
		block []trace.Record
		err   error
	}
	rooms := [2][]trace.Record{make([]trace.Record, dataset.BlockRows), make([]trace.Record, dataset.BlockRows)}
	next := make(chan filled, 1)
	read := func(room []trace.Record) {
		n, err := r.Read(room)
		next <- filled{room[:n], err}
	}
	read(rooms[0])
	for i := 1; ; i++ {
		got := <-next
		if errors.Is(got.err, io.EOF) {
			return nil
		} else if got.err != nil {
			return got.err
		}
		// The first block is used alone, since it tells the kinds of the starting snapshot's relations.
		overlaps := ahead && i > 1
		if overlaps {
			go read(rooms[i%2])
		}
		more, err := use(got.block)
		if !more || err != nil {
			if overlaps {
				<-next
			}
			return err
		}
		if !overlaps {
			read(rooms[i%2])
		}
	}
}

// learnFuture reads the trace once through, for opt.
func (j *Job) learnFuture() error {
	const accessBytes, pageBytes = 20, 60 // as the list and the map grow
	reader, err := j.Open()
	if err != nil {
		return err
	}
	j.future = new(textbook.NextUses)
	if j.Start != nil {
		j.firstUses = map[engine.Page]int64{}
		for _, r := range j.Start.Residents {
			j.firstUses[r.Page] = 0
		}
	}
	var accesses, checked int64
	return each(reader, !j.Alone, func(block []trace.Record) (bool, error) {
		for i := 0; i < len(block) && accesses < j.limit(); i++ {
			if block[i].Op.IsAccess() {
				j.future.Add(block[i].Page)
				accesses++
				if use, isResident := j.firstUses[block[i].Page]; isResident && use == 0 {
					j.firstUses[block[i].Page] = accesses
				}
			}
		}
		if accesses > checked+checked/8 {
			checked = accesses
			if !memory.Fits(accesses*accessBytes + int64(j.future.Pages())*pageBytes) {
				return false, badinput.Errorf("%s: opt must know every access in advance, and more than %d do not fit in memory; "+
					"leave opt out (--no-bound in a curve), or set accesses", j.Name, accesses)
			}
		}
		return accesses < j.limit(), j.Progress.Tell(progress.Unknown, number.Count(accesses)+" accesses read")
	})
}
