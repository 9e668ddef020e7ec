package sim

import (
	"errors"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// serveInTurns is the one coroutine of a run in turns. It plays every backend,
// and the bgwriter too.
func (a *actor) serveInTurns() error {
	r := a.run
	a.stage = inPool // a run in turns has no keyframes
	for !r.draining {
		if r.bgwriter != nil && !r.stalled && r.bgwriter.RoundDue() {
			a.become(&r.writer)
			if err := r.bgwriter.Round(); err != nil {
				return err
			}
			a.sleep(0)
			a.status.Doing = Idle
		}
		turn, access := r.turns.Next(r.step)
		if access == nil {
			return nil
		}
		if err := a.takeTurn(r.backends[turn], access); err != nil {
			return err
		}
	}
	return nil
}

// takeTurn makes one access as a backend.
func (a *actor) takeTurn(b *backend, access *workload.Access) error {
	a.become(&b.status)
	a.status.Access = *access
	if access.Does&workload.Release != 0 {
		return b.client.Aside(b.engine, access)
	}
	if access.Does&workload.Statement != 0 {
		a.spend(a.vary(a.run.machine.Statement), Working, OnWork)
	}
	buf, hit, err := b.engine.Pin(access.Request)
	a.status.Buffer, a.status.Hit = buf, hit
	if err == nil {
		a.spend(a.workOnPage(access), Holding, OnWork)
		err = b.client.Finish(b.engine, access, buf)
	}
	// With nobody else running, no pin will go: the access fails, as it would on the server.
	if err != nil && !errors.Is(err, engine.ErrNoUnpinnedBuffers) {
		return err
	}
	a.completed(Idle)
	return nil
}
