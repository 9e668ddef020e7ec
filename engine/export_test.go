package engine

// WrapHooks passes the hook of every actor made from now on through wrap.
func WrapHooks(p *Pool, wrap func(hook func(Step)) func(Step)) {
	p.onActor = func(d *Driver) { d.Hook = wrap(d.Hook) }
}

// Unmap takes a buffer's page out of the lookup table and leaves it in the buffer.
func Unmap(p *Pool, buf Buffer) { (&actor{pool: p}).remove(p.table.bucketOf(p.Header(buf).Page), buf) }
