package runner

import (
	"fmt"
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/run/pagestore"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/progress"
)

// The regions that a run with real pages adds to the engine's.
const (
	pagesRegion engine.Region = "pages"
	dataRegion  engine.Region = "data"
)

// regions is the memory and the scratch file of a live run.
type regions struct {
	setup   *Setup
	mapped  []*numa.Region
	scratch *pagestore.Scratch

	located map[string]report.Region
	doubts  []string
}

// Allocate implements [engine.Allocator].
func (r *regions) Allocate(name engine.Region, bytes int) ([]byte, error) {
	request := r.setup.host.memoryRequest(&r.setup.Settings, name == engine.Descriptors || name == pagesRegion)
	region, err := numa.Allocate(bytes, request)
	if err != nil {
		return nil, err
	}
	r.mapped = append(r.mapped, region)
	w := region.Locate()
	located := report.Region{Bytes: int64(bytes), Verified: w.Doubt == nil, HugePages: w.HugeShare, Nodes: map[string]float64{}}
	for node, share := range w.Shares {
		located.Nodes[fmt.Sprint(node)] = share
	}
	r.located[string(name)] = located

	const surelyHuge = 64 << 20 // a smaller region may be cut into parts that no huge page fits
	if w.Doubt != nil && request.Layout != numa.Unplaced {
		r.doubt(fmt.Sprintf("live.memory=%s is not confirmed: %v", r.setup.Settings.LiveMemory, w.Doubt))
	}
	if request.HugePages && w.HugeShare < 0.5 && bytes >= surelyHuge {
		r.doubt("the system gave few huge pages or none; on Linux, see /sys/kernel/mm/transparent_hugepage/enabled")
	}
	return region.Bytes, nil
}

func (r *regions) doubt(text string) {
	if !slices.Contains(r.doubts, text) {
		r.doubts = append(r.doubts, text)
	}
}

// openStore makes the pages, and fills the disk behind them.
func (r *regions) openStore(tell progress.Func) (*pagestore.Store, error) {
	s := r.setup
	extents := pagestore.Extents(s.Plan.Extents())
	var disk pagestore.Disk
	var err error
	bytes := extents.Slots() * pagestore.PageBytes
	if s.Settings.LivePages == settings.PagesInMemory {
		var data []byte
		data, err = r.Allocate(dataRegion, int(bytes))
		disk = pagestore.Memory(data)
	} else {
		r.scratch, err = pagestore.OpenScratch(s.options.Scratch, bytes, s.Settings.LivePages == settings.PagesInDirectFile)
		disk = r.scratch
	}
	if err != nil {
		return nil, err
	}
	if s.Settings.LivePages == settings.PagesInDirectFile && r.scratch.InMemory() {
		r.doubt("live.pages=direct measures memory here, since the scratch folder is on tmpfs; name a folder on a disk with --scratch")
	}
	pages, err := r.Allocate(pagesRegion, s.Settings.Buffers*pagestore.PageBytes)
	if err != nil {
		return nil, err
	}
	store, err := pagestore.New(pages, disk, extents, tell)
	if err == nil && r.scratch != nil {
		err = r.scratch.Sync() // or the kernel would write it out during the measurement
	}
	return store, err
}

func (r *regions) free() {
	for _, region := range r.mapped {
		region.Free()
	}
	if r.scratch != nil {
		r.scratch.Close()
	}
}

// pageBytes is the memory that a live run's real pages take.
func pageBytes(s *Setup) int64 {
	const versionBytes = 4
	v, slots := &s.Settings, pagestore.Extents(s.Plan.Extents()).Slots()
	switch {
	case s.Driver != Live || v.LivePages == settings.NoPages:
		return 0
	case v.LivePages == settings.PagesInMemory:
		return (int64(v.Buffers)+slots)*pagestore.PageBytes + slots*versionBytes
	}
	return int64(v.Buffers)*pagestore.PageBytes + slots*versionBytes
}
