package sim

// working reports whether the background processes still have anybody to serve.
func (r *Run) working() bool { return !r.draining && len(r.idle) < len(r.backends) }

// writeAhead is the life of the bgwriter (BackgroundWriterMain).
func (a *actor) writeAhead() error {
	r := a.run
	delay := r.pool.Config().BgWriter.Delay
	for {
		if r.gathering.active {
			a.hold()
		}
		switch {
		case a.stage == hibernating:
			a.stage = arriving
			if longer := r.bgwriter.Hibernate(&r.wakeWriter); longer > 0 {
				a.sleep(longer)
			}
		case r.bgwriter == nil || !r.working():
			return nil
		case r.stalled:
			a.sleep(delay)
		default:
			a.stage = inPool
			if err := r.bgwriter.Round(); err != nil {
				return err
			}
			a.stage = hibernating
			a.sleep(delay)
		}
	}
}

// endSleep makes the actor due now, if it is queued for later.
func (a *actor) endSleep() {
	r := a.run
	a.now = min(a.now, r.current.now)
	r.queue.hasten(a.id, a.now)
	r.horizon = r.queue.earliest()
}

// checkpoint is the life of the checkpointer.
func (a *actor) checkpoint() error {
	r := a.run
	for r.working() {
		if r.gathering.active {
			a.hold()
			continue
		}
		a.stage = inPool
		due, err := r.checkpoints.Turn(a.now)
		if err != nil {
			return err
		}
		a.stage = arriving
		a.sleep(max(due-a.now, 0))
	}
	return nil
}
