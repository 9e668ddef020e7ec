package engine

// BreakClaims makes a driver's backend claim with a load and a store instead of
// a CAS: a hit that pins the buffer in between is overwritten.
func BreakClaims(p *Pool, hook func(Step)) func(Step) {
	return func(step Step) {
		if step.Op != OpClaim {
			hook(step)
			return
		}
		d := &p.descriptors[step.Index]
		seen := d.load()
		if hook(step); seen.Pins() == 0 && d.load() == seen.withUsage(HotRef)+onePin {
			d.state.Store(uint64(seen))
		}
	}
}

// WrapHooks passes the hook of every actor made from now on through wrap.
func WrapHooks(p *Pool, wrap func(hook func(Step)) func(Step)) {
	p.onActor = func(d *Driver) { d.Hook = wrap(d.Hook) }
}

// Unmap takes a buffer's page out of the lookup table and leaves it in the buffer.
func Unmap(p *Pool, buf Buffer) { p.table.remove(p.table.bucketOf(p.Header(buf).Page), buf) }
