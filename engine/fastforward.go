package engine

// This file is for a driver that runs all of a pool's actors in one thread, and changes how it runs them part of the way.

// SetHook replaces the actor's [Driver].Hook, and nil removes it. Call it from
// the goroutine that runs the actor, or while the actor is stopped.
func (a *actor) SetHook(hook func(Step)) { a.driver.Hook = hook }

// ResumeRead takes up a [Backend.Pin] that had announced OpRead on a buffer when its
// backend was saved (WaitReadBuffers). The read is not announced a second time.
func (b *Backend) ResumeRead(buf Buffer, req Request) error {
	hook := b.driver.Hook
	b.driver.Hook = func(Step) { b.driver.Hook = hook }
	if req.Strategy != Normal {
		req.Strategy, _ = b.pool.route(req)
	}
	err := b.read(buf, req)
	if err != nil {
		b.Unpin(buf)
	}
	return err
}

// BackendWrites is the Writes of [Stats.Total], and is quicker to read.
func (s *Stats) BackendWrites() (writes int64) {
	for strategy := range s.rows {
		for kind := range s.rows[strategy] {
			writes += s.rows[strategy][kind].Writes
		}
	}
	return writes
}
