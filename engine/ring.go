package engine

// RingSizes are the sizes of the three rings, in buffers. Zero means no ring.
type RingSizes struct {
	BulkRead, BulkWrite, Vacuum int
}

// DefaultRings gives PostgreSQL 18's ring sizes for a pool, with default settings.
func DefaultRings(buffers int) RingSizes {
	const (
		processSlots = 174 // at max_connections = 100; a backend may pin its share of the pool
		bulkReadMin  = 32
		bulkReadMax  = 288 // 32 + io_combine_limit × effective_io_concurrency
	)
	return RingSizes{
		BulkRead:  min(max(buffers/processSlots, bulkReadMin), bulkReadMax),
		BulkWrite: 2048,
		Vacuum:    256,
	}.Capped(buffers)
}

// Capped limits each ring to an eighth of the pool, as the pool itself does.
func (r RingSizes) Capped(buffers int) RingSizes {
	limit := buffers / 8
	return RingSizes{min(r.BulkRead, limit), min(r.BulkWrite, limit), min(r.Vacuum, limit)}
}

// ring is the private list of buffers that a bulk operation recycles
// (BufferAccessStrategyData). They stay ordinary members of the pool, so a slot
// may name a buffer that has since been given to another page.
type ring struct {
	slots  []Buffer
	cursor int
}

func (r *ring) reset() {
	r.cursor = 0
	for i := range r.slots {
		r.slots[i] = noBuffer
	}
}

func (r *ring) advance() Buffer {
	r.cursor++
	if r.cursor == len(r.slots) {
		r.cursor = 0
	}
	return r.slots[r.cursor]
}

func (r *ring) set(buf Buffer) { r.slots[r.cursor] = buf }

// ringFor returns the backend's ring for a strategy that has one.
func (b *Backend) ringFor(s Strategy) *ring {
	r := &b.rings[s]
	if r.slots == nil {
		const perLine = cacheLine / 4 // the padding keeps a small ring off its neighbours' lines
		r.slots = make([]Buffer, b.pool.ringSizes[s]+2*perLine)[perLine:][:b.pool.ringSizes[s]]
		r.reset()
	}
	return r
}

// ReleaseRings forgets the backend's rings, as the end of a statement does.
// Their pages stay in the pool.
func (b *Backend) ReleaseRings() {
	for i := range b.rings {
		b.rings[i].reset()
	}
}
