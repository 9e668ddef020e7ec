package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

const blockRows = 1024

// Trace is a file that has been read through once and found sound. Each run reads it again.
type Trace struct {
	Name      string
	Relations *trace.Relations
	First     *trace.Reader // at its end
	Accesses  int64
	Pages     int // distinct ones: exactly if they are few, and otherwise within a few percent

	content *io.SectionReader
	options trace.Options
}

// ReadTrace checks a file and measures it.
func ReadTrace(name string, content *io.SectionReader, o trace.Options, progress func(done float64) error) (t *Trace, err error) {
	t = &Trace{Name: name, Relations: new(trace.Relations), content: content, options: o}
	file := watch(content, progress)
	t.First, err = trace.Open(name, file, t.Relations, o)
	block, pages := make([]trace.Record, blockRows), distinct{seen: map[uint64]bool{}}
	for n := 0; err == nil; {
		n, err = t.First.Read(block)
		for _, r := range block[:n] {
			if r.Op.IsAccess() {
				t.Accesses++
				pages.add(r.Page)
			}
		}
		err = cmp.Or(err, progress(float64(file.read)/float64(content.Size())))
	}
	switch t.Pages = len(pages.seen) << pages.level; {
	case !errors.Is(err, io.EOF):
		return nil, cmp.Or(file.err, err)
	case t.Accesses == 0:
		return nil, badinput.Errorf("%s: the trace has no accesses; it was read as %s", name, t.First)
	}
	return t, nil
}

// distinct counts pages by keeping those whose hash starts with some zeros, and more zeros as it fills.
type distinct struct {
	seen  map[uint64]bool
	level int
}

func (d *distinct) add(page engine.Page) {
	const most = 8192
	high, low := bits.Mul64(uint64(page)^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	if hash := (high ^ low) * 0x9e3779b97f4a7c15; bits.LeadingZeros64(hash) >= d.level {
		if d.seen[hash] = true; len(d.seen) > most {
			d.level++
			maps.DeleteFunc(d.seen, func(hash uint64, _ bool) bool { return bits.LeadingZeros64(hash) < d.level })
		}
	}
}

// Open reads the trace from its start.
func (t *Trace) Open() (*trace.Reader, error) {
	return trace.Open(t.Name, Rewound(t.content), t.Relations, t.options)
}

// Names names its pages.
func (t *Trace) Names() naming.Names {
	if t.First.Format().HasRelations() {
		return naming.Tables{Own: named(t.Relations, 0)}
	}
	return keys{t.First}
}

type keys struct{ *trace.Reader }

func (k keys) Label(page engine.Page) string {
	const longestNumber = 1e15
	if key := k.Key(page); key != "" {
		return usertext.Printable(strings.ReplaceAll(key, "\x1f", "/"))
	}
	if page < longestNumber {
		return fmt.Sprint(uint64(page))
	}
	return fmt.Sprintf("#%06x", uint64(page)>>40)
}

func (k keys) Describe(page engine.Page) string {
	return "page " + strings.ReplaceAll(k.Label(page), ", ", ",")
}

// Source plays the trace as a backend's accesses, without its rows for the bgwriter.
func (t *Trace) Source() (workload.Source, error) {
	reader, err := t.Open()
	return &source{reader: reader, block: make([]trace.Record, blockRows)}, err
}

type source struct {
	reader   *trace.Reader
	block    []trace.Record
	accesses []workload.Access
	ended    bool
}

func (s *source) Active(int64) (bool, int64) { return !s.ended, workload.Forever }

func (s *source) Next(int64) []workload.Access {
	does := [...]workload.Actions{trace.Write: workload.Write, trace.Pin: workload.Keep, trace.Unpin: workload.Release}
	for s.accesses = s.accesses[:0]; len(s.accesses) == 0 && !s.ended; {
		n, err := s.reader.Read(s.block)
		s.ended = err != nil // if the file has changed, the run says that it has run out
		for _, r := range s.block[:n] {
			if r.Op != trace.Round {
				s.accesses = append(s.accesses, workload.Access{Request: r.Request, Does: does[r.Op]})
			}
		}
	}
	return s.accesses
}
