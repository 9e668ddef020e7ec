package sim

import (
	"errors"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

// serveInTurns is the one coroutine of a run in turns. It plays every backend,
// and the bgwriter too. It is apart from the timed backends because no clock may decide its order.
func (a *actor) serveInTurns() error {
	r := a.run
	a.stage = inPool // a run in turns has no keyframes
	for !r.draining {
		for r.roundDue() {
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

// pacer is a source that decides when the bgwriter runs, as a trace that recorded its rounds does.
type pacer interface {
	// RoundDue is asked between two accesses until it says no. It is given what the engine's own pace says.
	RoundDue(paced bool) bool
}

// roundDue reports whether the bgwriter has the next turn. The first client's source may decide that.
func (r *Run) roundDue() bool {
	if r.bgwriter == nil || r.stalled {
		return false
	}
	if source, decides := r.turns.Clients[0].Source.(pacer); decides {
		return source.RoundDue(r.bgwriter.RoundDue())
	}
	return r.bgwriter.RoundDue()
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
