package interleave

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coolclock/coolclock/engine"
)

// Auditor is an [engine.Storage] that keeps a version for each page, on disk and
// in each buffer. It tells pages apart by block alone. The fields that the pool's
// own locks should guard are plain, so the race detector checks those locks too.
type Auditor struct {
	Pool *engine.Pool
	Name func(engine.Page) string

	buffers  []contents
	disk     []int64
	latest   []atomic.Int64
	location []engine.Buffer // where each page was last read into

	mu    sync.Mutex
	fault error
}

type contents struct {
	page    engine.Page
	version int64
}

// NewAuditor makes one for a pool that is yet to be made.
func NewAuditor(buffers, pages int) *Auditor {
	return &Auditor{
		Name:     func(page engine.Page) string { return fmt.Sprint(page.Block()) },
		buffers:  make([]contents, buffers),
		disk:     make([]int64, pages),
		latest:   make([]atomic.Int64, pages),
		location: make([]engine.Buffer, pages),
	}
}

func (a *Auditor) report(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fault == nil {
		a.fault = fmt.Errorf(format, args...)
	}
}

// Fault is the first thing that has gone wrong. Call it while no actor runs.
func (a *Auditor) Fault() error { return a.fault }

// Read implements [engine.Storage].
func (a *Auditor) Read(buf engine.Buffer, page engine.Page) error {
	n := page.Block()
	if a.disk[n] != a.latest[n].Load() {
		a.report("a dirty page was lost: page %s is read at version %d, after version %d", a.Name(page), a.disk[n], a.latest[n].Load())
	}
	a.buffers[buf], a.location[n] = contents{page, a.disk[n]}, buf
	return nil
}

// Modify implements [engine.Storage].
func (a *Auditor) Modify(buf engine.Buffer, page engine.Page) {
	a.buffers[buf].version = a.latest[page.Block()].Add(1)
}

// Write implements [engine.Storage].
func (a *Auditor) Write(buf engine.Buffer, page engine.Page) error {
	a.disk[page.Block()] = a.buffers[buf].version
	return nil
}

// FlushWAL implements [engine.Storage].
func (*Auditor) FlushWAL() error { return nil }

// Visit is for the end of each pin.
func (a *Auditor) Visit(buf engine.Buffer, page engine.Page) {
	if h := a.Pool.Header(buf); h.Page != page || !h.State.Valid() || a.buffers[buf].page != page {
		a.report("a pinned page was evicted: page %s from buffer %d", a.Name(page), buf)
	} else if other := a.location[page.Block()]; other != buf {
		a.report("a page is in two buffers: page %s in %d and %d", a.Name(page), buf, other)
	}
}

// Verdict checks the pool at rest.
func (a *Auditor) Verdict() error {
	saved := slices.Clone(a.disk)
	for buf, c := range a.buffers {
		if a.Pool.State(engine.Buffer(buf)).Dirty() {
			saved[c.page.Block()] = c.version
		}
	}
	for n, version := range saved {
		if version != a.latest[n].Load() {
			a.report("a dirty page was lost: page %s ends at version %d of %d", a.Name(engine.Page(n)), version, a.latest[n].Load())
		}
	}
	return errors.Join(a.fault, a.Pool.Verify())
}
