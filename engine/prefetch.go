package engine

// Prefetch brings what a few coming requests will look at into the processor's cache.
// Their loads overlap here, where one request at a time would wait for each. It changes
// nothing, but it takes no lock, so it is only for a pool on which no other actor runs.
func (b *Backend) Prefetch(pages []Page) {
	var found [32]Buffer
	t := &b.pool.table
	pages = pages[:min(len(pages), len(found))]
	for i, page := range pages {
		found[i] = max(t.heads[t.bucketOf(page)], 0)
	}
	var sum uint64
	for _, i := range found[:len(pages)] {
		sum += uint64(t.entries[i].page) + b.pool.descriptors[min(uint32(i), b.pool.size-1)].state.Load()
	}
	b.fetched = sum
}
